/* Where the `weft` command starts. Weft's paths are UTF-8, and Windows gives `main` its arguments in a code page. */
#include "cli.h"

#ifndef _WIN32
int main(int argc, char **argv) { return run_weft(argc, argv); }
#else
#include <stdlib.h>
#include <windows.h>

/* NULL where memory runs out, or the text has half a surrogate pair and so would name another file. */
static char *to_utf8(const wchar_t *wide) {
    int size = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, -1, NULL, 0, NULL, NULL);
    char *text = size > 0 ? malloc((size_t)size) : NULL;
    if (text) WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, -1, text, size, NULL, NULL);
    return text;
}

int wmain(int argc, wchar_t **wide);
int wmain(int argc, wchar_t **wide) {
    char **argv = calloc((size_t)argc + 1, sizeof *argv);
    int converted = 0, status = STATUS_ERROR;
    for (; argv && converted < argc; converted++) {
        argv[converted] = to_utf8(wide[converted]);
        if (!argv[converted]) break;
    }
    if (converted == argc) {
        /* The code page belongs to the console, which outlives this program. Without a console it is 0. */
        UINT code_page = GetConsoleOutputCP();
        if (code_page) SetConsoleOutputCP(CP_UTF8);
        status = run_weft(argc, argv);
        if (code_page) SetConsoleOutputCP(code_page);
    } else {
        fputs("weft: an argument could not be converted to UTF-8; rename the file\n", stderr);
    }
    while (converted) free(argv[--converted]);
    free(argv);
    return status;
}
#endif
