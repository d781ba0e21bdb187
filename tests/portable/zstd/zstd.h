/* Stands in for zstd, which Debian does not build for cross compilers, so that the rest of weft::recording runs on
 * every platform. It writes valid frames of one block that is not compressed, and reads only those. */
#ifndef PORTABLE_ZSTD_H
#define PORTABLE_ZSTD_H

#include <stddef.h>
#include <string.h>

#define ZSTD_IS_STOOD_IN_FOR 1

enum { STORED_HEAD = 12, STORED_MOST = 1 << 17 };

typedef struct ZSTD_DCtx {
    char unused;
} ZSTD_DCtx;

static inline unsigned ZSTD_isError(size_t result) { return result == (size_t)-1; }
static inline size_t ZSTD_compressBound(size_t size) { return STORED_HEAD + size; }

/* The magic, one segment with a size of four bytes, that size, and the head of a last raw block. */
static inline size_t ZSTD_compress(void *to, size_t capacity, const void *from, size_t size, int level) {
    unsigned char head[STORED_HEAD] = {0x28, 0xB5, 0x2F, 0xFD, 0xA0};
    (void)level;
    if (size > STORED_MOST || capacity < STORED_HEAD + size) return (size_t)-1;
    for (int i = 0; i < 4; i++) head[5 + i] = (unsigned char)(size >> 8 * i);
    for (int i = 0; i < 3; i++) head[9 + i] = (unsigned char)((size << 3 | 1) >> 8 * i);
    memcpy(to, head, sizeof head);
    memcpy((unsigned char *)to + sizeof head, from, size);
    return STORED_HEAD + size;
}

static inline unsigned long long ZSTD_getFrameContentSize(const void *frame, size_t size) {
    return (void)frame, size - STORED_HEAD;
}

static inline ZSTD_DCtx *ZSTD_createDCtx(void) {
    static ZSTD_DCtx context;
    return &context;
}

static inline void ZSTD_freeDCtx(const ZSTD_DCtx *context) { (void)context; }

static inline size_t ZSTD_decompressDCtx(const ZSTD_DCtx *context, void *to, size_t capacity, const void *frame,
                                         size_t size) {
    (void)context;
    if (size - STORED_HEAD > capacity) return (size_t)-1;
    memcpy(to, (const unsigned char *)frame + STORED_HEAD, size - STORED_HEAD);
    return size - STORED_HEAD;
}

#endif
