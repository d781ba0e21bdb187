/* The default allocator's large blocks on Linux: on the kernel that runs this, at its limits, and on kernels that do
 * the worst that the manual pages allow. The linker sends the library's calls through the wrappers here. */
#define _GNU_SOURCE
#include <weft/weft.h>

#include "expect.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define KIB ((size_t)1024)
#define MIB (KIB * KIB)
#define READ_WRITE (PROT_READ | PROT_WRITE)
#define ANONYMOUS (MAP_PRIVATE | MAP_ANONYMOUS)

enum { ALIGN = 64, LINE = 512, STRANGERS_MARK = 0x5A, MOST_SPARE_MAPPINGS = 12 };

typedef enum remap_outcome { AS_THE_KERNEL_LIKES, FAILS_UNTOUCHED, FAILS_AND_LOSES_THE_DESTINATION } remap_outcome;

static weft_world *w;

static struct {
    size_t page; /* if not 0, the size of page to imitate */
    remap_outcome remap;
    bool unmap_fails;
    int remaps; /* that succeeded */
    unsigned char *strangers;
    size_t strangers_length;
} kernel;

void *__real_mmap(void *address, size_t length, int protection, int flags, int file, off_t offset);
int __real_munmap(void *address, size_t length);
void *__real_mremap(void *old, size_t old_length, size_t length, int flags, ...);

static bool whole_pages(const void *address, size_t length) {
    return !kernel.page || ((uintptr_t)address % kernel.page == 0 && length % kernel.page == 0);
}

void *__wrap_mmap(void *address, size_t length, int protection, int flags, int file, off_t offset) {
    char *start = __real_mmap(address, length + kernel.page, protection, flags, file, offset);
    if (!kernel.page || start == MAP_FAILED) return start;
    return start + kernel.page - (uintptr_t)start % kernel.page;
}

int __wrap_munmap(void *address, size_t length) {
    EXPECT(whole_pages(address, length));
    if (!kernel.unmap_fails) return __real_munmap(address, length);
    errno = ENOMEM;
    return -1;
}

void *__wrap_mremap(void *old, size_t old_length, size_t length, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    void *destination = flags & MREMAP_FIXED ? va_arg(rest, void *) : NULL;
    va_end(rest);
    EXPECT(whole_pages(old, old_length) && whole_pages(destination, length));
    if (kernel.remap == AS_THE_KERNEL_LIKES) {
        void *moved = __real_mremap(old, old_length, length, flags, destination);
        kernel.remaps += moved != MAP_FAILED;
        return moved;
    }
    if (kernel.remap == FAILS_AND_LOSES_THE_DESTINATION) {
        /* Another thread gets the addresses at once. */
        kernel.strangers = __real_mmap(destination, length, READ_WRITE, ANONYMOUS | MAP_FIXED, -1, 0);
        kernel.strangers_length = length;
        EXPECT(kernel.strangers == destination);
        memset(kernel.strangers, STRANGERS_MARK, length);
    }
    errno = ENOMEM;
    return MAP_FAILED;
}

typedef struct block {
    uint32_t *words;
    size_t size;
} block;

/* Checks what the block kept, whether or not it could be resized, and numbers the words that it gained. */
static bool resize(block *resized, size_t size) {
    uint32_t *words = weft_world_resize(w, resized->words, resized->size, size, ALIGN);
    size_t old_size = resized->size;
    if (words || !size) *resized = (block){words, size};
    EXPECT((uintptr_t)resized->words % ALIGN == 0);
    for (uint32_t i = 0; i < resized->size / sizeof i; i++) {
        if (i >= old_size / sizeof i) resized->words[i] = i;
        EXPECT(resized->words[i] == i);
    }
    return resized->size == size;
}

static size_t number_in(const char *path) {
    char line[LINE];
    FILE *file = fopen(path, "r");
    EXPECT(file && fgets(line, sizeof line, file) && fclose(file) == 0);
    return (size_t)strtoull(line, NULL, 10);
}

static size_t page_size(void) { return (size_t)sysconf(_SC_PAGESIZE); }
static size_t mapped_bytes(void) { return number_in("/proc/self/statm") * page_size(); }

/* Whether one mapping holds the whole block and, on a kernel that has huge pages, asks for them. */
static bool lies_in_one_tuned_mapping(block found) {
    bool has_huge_pages = access("/sys/kernel/mm/transparent_hugepage", F_OK) == 0, holds = false, tuned = false;
    char line[LINE], *rest;
    FILE *file = fopen("/proc/self/smaps", "r");
    EXPECT(file != NULL);
    while (fgets(line, sizeof line, file)) {
        uintmax_t start = strtoumax(line, &rest, 16), first = (uintptr_t)found.words;
        if (*rest == '-') holds = start <= first && first + found.size <= strtoumax(rest + 1, NULL, 16);
        if (holds && strstr(line, "VmFlags:")) tuned = !has_huge_pages || strstr(line, " hg");
    }
    EXPECT(fclose(file) == 0);
    return tuned;
}

static void block_grows_without_a_copy_and_stays_in_one_mapping(void) {
    block grown = {0};
    EXPECT(resize(&grown, 2 * MIB));
    for (int round = 0; round < 2; round++) {
        for (size_t size = 4 * MIB; size <= 32 * MIB; size *= 2) {
            kernel.remaps = 0;
            EXPECT(resize(&grown, size) && kernel.remaps == 1 && lies_in_one_tuned_mapping(grown));
        }
        EXPECT(resize(&grown, MIB + 4) && lies_in_one_tuned_mapping(grown));
    }
    EXPECT(resize(&grown, 0));
}

static void pass_through_every_kind_of_resize(void) {
    static const size_t sizes[] = {4,       MIB - 4,  MIB,     2 * MIB, 2 * MIB + 4, 4 * MIB,
                                   9 * MIB, 16 * MIB, 3 * MIB, 8 * MIB, MIB - 4,     0};
    block resized = {0};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) EXPECT(resize(&resized, sizes[i]));
}

static void every_mapping_is_given_back(void) {
    pass_through_every_kind_of_resize();
    size_t settled = mapped_bytes();
    for (int round = 0; round < 3; round++) {
        block resized = {0};
        EXPECT(resize(&resized, 2 * MIB) && resize(&resized, 9 * MIB) && resize(&resized, 3 * MIB));
        EXPECT(resize(&resized, 0) && mapped_bytes() == settled);
    }
}

/* No size is small, because some C libraries' malloc would come through the wrappers too. */
static void larger_pages_are_never_split(void) {
    for (kernel.page = 16 * KIB; kernel.page <= 64 * KIB; kernel.page *= 4) {
        block resized = {0};
        EXPECT(resize(&resized, MIB) && resize(&resized, 4 * MIB) && resize(&resized, 9 * MIB + 4));
        EXPECT(resize(&resized, 3 * MIB) && resize(&resized, 0));
    }
    kernel.page = 0;
}

static void block_is_copied_where_it_cannot_be_moved(void) {
    kernel.remap = FAILS_UNTOUCHED;
    pass_through_every_kind_of_resize();
    kernel.remap = AS_THE_KERNEL_LIKES;
}

static void destination_that_another_thread_took_is_left_alone(void) {
    block grown = {0};
    kernel.remap = FAILS_AND_LOSES_THE_DESTINATION;
    EXPECT(resize(&grown, 2 * MIB) && resize(&grown, 4 * MIB) && resize(&grown, 0) && kernel.strangers);
    kernel.remap = AS_THE_KERNEL_LIKES;
    for (size_t i = 0; i < kernel.strangers_length; i++) EXPECT(kernel.strangers[i] == STRANGERS_MARK);
    EXPECT(munmap(kernel.strangers, kernel.strangers_length) == 0);
}

static void block_that_the_program_split_in_two_still_grows(void) {
    block grown = {0};
    EXPECT(resize(&grown, 4 * MIB));
    char *middle = (char *)grown.words + MIB;
    EXPECT(madvise(middle - (uintptr_t)middle % page_size(), page_size(), MADV_DONTFORK) == 0);
    EXPECT(resize(&grown, 8 * MIB) && lies_in_one_tuned_mapping(grown) && resize(&grown, 0));
}

static void memory_goes_back_even_if_its_addresses_cannot(void) {
    block freed = {0};
    unsigned char resident;
    kernel.unmap_fails = true;
    pass_through_every_kind_of_resize();
    EXPECT(resize(&freed, 4 * MIB));
    char *page = (char *)freed.words - (uintptr_t)freed.words % page_size();
    EXPECT(resize(&freed, 0) && mincore(page, page_size(), &resident) == 0 && !(resident & 1));
    kernel.unmap_fails = false;
}

/* A copy needs the new size and a little more, so growth has to succeed from there on. */
static void growth_near_the_limit_of_addresses_loses_none(void) {
    struct rlimit usual;
    EXPECT(getrlimit(RLIMIT_AS, &usual) == 0);
    for (size_t room = 0; room <= 20 * MIB; room += MIB) {
        size_t before = mapped_bytes();
        block grown = {0};
        EXPECT(resize(&grown, 2 * MIB));
        EXPECT(setrlimit(RLIMIT_AS, &(struct rlimit){mapped_bytes() + room, usual.rlim_max}) == 0);
        bool grew = resize(&grown, 8 * MIB);
        EXPECT(setrlimit(RLIMIT_AS, &usual) == 0);
        EXPECT(grew == (room >= 11 * MIB) && resize(&grown, 0) && mapped_bytes() == before);
    }
}

/* Every other page of one long mapping is made readable, which splits it until the kernel refuses. */
static void growth_near_the_limit_of_mappings_succeeds_or_changes_nothing(void) {
    size_t page = page_size(), pages = number_in("/proc/sys/vm/max_map_count") + 2;
    if (pages > 2 * MIB || pages > SIZE_MAX / 4 / page) {
        puts("skip   the limit of mappings is out of reach here");
        return;
    }
    int grew = 0, refused = 0;
    for (size_t spare = 0; spare <= MOST_SPARE_MAPPINGS; spare += 2) {
        block grown = {0};
        EXPECT(resize(&grown, 2 * MIB));
        char *filler = mmap(NULL, pages * page, PROT_NONE, ANONYMOUS | MAP_NORESERVE, -1, 0);
        EXPECT(filler != MAP_FAILED);
        size_t split = 1;
        while (mprotect(filler + split * page, page, PROT_READ) == 0) split += 2;
        EXPECT(errno == ENOMEM && (!spare || munmap(filler, spare * page) == 0));
        for (size_t size = 4 * MIB; size <= 16 * MIB; size *= 2) *(resize(&grown, size) ? &grew : &refused) += 1;
        EXPECT(munmap(filler + spare * page, (pages - spare) * page) == 0 && resize(&grown, 0));
    }
    EXPECT(grew > 0 && refused > 0);
}

int main(void) {
    w = weft_world_create(NULL);
    RUN(block_grows_without_a_copy_and_stays_in_one_mapping);
    RUN(every_mapping_is_given_back);
    RUN(larger_pages_are_never_split);
    RUN(block_is_copied_where_it_cannot_be_moved);
    RUN(destination_that_another_thread_took_is_left_alone);
    RUN(block_that_the_program_split_in_two_still_grows);
    RUN(memory_goes_back_even_if_its_addresses_cannot);
    RUN(growth_near_the_limit_of_addresses_loses_none);
    RUN(growth_near_the_limit_of_mappings_succeeds_or_changes_nothing);
    weft_world_destroy(w);
    return EXIT_SUCCESS;
}
