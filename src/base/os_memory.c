/* The default allocator. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "base/os.h"

#include <stdlib.h>

#ifdef _WIN32
#include <malloc.h>
#endif

/* The sanitizers only watch malloc. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define WF_SANITIZED
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define WF_SANITIZED
#endif

static void *resize_small(void *block, size_t old_size, size_t new_size, size_t align) {
#ifdef _WIN32
    (void)old_size;
    if (new_size) return _aligned_realloc(block, new_size, align);
    _aligned_free(block);
    return NULL;
#else
    void *moved = NULL;
    if (new_size) {
        if (align <= 2 * sizeof(void *)) return realloc(block, new_size);
        if (posix_memalign(&moved, align, new_size) != 0) return NULL;
        if (block) memcpy(moved, block, old_size < new_size ? old_size : new_size);
    }
    free(block);
    return moved;
#endif
}

#if defined(__linux__) && !defined(WF_SANITIZED)
#include <sys/mman.h>

/* Large blocks get mappings of their own: huge pages make a first touch several times cheaper, and a mapping
 * grows without a copy. */
#define HUGE_PAGE ((size_t)2 << 20)
#define LARGE_BLOCK (HUGE_PAGE / 2)
#define PAGE_MULTIPLE ((size_t)64 << 10)
#define CACHE_COLOURS 31u

/* Columns are walked in step. Starting each at another offset keeps them from competing for one cache set. */
static size_t colour_of(const char *mapping) { return (uintptr_t)mapping / HUGE_PAGE % CACHE_COLOURS * WEFT_MAX_ALIGN; }
static size_t offset_of_block(const void *block) { return (uintptr_t)block % HUGE_PAGE; }
static size_t mapping_length(size_t size) { return (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE + PAGE_MULTIPLE; }

static char *map_aligned(size_t length) {
    char *start = mmap(NULL, length + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) return NULL;
    size_t lead = (HUGE_PAGE - offset_of_block(start)) % HUGE_PAGE;
    if (lead) munmap(start, lead);
    munmap(start + lead + length, HUGE_PAGE - lead);
    madvise(start + lead, length, MADV_HUGEPAGE);
    return start + lead;
}

static void release_block(void *block, size_t size) {
    if (size >= LARGE_BLOCK)
        munmap((char *)block - offset_of_block(block), mapping_length(size));
    else
        free(block);
}

static void *resize_large(void *block, size_t old_size, size_t new_size) {
    if (new_size > SIZE_MAX / 2) return NULL;
    size_t length = mapping_length(new_size);
    if (old_size >= LARGE_BLOCK && length == mapping_length(old_size)) return block;
    char *mapping = map_aligned(length);
    if (!mapping) return NULL;
    if (old_size >= LARGE_BLOCK && new_size > old_size) {
        /* Only whole huge pages are moved; the few bytes that the colour pushed past them are copied. */
        size_t offset = offset_of_block(block), whole = mapping_length(old_size) - PAGE_MULTIPLE;
        char *old = (char *)block - offset;
        if (mremap(old, whole, whole, MREMAP_MAYMOVE | MREMAP_FIXED, mapping) != MAP_FAILED) {
            if (offset + old_size > whole) memcpy(mapping + whole, old + whole, offset + old_size - whole);
            munmap(old + whole, PAGE_MULTIPLE);
            return mapping + offset;
        }
    }
    char *moved = mapping + colour_of(mapping);
    if (block) memcpy(moved, block, old_size < new_size ? old_size : new_size);
    release_block(block, old_size);
    return moved;
}

void *wf_os_resize(void *block, size_t old_size, size_t new_size, size_t align) {
    if (new_size >= LARGE_BLOCK) return resize_large(block, old_size, new_size);
    if (old_size < LARGE_BLOCK) return resize_small(block, old_size, new_size, align);
    void *moved = NULL;
    if (new_size) {
        moved = resize_small(NULL, 0, new_size, align);
        if (!moved) return NULL;
        memcpy(moved, block, new_size);
    }
    release_block(block, old_size);
    return moved;
}
#else
void *wf_os_resize(void *block, size_t old_size, size_t new_size, size_t align) {
    return resize_small(block, old_size, new_size, align);
}
#endif
