/* Files, on POSIX and Windows. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
#ifndef _CRT_SECURE_NO_WARNINGS
#define _CRT_SECURE_NO_WARNINGS
#endif

#include "os.h"

#include <errno.h>
#include <string.h>

const char *wf_recording_os_reason(void) { return strerror(errno); }

#if defined(WEFT_NO_FILES)
const char *wf_recording_os_open(const char *path, bool writes, FILE **file, uint64_t *size) {
    (void)path, (void)writes;
    *file = NULL, *size = 0;
    return "this library was built without file I/O";
}

bool wf_recording_os_seek(FILE *file, uint64_t offset) { return (void)file, (void)offset, false; }
bool wf_recording_os_close(FILE *file) { return (void)file, false; }

#elif defined(_WIN32)
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <io.h>
#include <share.h>
#include <windows.h>

enum { PATH_CHARACTERS = 4096 };

const char *wf_recording_os_open(const char *path, bool writes, FILE **file, uint64_t *size) {
    wchar_t wide[PATH_CHARACTERS];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, PATH_CHARACTERS))
        return "the path is too long, or not UTF-8";
    FILE *opened = _wfsopen(wide, writes ? L"wbN" : L"rbN", writes ? _SH_DENYWR : _SH_DENYNO);
    if (!opened) return wf_recording_os_reason();
    HANDLE handle = (HANDLE)_get_osfhandle(_fileno(opened));
    LARGE_INTEGER length;
    if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileSizeEx(handle, &length)) {
        (void)fclose(opened);
        return "it is not a regular file";
    }
    *file = opened, *size = (uint64_t)length.QuadPart;
    return NULL;
}

bool wf_recording_os_seek(FILE *file, uint64_t offset) { return _fseeki64(file, (int64_t)offset, SEEK_SET) == 0; }
bool wf_recording_os_close(FILE *file) { return fclose(file) == 0; }

#else
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NEW_FILE_MODE = 0666 };

/* Where the file system has no locks, nothing stops a second writer. */
static const char *prepare_file(int descriptor, bool writes, uint64_t *size) {
    struct stat status;
    if (fstat(descriptor, &status) != 0) return wf_recording_os_reason();
    if (!S_ISREG(status.st_mode)) return "it is not a regular file";
    if (fcntl(descriptor, F_SETFL, 0) != 0) return wf_recording_os_reason();
    *size = writes ? 0 : (uint64_t)status.st_size;
    if (!writes) return NULL;
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return "another recording is writing it";
    return ftruncate(descriptor, 0) == 0 ? NULL : wf_recording_os_reason();
}

/* Without O_NONBLOCK, opening a named pipe would wait for its other end. */
const char *wf_recording_os_open(const char *path, bool writes, FILE **file, uint64_t *size) {
    int flags = (writes ? O_WRONLY | O_CREAT : O_RDONLY) | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, descriptor;
    do descriptor = open(path, flags, NEW_FILE_MODE);
    while (descriptor < 0 && errno == EINTR);
    if (descriptor < 0) return wf_recording_os_reason();
    const char *problem = prepare_file(descriptor, writes, size);
    if (!problem) *file = fdopen(descriptor, writes ? "wb" : "rb");
    if (!problem && !*file) problem = wf_recording_os_reason();
    if (problem) close(descriptor);
    return problem;
}

bool wf_recording_os_seek(FILE *file, uint64_t offset) { return fseeko(file, (off_t)offset, SEEK_SET) == 0; }

/* A child that was forked meanwhile has the file open too, and so would go on holding the lock. */
bool wf_recording_os_close(FILE *file) {
    (void)flock(fileno(file), LOCK_UN);
    return fclose(file) == 0;
}
#endif
