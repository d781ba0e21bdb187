/* Files on POSIX systems. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif

#include "base/os_file.h"

#if !defined(WEFT_NO_FILES) && !defined(_WIN32)
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATH_BYTES = 4096, ERROR_WORDS_BYTES = 256, MOST_LINKS = 40, NEW_FILE_MODE = 0666, PERMISSION_BITS = 0777 };

/* Repeats a call that a signal interrupted. */
#define UNINTERRUPTED(result, call) \
    do (result) = (call);           \
    while ((result) < 0 && errno == EINTR)

int wf_os_file_open(wf_heap *heap, const char *path, wf_file *file, uint64_t *size) {
    (void)heap;
    struct stat status;
    UNINTERRUPTED(*file, open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC));
    if (*file < 0) return errno;
    *size = fstat((int)*file, &status) == 0 && S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    return 0;
}

int wf_os_file_read(wf_file file, void *data, size_t size, size_t *got) {
    ssize_t count;
    UNINTERRUPTED(count, read((int)file, data, size));
    *got = count < 0 ? 0 : (size_t)count;
    return count < 0 ? errno : 0;
}

void wf_os_file_close(wf_file file) { close((int)file); }

static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

/* A rename would replace a symbolic link, where the user means the file that it names. */
static int follow_links(const char *path, char *target) {
    char link[PATH_BYTES];
    if (strlen(path) >= PATH_BYTES) return ENAMETOOLONG;
    memcpy(target, path, strlen(path) + 1);
    for (int followed = 0; followed < MOST_LINKS; followed++) {
        ssize_t length = readlink(target, link, sizeof link);
        if (length < 0) return errno == EINVAL || errno == ENOENT ? 0 : errno;
        if (length == 0) return ENOENT;
        size_t kept = link[0] == '/' ? 0 : folder_length(target);
        if (kept + (size_t)length >= PATH_BYTES) return ENAMETOOLONG;
        memcpy(target + kept, link, (size_t)length);
        target[kept + (size_t)length] = '\0';
    }
    return ELOOP;
}

/* Closing is not enough: a child that another thread forked meanwhile has the file open too, and so holds the lock. */
static void release_aside(int file) {
    (void)flock(file, LOCK_UN);
    close(file);
}

/* Writers to one path take turns by locking the file aside. One that waited may find that the file it opened has been
 * renamed into place meanwhile, and starts again. Where the file system has no locks, nobody waits. */
static int claim_aside(const char *aside, int *file) {
    for (;;) {
        struct stat opened, named;
        UNINTERRUPTED(*file, open(aside, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, NEW_FILE_MODE));
        if (*file < 0) return errno;
        while (flock(*file, LOCK_EX) != 0 && errno == EINTR) continue;
        bool known = fstat(*file, &opened) == 0 && stat(aside, &named) == 0;
        if (known && opened.st_dev == named.st_dev && opened.st_ino == named.st_ino) return 0;
        int error = known ? ENOENT : errno;
        release_aside(*file);
        if (error != ENOENT) return error;
    }
}

static int sync_file(int file) {
    int result;
#ifdef F_FULLFSYNC
    /* Apple's fsync stops at the drive's cache. */
    if (fcntl(file, F_FULLFSYNC) == 0) return 0;
#endif
    UNINTERRUPTED(result, fsync(file));
    /* A file system that cannot sync, as some shared folders cannot, has done all that it can. */
    return result == 0 || errno == EINVAL || errno == ENOTSUP ? 0 : errno;
}

static int fill_file(int file, const unsigned char *data, size_t size) {
    ssize_t count;
    UNINTERRUPTED(count, ftruncate(file, 0));
    while (count >= 0 && size) {
        UNINTERRUPTED(count, write(file, data, WF_MIN(size, WF_FILE_STEP)));
        if (!count) return ENOSPC;
        if (count > 0) data += count, size -= (size_t)count;
    }
    return count < 0 ? errno : sync_file(file);
}

/* Makes the rename last. It cannot be undone by now, and either file is whole, so a failure here is no error. */
static void sync_folder(char *path) {
    path[folder_length(path)] = '\0';
    int folder = open(*path ? path : ".", O_RDONLY | O_CLOEXEC);
    if (folder < 0) return;
    sync_file(folder);
    close(folder);
}

int wf_os_file_replace(wf_heap *heap, const char *path, const void *data, size_t size) {
    (void)heap;
    char target[PATH_BYTES], aside[PATH_BYTES + sizeof WF_ASIDE_SUFFIX];
    struct stat previous;
    bool exists = stat(path, &previous) == 0;
    if (!exists && errno != ENOENT) return errno;
    if (exists && !S_ISREG(previous.st_mode)) return WF_FILE_NOT_REGULAR;
    if (exists && access(path, W_OK) != 0) return errno;
    int file, error = follow_links(path, target);
    if (error) return error;
    (void)snprintf(aside, sizeof aside, "%s" WF_ASIDE_SUFFIX, target);
    error = claim_aside(aside, &file);
    if (error) return error;
    /* Some file systems have no permissions to keep. */
    if (exists) (void)fchmod(file, previous.st_mode & PERMISSION_BITS);
    error = fill_file(file, data, size);
    if (!error && rename(aside, target) != 0) error = errno;
    if (error) unlink(aside);
    release_aside(file);
    if (!error) sync_folder(target);
    return error;
}

/* strerror may share a buffer between threads. strerror_r has two forms, which differ in what they return. */
static const char *gnu_error_words(const char *result, const char *buffer) { return (void)buffer, result; }
static const char *posix_error_words(int result, const char *buffer) { return result == 0 ? buffer : "unknown error"; }

void wf_os_file_explain(int error, char *text, size_t capacity) {
    char buffer[ERROR_WORDS_BYTES];
    const char *words = _Generic(strerror_r(error, buffer, sizeof buffer), char *: gnu_error_words,
                                 int: posix_error_words)(strerror_r(error, buffer, sizeof buffer), buffer);
    (void)snprintf(text, capacity, "%s", words);
}
#endif
