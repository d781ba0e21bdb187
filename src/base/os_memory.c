/* The default allocator. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "base/os.h"

#include <stdlib.h>

#ifdef _WIN32
#include <malloc.h>
#else
/* Some C libraries give less than their compiler's max_align_t asks for, but none of those less than two pointers. */
#define MALLOC_ALIGN (_Alignof(max_align_t) < 2 * sizeof(void *) ? _Alignof(max_align_t) : 2 * sizeof(void *))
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
        /* C lets malloc align a block no further than an object of its size could need, as jemalloc does. */
        if (align <= MALLOC_ALIGN) return realloc(block, new_size < align ? align : new_size);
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
 * grows without a copy. A block always lies in one mapping, because before Linux 6.17 mremap moves no more than one. */
#define HUGE_PAGE ((size_t)2 << 20)
#define LARGE_BLOCK (HUGE_PAGE / 2)
#define PAGE_MULTIPLE ((size_t)64 << 10) /* whole pages, whether those have 4, 16 or 64 KiB */
#define CACHE_COLOURS 31u

/* Columns are walked in step. Starting each at another offset keeps them from competing for one cache set. */
static size_t colour_of(const char *mapping) { return (uintptr_t)mapping / HUGE_PAGE % CACHE_COLOURS * WEFT_MAX_ALIGN; }
static size_t offset_of_block(const void *block) { return (uintptr_t)block % HUGE_PAGE; }
static size_t mapping_length(size_t size) { return (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE + PAGE_MULTIPLE; }

/* munmap fails where it would split a mapping of a process that may have no more. The memory can still go back. */
static void unmap_pages(char *start, size_t length) {
    if (length && munmap(start, length) != 0) (void)madvise(start, length, MADV_DONTNEED);
}

/* Maps `length` bytes at the start of a huge page, provided that the process's limits allow `headroom` bytes more. */
static char *map_aligned(size_t length, size_t headroom) {
    if (headroom > SIZE_MAX - HUGE_PAGE - length) return NULL;
    size_t total = length + HUGE_PAGE + headroom;
    char *start = mmap(NULL, total, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) return NULL;
    size_t lead = (HUGE_PAGE - offset_of_block(start)) % HUGE_PAGE;
    unmap_pages(start, lead);
    unmap_pages(start + lead + length, total - lead - length);
    return start + lead;
}

static void release_block(void *block, size_t size) {
    if (size >= LARGE_BLOCK)
        unmap_pages((char *)block - offset_of_block(block), mapping_length(size));
    else
        free(block);
}

/* Moves a block's pages and extends them in the same call, which leaves one mapping, with the advice of the old one.
 * NULL if the kernel refuses; the block is then where it was. */
static void *grow_by_remapping(void *block, size_t old_size, size_t length) {
    size_t offset = offset_of_block(block), whole = mapping_length(old_size) - PAGE_MULTIPLE;
    char *old = (char *)block - offset;
    /* Some kernels count the growth against the limits while the destination still counts too. */
    char *mapping = map_aligned(length, length - whole);
    if (!mapping) return NULL;
    /* A call that fails may or may not have unmapped the destination, and another thread may have been given its
     * addresses since. So it is neither used nor unmapped: if it is still there, it holds no memory. */
    if (mremap(old, whole, length, MREMAP_MAYMOVE | MREMAP_FIXED, mapping) == MAP_FAILED) return NULL;
    /* Only whole huge pages were moved; the few bytes that the colour pushed past them are copied. */
    if (offset + old_size > whole) memcpy(mapping + whole, old + whole, offset + old_size - whole);
    unmap_pages(old + whole, PAGE_MULTIPLE);
    return mapping + offset;
}

static void *resize_by_copying(void *block, size_t old_size, size_t new_size) {
    char *mapping = map_aligned(mapping_length(new_size), 0);
    if (!mapping) return NULL;
    /* A kernel without huge pages refuses the advice, and gives small ones. */
    (void)madvise(mapping, mapping_length(new_size), MADV_HUGEPAGE);
    char *moved = mapping + colour_of(mapping);
    if (block) memcpy(moved, block, old_size < new_size ? old_size : new_size);
    release_block(block, old_size);
    return moved;
}

static void *resize_large(void *block, size_t old_size, size_t new_size) {
    if (new_size > SIZE_MAX / 2) return NULL;
    size_t length = mapping_length(new_size);
    if (old_size >= LARGE_BLOCK && length == mapping_length(old_size)) return block;
    void *grown = old_size >= LARGE_BLOCK && new_size > old_size ? grow_by_remapping(block, old_size, length) : NULL;
    return grown ? grown : resize_by_copying(block, old_size, new_size);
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
