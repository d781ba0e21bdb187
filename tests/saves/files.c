/* Files: every system call of a save or load fails in turn, or is where the process dies. The linker sends the
 * library's calls through the wrappers here. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "saves.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define PATH "game.weft"

enum { WRITE_STEP = 1000, WRITERS = 4 };

static struct {
    bool watching, fatal, duplicating;
    int calls, fail_at, error, duplicate;
    const char *struck;
    char trace[1024];
} faults;

static bool strikes(const char *name) {
    if (!faults.watching) return false;
    size_t used = strlen(faults.trace);
    (void)snprintf(faults.trace + used, sizeof faults.trace - used, "%s ", name);
    if (++faults.calls != faults.fail_at) return false;
    faults.struck = name;
    if (faults.fatal) (void)raise(SIGKILL);
    errno = faults.error;
    return true;
}

static void watch(int fail_at, int error) {
    memset(&faults, 0, sizeof faults);
    faults.watching = true;
    faults.fail_at = fail_at;
    faults.error = error;
}

static int duplicate_if_asked(int file) {
    if (faults.duplicating) faults.duplicate = dup(file);
    return file;
}

#define WRAP(result, name, parameters, arguments) \
    result __real_##name parameters;              \
    result __wrap_##name parameters { return strikes(#name) ? -1 : __real_##name arguments; }

WRAP(int, open64, (const char *path, int flags, int mode), (path, flags, mode))
WRAP(int, stat64, (const char *path, void *status), (path, status))
WRAP(int, fstat64, (int file, void *status), (file, status))
WRAP(int, access, (const char *path, int mode), (path, mode))
WRAP(ssize_t, readlink, (const char *path, char *out, size_t size), (path, out, size))
WRAP(int, flock, (int file, int operation), (file, operation))
WRAP(int, fchmod, (int file, mode_t mode), (duplicate_if_asked(file), mode))
WRAP(int, ftruncate64, (int file, int64_t size), (file, size))
WRAP(int, fsync, (int file), (file))
WRAP(int, rename, (const char *from, const char *to), (from, to))
/* These two also come up short, as they may. */
WRAP(ssize_t, write, (int file, const void *data, size_t size),
     (file, data, faults.watching &&size > WRITE_STEP ? WRITE_STEP : size))
WRAP(ssize_t, read, (int file, void *data, size_t size),
     (file, data, faults.watching &&size > WRITE_STEP ? WRITE_STEP : size))

static int count_entries(const char *path, bool remove_them) {
    DIR *folder = opendir(path);
    int count = 0;
    for (struct dirent *entry; folder && (entry = readdir(folder)) != NULL;) {
        if (entry->d_name[0] == '.') continue;
        count++;
        if (remove_them) assert_int_equal(remove(entry->d_name), 0);
    }
    assert_true(folder && closedir(folder) == 0);
    return count;
}

/* Leaves one save in the empty folder, and a world that differs from it. */
static weft_bytes save_previous(weft_world *w) {
    count_entries(".", true);
    fill_randomly(w, 1, 60);
    assert_ok(weft_save_file(w, PATH, NULL));
    weft_bytes previous = read_whole(w, PATH);
    fill_randomly(w, 2, 60);
    return previous;
}

static bool file_holds(weft_world *w, const char *path, weft_bytes wanted) {
    weft_bytes found = read_whole(w, path);
    return found.size == wanted.size && memcmp(found.data, wanted.data, found.size) == 0;
}

TEST(save_is_written_aside_synced_and_renamed) {
    save_previous(w);
    watch(0, 0);
    assert_ok(weft_save_file(w, PATH, NULL));
    faults.watching = false;
    assert_non_null(strstr(faults.trace, "write write fsync rename flock open64 fsync "));
    uint64_t hash = hash_of(w);
    assert_ok(weft_load_file(w = fixture_reopen(f, NULL), PATH, NULL));
    assert_int_equal(hash_of(w), hash);
    assert_int_equal(count_entries(".", false), 1);
}

TEST(each_failed_call_of_a_save_leaves_a_whole_file) {
    static const int errors[] = {EIO, ENOSPC};
    weft_bytes previous = save_previous(w), next = SAVE(w, 0);
    int open_files = count_entries("/proc/self/fd", false), failures = 0;
    for (size_t e = 0; e < COUNT_OF(errors); e++) {
        for (int call = 1; call == 1 || faults.calls >= call - 1; call++) {
            assert_ok(weft_file_write(w, PATH, previous.data, previous.size));
            watch(call, errors[e]);
            weft_result result = weft_save_file(w, PATH, NULL);
            faults.watching = false;
            if (result != WEFT_OK) assert_refused(f, result, WEFT_ERROR_IO, "weft_save_file", strerror(errors[e]));
            assert_true(file_holds(w, PATH, result == WEFT_OK ? next : previous));
            failures += result != WEFT_OK;
        }
    }
    assert_true(failures >= 2 * 12);
    assert_int_equal(count_entries(".", false), 1);
    assert_int_equal(count_entries("/proc/self/fd", false), open_files);
}

TEST(each_failed_call_of_a_load_changes_nothing) {
    save_previous(w);
    uint64_t hash = hash_of(w);
    weft_bytes current = SAVE(w, 0);
    int open_files = count_entries("/proc/self/fd", false), failures = 0;
    for (int call = 1; call == 1 || faults.calls >= call - 1; call++) {
        watch(call, EIO);
        weft_result result = weft_load_file(w, PATH, NULL);
        faults.watching = false;
        if (result != WEFT_OK) assert_refused(f, result, WEFT_ERROR_IO, "weft_load_file", PATH);
        assert_int_equal(hash_of(w) == hash, result != WEFT_OK);
        failures += result != WEFT_OK;
        assert_ok(LOAD(w, current, 0));
    }
    assert_true(failures >= 4);
    assert_int_equal(count_entries("/proc/self/fd", false), open_files);
}

TEST(interrupted_reads_and_writes_go_on) {
    weft_bytes previous = save_previous(w), found;
    for (int call = 1; call <= 4; call++) {
        watch(call, EINTR);
        assert_ok(weft_file_read(w, PATH, &found));
        assert_same_bytes(found, previous);
        weft_bytes_free(w, &found);
        watch(9 + call, EINTR);
        assert_ok(weft_file_write(w, PATH, previous.data, previous.size));
        faults.watching = false;
        assert_true(file_holds(w, PATH, previous));
    }
}

static int wait_for(pid_t child) {
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

TEST(save_killed_at_any_call_leaves_a_whole_file) {
    weft_bytes previous = save_previous(w), next = SAVE(w, 0);
    int kept = 0, replaced = 0, littered = 0;
    for (int call = 1, status = -1; status != 0; call++) {
        pid_t child = fork();
        if (!child) {
            watch(call, 0);
            faults.fatal = true;
            _exit(weft_save_file(w, PATH, NULL) != WEFT_OK);
        }
        status = wait_for(child);
        assert_true(status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
        kept += file_holds(w, PATH, previous);
        replaced += file_holds(w, PATH, next);
        assert_int_equal(kept + replaced, call);
        littered += count_entries(".", false) - 1;
        /* The next save takes over what was left, which may be longer than itself. */
        assert_ok(weft_file_write(w, PATH, previous.data, previous.size));
        assert_true(count_entries(".", false) == 1 && file_holds(w, PATH, previous));
    }
    assert_true(kept >= 12 && replaced >= 2 && littered >= 5);
}

TEST(file_system_that_cannot_sync_still_takes_a_save) {
    weft_bytes previous = save_previous(w), next = SAVE(w, 0);
    watch(0, 0);
    assert_ok(weft_file_write(w, PATH, next.data, next.size));
    int sync_call = faults.calls - 4; /* rename, flock, open64 and fsync follow it */
    faults.watching = false;
    assert_ok(weft_file_write(w, PATH, previous.data, previous.size));
    watch(sync_call, EINVAL);
    assert_ok(weft_file_write(w, PATH, next.data, next.size));
    faults.watching = false;
    assert_true(strcmp(faults.struck, "fsync") == 0 && file_holds(w, PATH, next));
}

/* A duplicate shares the lock just as the descriptor of a child does, had another thread forked during the save. */
TEST(finished_save_leaves_no_lock_with_a_forked_child) {
    save_previous(w);
    watch(0, 0);
    faults.duplicating = true;
    assert_ok(weft_save_file(w, PATH, NULL));
    faults.watching = faults.duplicating = false;
    int file = open(PATH, O_RDONLY);
    assert_int_equal(flock(file, LOCK_EX | LOCK_NB), 0);
    assert_true(close(file) == 0 && close(faults.duplicate) == 0);
}

TEST(disk_that_fills_midway_leaves_the_previous_file) {
    weft_bytes previous = save_previous(w);
    struct rlimit usual, small;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    small = (struct rlimit){previous.size / 2, usual.rlim_max};
    (void)signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &small), 0);
    weft_result result = weft_save_file(w, PATH, NULL);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_refused(f, result, WEFT_ERROR_IO, "weft_save_file", "free space");
    assert_true(count_entries(".", false) == 1 && file_holds(w, PATH, previous));
}

static int save_and_load_repeatedly(weft_world *w, uint64_t seed) {
    fill_randomly(w, seed, 200);
    weft_bytes mine = SAVE(w, 0);
    for (int i = 0; i < 10; i++)
        if (weft_file_write(w, PATH, mine.data, mine.size) || weft_load_file(w, PATH, NULL)) return 1;
    return 0;
}

TEST(writers_to_one_path_never_mix_their_bytes) {
    pid_t children[WRITERS];
    save_previous(w);
    for (int i = 0; i < WRITERS; i++)
        if (!(children[i] = fork())) _exit(save_and_load_repeatedly(w, (uint64_t)i));
    for (int i = 0; i < WRITERS; i++) assert_int_equal(wait_for(children[i]), 0);
    assert_int_equal(count_entries(".", false), 1);
}

TEST(links_and_permissions_are_kept) {
    struct stat status;
    save_previous(w);
    assert_true(chmod(PATH, 0600) == 0 && symlink(PATH, "link") == 0 && symlink("loop", "loop") == 0);
    assert_ok(weft_save_file(w, "./link", NULL));
    assert_true(file_holds(w, PATH, SAVE(w, 0)));
    assert_true(lstat("link", &status) == 0 && S_ISLNK(status.st_mode));
    assert_true(lstat(PATH, &status) == 0 && (status.st_mode & 0777) == 0600);
    assert_refused(f, weft_save_file(w, "loop", NULL), WEFT_ERROR_IO, "weft_save_file", "loop");
}

TEST(what_is_not_a_regular_file_is_never_replaced) {
    count_entries(".", true);
    assert_true(mkfifo("pipe", 0600) == 0 && mkdir("folder", 0700) == 0);
    assert_refused(f, weft_save_file(w, "pipe", NULL), WEFT_ERROR_IO, "weft_save_file", "not a regular file");
    assert_refused(f, weft_save_file(w, "folder", NULL), WEFT_ERROR_IO, "weft_save_file", "not a regular file");
    assert_refused(f, weft_save_file(w, "none/a", NULL), WEFT_ERROR_IO, "weft_save_file", "none/a");
    assert_refused(f, weft_load_file(w, "folder", NULL), WEFT_ERROR_IO, "weft_load_file", "folder");
    assert_refused(f, weft_load_file(w, "none", NULL), WEFT_ERROR_IO, "weft_load_file", strerror(ENOENT));
}

TEST(pipes_and_files_of_any_size_are_read_whole) {
    static const size_t sizes[] = {0, 1, 4095, 4096, 4097, 20000};
    static char data[20000];
    char path[32];
    for (size_t i = 0; i < sizeof data; i++) data[i] = (char)(i % 251);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        int ends[2];
        assert_ok(weft_file_write(w, "caf\xc3\xa9", data, sizes[i]));
        assert_true(file_holds(w, "caf\xc3\xa9", (weft_bytes){data, sizes[i]}));
        assert_int_equal(pipe(ends), 0);
        assert_true(write(ends[1], data, sizes[i]) == (ssize_t)sizes[i] && close(ends[1]) == 0);
        (void)snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
        assert_true(file_holds(w, path, (weft_bytes){data, sizes[i]}) && close(ends[0]) == 0);
    }
    for (uint64_t granted = 0; granted < 3; granted++) {
        weft_bytes bytes;
        heap_fail_after(&f->heap, granted, false);
        assert_refused(f, weft_file_read(w, "caf\xc3\xa9", &bytes), WEFT_ERROR_MEMORY, "weft_file_read", "memory");
    }
}

TEST(large_foreign_file_is_refused_unread) {
    assert_ok(weft_file_write(w, "film", "RIFF", 4));
    assert_int_equal(truncate("film", 1 << 26), 0);
    size_t held = f->heap.peak_bytes = f->heap.bytes;
    assert_refused(f, weft_load_file(w, "film", NULL), WEFT_ERROR_FORMAT, "weft_load_file", "film: this is not a Weft");
    assert_in_range(f->heap.peak_bytes - held, 0, 1 << 16);
}

int main(int argc, char **argv) {
    char folder[] = "files-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) return EXIT_FAILURE;
    int status = run_suite(argc, argv);
    count_entries(".", true);
    return chdir("..") == 0 && rmdir(folder) == 0 ? status : EXIT_FAILURE;
}
