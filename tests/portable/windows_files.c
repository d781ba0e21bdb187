/* Saves on Windows while others have the file open. The linker sends the library's pauses and its calls of ReplaceFile
 * here, so the others act at a known moment and no test waits. */
#include <weft/weft.h>

#include "expect.h"

#include <windows.h>

#define PATH "held.weft"
#define ASIDE PATH ".tmp-weft"

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, LONGEST_WAIT_MS = 1500, READERS = 3 };

static weft_world *w;
static weft_kept_error last_error;

static struct {
    HANDLE held; /* closed during the third pause */
    DWORD pauses, paused_ms;
    DWORD replace_error;     /* what each ReplaceFile fails with */
    bool scans_aside;        /* opens the new file before it is first moved */
    void (*meanwhile)(void); /* runs during the first pause */
} others;

static HANDLE hold(const char *path, DWORD sharing) {
    HANDLE handle = CreateFileA(path, GENERIC_READ, sharing, NULL, OPEN_EXISTING, 0, NULL);
    EXPECT(handle != INVALID_HANDLE_VALUE);
    return handle;
}

static void WINAPI pause_in_name_only(DWORD milliseconds) {
    void (*meanwhile)(void) = others.meanwhile;
    others.meanwhile = NULL;
    if (meanwhile) meanwhile();
    others.paused_ms += milliseconds;
    if (++others.pauses == 3 && others.held) EXPECT(CloseHandle(others.held));
}

extern __typeof__(MoveFileExW) *__real___imp_MoveFileExW;
extern __typeof__(ReplaceFileW) *__real___imp_ReplaceFileW;

static BOOL WINAPI move_after_scan(LPCWSTR from, LPCWSTR to, DWORD flags) {
    if (others.scans_aside) others.held = hold(ASIDE, FILE_SHARE_READ);
    others.scans_aside = false;
    return __real___imp_MoveFileExW(from, to, flags);
}

/* Leaves the files as the manual says that each failure does. */
static BOOL WINAPI replace_or_fail(LPCWSTR target, LPCWSTR from, LPCWSTR backup, DWORD flags, LPVOID a, LPVOID b) {
    if (!others.replace_error) return __real___imp_ReplaceFileW(target, from, backup, flags, a, b);
    if (others.replace_error == ERROR_UNABLE_TO_MOVE_REPLACEMENT && !backup) EXPECT(DeleteFileW(target));
    if (others.replace_error == ERROR_UNABLE_TO_MOVE_REPLACEMENT_2)
        EXPECT(MoveFileW(target, backup ? backup : L"lost"));
    SetLastError(others.replace_error);
    return FALSE;
}

__typeof__(Sleep) *__wrap___imp_Sleep = pause_in_name_only;
__typeof__(MoveFileExW) *__wrap___imp_MoveFileExW = move_after_scan;
__typeof__(ReplaceFileW) *__wrap___imp_ReplaceFileW = replace_or_fail;

static weft_result save(const char *text) { return weft_file_write(w, PATH, text, strlen(text)); }

static bool file_holds(const char *text) {
    weft_bytes found;
    EXPECT(weft_file_read(w, PATH, &found) == WEFT_OK);
    bool same = found.size == strlen(text) && memcmp(found.data, text, found.size) == 0;
    weft_bytes_free(w, &found);
    return same;
}

static bool nothing_is_left_beside(void) {
    WIN32_FIND_DATAA found;
    return FindFirstFileA(PATH ".tmp*", &found) == INVALID_HANDLE_VALUE;
}

static void save_succeeds_under_readers_who_keep_what_they_opened(void) {
    static const char *const texts[READERS + 1] = {"old", "one", "two", "end"};
    HANDLE readers[READERS];
    for (int i = 0; i < READERS; i++) {
        readers[i] = hold(PATH, SHARE_ALL);
        EXPECT(save(texts[i + 1]) == WEFT_OK && file_holds(texts[i + 1]));
    }
    for (int i = 0; i < READERS; i++) {
        char text[8] = "";
        DWORD count;
        EXPECT(ReadFile(readers[i], text, sizeof text - 1, &count, NULL) && strcmp(text, texts[i]) == 0);
        EXPECT(CloseHandle(readers[i]));
    }
}

static void save_outwaits_a_scan_of_the_previous_file(void) {
    others.held = hold(PATH, FILE_SHARE_READ);
    EXPECT(save("new") == WEFT_OK && file_holds("new") && others.pauses == 3);
}

static void save_outwaits_a_scan_of_the_new_file(void) {
    others.scans_aside = true;
    EXPECT(save("new") == WEFT_OK && file_holds("new") && others.pauses == 3);
}

static void first_save_outwaits_a_scan_of_the_new_file(void) {
    EXPECT(DeleteFileA(PATH));
    save_outwaits_a_scan_of_the_new_file();
}

static void load_outwaits_a_scan(void) {
    others.held = hold(PATH, 0);
    EXPECT(file_holds("old") && others.pauses == 3);
}

static void save_gives_up_soon_on_a_file_that_stays_held(void) {
    HANDLE holder = hold(PATH, FILE_SHARE_READ);
    EXPECT(save("new") == WEFT_ERROR_IO && strstr(last_error.message, PATH));
    EXPECT(others.paused_ms < LONGEST_WAIT_MS && file_holds("old") && CloseHandle(holder));
}

static void replacement_that_fails_midway_leaves_the_previous_file(void) {
    static const DWORD errors[] = {ERROR_UNABLE_TO_REMOVE_REPLACED, ERROR_UNABLE_TO_MOVE_REPLACEMENT,
                                   ERROR_UNABLE_TO_MOVE_REPLACEMENT_2};
    HANDLE reader = hold(PATH, SHARE_ALL);
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++) {
        others.replace_error = errors[i];
        EXPECT(save("new") == WEFT_ERROR_IO && file_holds("old") && nothing_is_left_beside());
    }
    EXPECT(CloseHandle(reader));
}

static void try_a_second_writer(void) {
    weft_world *second = weft_world_create(&(weft_world_desc){.on_error = {weft_error_keep, &last_error}});
    HANDLE held = others.held;
    others.held = NULL;
    EXPECT(weft_file_write(second, PATH, "second", strlen("second")) == WEFT_ERROR_IO);
    others.held = held;
    others.pauses = 0;
    weft_world_destroy(second);
}

static void writer_that_waits_keeps_its_turn(void) {
    others.held = hold(PATH, FILE_SHARE_READ);
    others.meanwhile = try_a_second_writer;
    EXPECT(save("first") == WEFT_OK && file_holds("first") && !others.meanwhile);
}

static void missing_folder_is_refused_at_once(void) {
    EXPECT(weft_file_write(w, "none/" PATH, "new", strlen("new")) == WEFT_ERROR_IO && others.pauses == 0);
}

static void run_on_old_save(const char *name, void (*test)(void)) {
    memset(&others, 0, sizeof others);
    last_error.code = WEFT_OK;
    EXPECT(save("old") == WEFT_OK && others.pauses == 0);
    test();
    EXPECT(nothing_is_left_beside());
    printf("ok     %s\n", name);
}

#define RUN_ON_OLD_SAVE(test) run_on_old_save(#test, test)

int main(void) {
    w = weft_world_create(&(weft_world_desc){.on_error = {weft_error_keep, &last_error}});
    RUN_ON_OLD_SAVE(save_succeeds_under_readers_who_keep_what_they_opened);
    RUN_ON_OLD_SAVE(save_outwaits_a_scan_of_the_previous_file);
    RUN_ON_OLD_SAVE(save_outwaits_a_scan_of_the_new_file);
    RUN_ON_OLD_SAVE(first_save_outwaits_a_scan_of_the_new_file);
    RUN_ON_OLD_SAVE(load_outwaits_a_scan);
    RUN_ON_OLD_SAVE(save_gives_up_soon_on_a_file_that_stays_held);
    RUN_ON_OLD_SAVE(replacement_that_fails_midway_leaves_the_previous_file);
    RUN_ON_OLD_SAVE(writer_that_waits_keeps_its_turn);
    RUN_ON_OLD_SAVE(missing_folder_is_refused_at_once);
    weft_world_destroy(w);
    return EXIT_SUCCESS;
}
