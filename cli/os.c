/* The clock, the terminal and the sizes of files, on POSIX and Windows. */
#define _POSIX_C_SOURCE 200809L
#define _FILE_OFFSET_BITS 64

#include "os.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>

enum { PATH_CHARACTERS = 32768 };

double os_seconds(void) { return (double)GetTickCount64() / 1e3; }

bool os_stderr_is_terminal(void) {
    DWORD mode;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0;
}

bool os_stdout_is_file(void) { return GetFileType(GetStdHandle(STD_OUTPUT_HANDLE)) == FILE_TYPE_DISK; }

bool os_regular_file_size(const char *path, uint64_t *size) {
    static const char devices[] = "\\\\.\\";
    static wchar_t wide[PATH_CHARACTERS];
    WIN32_FILE_ATTRIBUTE_DATA file;
    *size = 0;
    /* Asking about a named pipe would use up its connection. */
    if (strncmp(path, devices, strlen(devices)) == 0) return false;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, PATH_CHARACTERS)) return false;
    if (!GetFileAttributesExW(wide, GetFileExInfoStandard, &file)) return false;
    *size = (uint64_t)file.nFileSizeHigh << 32 | file.nFileSizeLow;
    return true;
}

#else
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

double os_seconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

bool os_stderr_is_terminal(void) {
    const char *kind = getenv("TERM");
    return isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
}

bool os_stdout_is_file(void) {
    struct stat status;
    return fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode);
}

bool os_regular_file_size(const char *path, uint64_t *size) {
    struct stat status;
    bool is_regular = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    *size = is_regular ? (uint64_t)status.st_size : 0;
    return is_regular;
}
#endif
