/* Files on Windows, through its wide-character calls. */
#include "base/os_file.h"

#if !defined(WEFT_NO_FILES) && defined(_WIN32)
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <stdio.h>
#include <windows.h>

typedef struct wide_path {
    wchar_t *text;
    size_t bytes;
} wide_path;

static int last_file_error(void) { return (int)GetLastError(); }

static int widen_path(wf_heap *heap, const char *path, const char *suffix, wide_path *wide) {
    int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, NULL, 0);
    if (!length) return last_file_error();
    wide->bytes = ((size_t)length + strlen(suffix)) * sizeof(wchar_t);
    wide->text = wf_alloc(heap, wide->bytes, WF_ALIGN);
    if (!wide->text) return WF_FILE_NO_MEMORY;
    MultiByteToWideChar(CP_UTF8, 0, path, -1, wide->text, length);
    for (size_t i = 0; suffix[i]; i++) wide->text[(size_t)length - 1 + i] = (wchar_t)suffix[i];
    return 0;
}

int wf_os_file_open(wf_heap *heap, const char *path, wf_file *file, uint64_t *size) {
    wide_path wide = {0};
    int error = widen_path(heap, path, "", &wide);
    if (error) return error;
    HANDLE handle = CreateFileW(wide.text, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                                OPEN_EXISTING, FILE_FLAG_SEQUENTIAL_SCAN, NULL);
    if (handle == INVALID_HANDLE_VALUE) error = last_file_error();
    wf_free(heap, wide.text, wide.bytes, WF_ALIGN);
    LARGE_INTEGER length;
    *size = !error && GetFileSizeEx(handle, &length) ? (uint64_t)length.QuadPart : 0;
    *file = (wf_file)handle;
    return error;
}

int wf_os_file_read(wf_file file, void *data, size_t size, size_t *got) {
    DWORD count = 0;
    bool read = ReadFile((HANDLE)file, data, (DWORD)size, &count, NULL) || GetLastError() == ERROR_BROKEN_PIPE;
    *got = count;
    return read ? 0 : last_file_error();
}

void wf_os_file_close(wf_file file) { CloseHandle((HANDLE)file); }

static int fill_handle(HANDLE handle, const unsigned char *data, size_t size) {
    for (DWORD count; size; data += count, size -= count) {
        if (!WriteFile(handle, data, (DWORD)WF_MIN(size, WF_FILE_STEP), &count, NULL)) return last_file_error();
        if (!count) return ERROR_DISK_FULL;
    }
    return FlushFileBuffers(handle) ? 0 : last_file_error();
}

/* The file aside is shared with nobody, so a second writer to the same path is refused. */
static int replace_by_way_of(const wchar_t *aside, const wchar_t *path, const void *data, size_t size) {
    DWORD attributes = GetFileAttributesW(path);
    if (attributes == INVALID_FILE_ATTRIBUTES) attributes = 0;
    if (attributes & FILE_ATTRIBUTE_DIRECTORY) return WF_FILE_NOT_REGULAR;
    if (attributes & FILE_ATTRIBUTE_READONLY) return ERROR_ACCESS_DENIED;
    HANDLE handle = CreateFileW(aside, GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
    if (handle == INVALID_HANDLE_VALUE) return last_file_error();
    int error = fill_handle(handle, data, size);
    CloseHandle(handle);
    if (!error && !MoveFileExW(aside, path, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
        error = last_file_error();
    if (error) DeleteFileW(aside);
    return error;
}

int wf_os_file_replace(wf_heap *heap, const char *path, const void *data, size_t size) {
    wide_path target = {0}, aside = {0};
    int error = widen_path(heap, path, "", &target);
    if (!error) error = widen_path(heap, path, WF_ASIDE_SUFFIX, &aside);
    if (!error) error = replace_by_way_of(aside.text, target.text, data, size);
    wf_free(heap, target.text, target.bytes, WF_ALIGN);
    wf_free(heap, aside.text, aside.bytes, WF_ALIGN);
    return error;
}

void wf_os_file_explain(int error, char *text, size_t capacity) {
    DWORD length = FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, (DWORD)error,
                                  MAKELANGID(LANG_ENGLISH, SUBLANG_ENGLISH_US), text, (DWORD)capacity, NULL);
    while (length && strchr(". \r\n", text[length - 1])) text[--length] = '\0';
    if (!length) (void)snprintf(text, capacity, "Windows error %d", error);
}
#endif
