/* Files on Windows, through its wide-character calls. */
#include "base/os_file.h"

#if !defined(WEFT_NO_FILES) && defined(_WIN32)
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <stdio.h>
#include <windows.h>

/* A virus scanner or an indexer opens a file for a moment after each write. The pauses come to about a second. */
enum { FILE_ATTEMPTS = 10, FIRST_PAUSE_MS = 2 };

typedef struct wide_path {
    wchar_t *text;
    size_t bytes;
} wide_path;

/* The files of one write. The last character of `previous` is a digit that is chosen later. */
typedef struct write_paths {
    wide_path target, aside, lock, previous;
} write_paths;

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

static void free_wide_path(wf_heap *heap, wide_path wide) { wf_free(heap, wide.text, wide.bytes, WF_ALIGN); }

/* Whether another handle to a file may be the cause. Access is also denied to one that is open and being deleted. */
static bool may_be_in_use(int error) {
    switch (error) {
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
    case ERROR_ACCESS_DENIED:
    case ERROR_DELETE_PENDING:
    case ERROR_UNABLE_TO_REMOVE_REPLACED:
    case ERROR_UNABLE_TO_MOVE_REPLACEMENT:
    case ERROR_UNABLE_TO_MOVE_REPLACEMENT_2: return true;
    default: return false;
    }
}

/* Pauses and returns true if a step that ended with `error` is worth another attempt. */
static bool pause_for_retry(int error, unsigned *attempt) {
    if (!may_be_in_use(error) || *attempt + 1 == FILE_ATTEMPTS) return false;
    Sleep((DWORD)FIRST_PAUSE_MS << (*attempt)++);
    return true;
}

static int open_handle(const wchar_t *path, DWORD access, DWORD sharing, DWORD creation, DWORD flags, HANDLE *handle) {
    for (unsigned attempt = 0;;) {
        *handle = CreateFileW(path, access, sharing, NULL, creation, flags, NULL);
        int error = *handle == INVALID_HANDLE_VALUE ? last_file_error() : 0;
        if (!pause_for_retry(error, &attempt)) return error;
    }
}

static bool has_attribute(const wchar_t *path, DWORD attribute) {
    DWORD attributes = GetFileAttributesW(path);
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & attribute;
}

int wf_os_file_open(wf_heap *heap, const char *path, wf_file *file, uint64_t *size) {
    wide_path wide = {0};
    HANDLE handle = INVALID_HANDLE_VALUE;
    int error = widen_path(heap, path, "", &wide);
    if (!error)
        error = open_handle(wide.text, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                            OPEN_EXISTING, FILE_FLAG_SEQUENTIAL_SCAN, &handle);
    free_wide_path(heap, wide);
    LARGE_INTEGER length;
    bool sized = !error && GetFileType(handle) == FILE_TYPE_DISK && GetFileSizeEx(handle, &length);
    *size = sized ? (uint64_t)length.QuadPart : 0;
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

static int write_aside(const wchar_t *aside, const void *data, size_t size) {
    HANDLE handle;
    int error = open_handle(aside, GENERIC_WRITE, 0, CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, &handle);
    if (error) return error;
    error = fill_handle(handle, data, size);
    CloseHandle(handle);
    return error;
}

static int move_over(const wchar_t *from, const wchar_t *to) {
    return MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) ? 0 : last_file_error();
}

static int keep_moving_over(const wchar_t *from, const wchar_t *to) {
    for (unsigned attempt = 0;;) {
        int error = move_over(from, to);
        if (!pause_for_retry(error, &attempt)) return error;
    }
}

/* ReplaceFile renames the previous file away, which a reader that shares deletion allows. It is given a name for that
 * file, because without one a failure midway loses it. A deleted file may keep its name for as long as somebody reads
 * it, so each attempt has another. */
static int swap_into_place(const write_paths *paths, unsigned attempt) {
    wchar_t *previous = paths->previous.text;
    previous[paths->previous.bytes / sizeof(wchar_t) - 2] = (wchar_t)(L'0' + attempt);
    if (!DeleteFileW(previous) && GetLastError() != ERROR_FILE_NOT_FOUND) return last_file_error();
    if (!ReplaceFileW(paths->target.text, paths->aside.text, previous, REPLACEFILE_IGNORE_MERGE_ERRORS, NULL, NULL)) {
        int error = last_file_error();
        /* Only this failure leaves the previous file under its new name. */
        if (error == ERROR_UNABLE_TO_MOVE_REPLACEMENT_2) (void)keep_moving_over(previous, paths->target.text);
        return error;
    }
    DeleteFileW(previous);
    return 0;
}

/* A move is one step, so it comes first, but it is refused while the previous file is open at all. */
static int put_in_place(const write_paths *paths) {
    for (unsigned attempt = 0;;) {
        int error = move_over(paths->aside.text, paths->target.text);
        if (may_be_in_use(error)) {
            int swap_error = swap_into_place(paths, attempt);
            /* With no previous file, it is the one aside that is in use. */
            if (swap_error != ERROR_FILE_NOT_FOUND) error = swap_error;
        }
        if (!pause_for_retry(error, &attempt)) return error;
    }
}

/* The file aside has to be closed before it moves, so writers to one path take turns by holding another, which the
 * system deletes even if the process dies. */
static int replace_in_turn(const write_paths *paths, const void *data, size_t size) {
    if (has_attribute(paths->target.text, FILE_ATTRIBUTE_DIRECTORY)) return WF_FILE_NOT_REGULAR;
    if (has_attribute(paths->target.text, FILE_ATTRIBUTE_READONLY)) return ERROR_ACCESS_DENIED;
    HANDLE lock;
    int error = open_handle(paths->lock.text, GENERIC_WRITE, 0, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, &lock);
    if (error) return error;
    error = write_aside(paths->aside.text, data, size);
    if (!error) error = put_in_place(paths);
    if (error) DeleteFileW(paths->aside.text);
    CloseHandle(lock);
    return error;
}

int wf_os_file_replace(wf_heap *heap, const char *path, const void *data, size_t size) {
    write_paths paths = {0};
    int error = widen_path(heap, path, "", &paths.target);
    if (!error) error = widen_path(heap, path, WF_ASIDE_SUFFIX, &paths.aside);
    if (!error) error = widen_path(heap, path, ".tmp-lock", &paths.lock);
    if (!error) error = widen_path(heap, path, ".tmp-old0", &paths.previous);
    if (!error) error = replace_in_turn(&paths, data, size);
    free_wide_path(heap, paths.target);
    free_wide_path(heap, paths.aside);
    free_wide_path(heap, paths.lock);
    free_wide_path(heap, paths.previous);
    return error;
}

void wf_os_file_explain(int error, char *text, size_t capacity) {
    DWORD length = FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, (DWORD)error,
                                  MAKELANGID(LANG_ENGLISH, SUBLANG_ENGLISH_US), text, (DWORD)capacity, NULL);
    while (length && strchr(". \r\n", text[length - 1])) text[--length] = '\0';
    if (!length) (void)snprintf(text, capacity, "Windows error %d", error);
}
#endif
