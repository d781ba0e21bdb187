/* The parts of a file, to and from bytes. */
#include "format.h"

#include <string.h>

uint64_t wf_recording_get(const unsigned char *bytes, size_t size) {
    uint64_t number = 0;
    while (size--) number = number << 8 | bytes[size];
    return number;
}

void wf_recording_put(unsigned char *bytes, size_t size, uint64_t number) {
    for (size_t i = 0; i < size; i++) bytes[i] = (unsigned char)(number >> 8 * i);
}

bool weft_may_be_recording(const void *start, size_t size) {
    return start && size && memcmp(start, WF_RECORDING_MAGIC, size < WF_MAGIC_BYTES ? size : WF_MAGIC_BYTES) == 0;
}

bool wf_recording_is_printable(const char *name) {
    for (const unsigned char *at = (const unsigned char *)name; *at; at++)
        if (*at < ' ' || *at == 0x7f || (*at == 0xc2 && at[1] < 0xa0)) return false;
    return true;
}

static uint32_t checksum_of_pair(uint64_t first, uint64_t second) {
    unsigned char pair[16];
    wf_recording_put(pair, 8, first);
    wf_recording_put(pair + 8, 8, second);
    return (uint32_t)weft_checksum(pair, sizeof pair);
}

uint32_t wf_recording_checksum(uint32_t so_far, const unsigned char *bytes, size_t size) {
    for (size_t done = 0; done < size; done += WF_CHECKED_BLOCK) {
        size_t block = size - done < WF_CHECKED_BLOCK ? size - done : WF_CHECKED_BLOCK;
        so_far = checksum_of_pair(so_far, weft_checksum(bytes + done, block));
    }
    return so_far;
}

static uint32_t checksum_of_head(const unsigned char *bytes, uint64_t offset) {
    return checksum_of_pair(offset, weft_checksum(bytes, WF_HEAD_BYTES - 4));
}

void wf_recording_head_encode(wf_record_head head, uint64_t offset, unsigned char *bytes) {
    wf_recording_put(bytes, 4, head.kind);
    wf_recording_put(bytes + 4, 4, head.size);
    wf_recording_put(bytes + 8, 8, head.step);
    wf_recording_put(bytes + 16, 4, head.checksum);
    wf_recording_put(bytes + 20, 4, checksum_of_head(bytes, offset));
}

bool wf_recording_head_decode(const unsigned char *bytes, uint64_t offset, wf_record_head *head) {
    *head = (wf_record_head){(uint32_t)wf_recording_get(bytes, 4), (uint32_t)wf_recording_get(bytes + 4, 4),
                             wf_recording_get(bytes + 8, 8), (uint32_t)wf_recording_get(bytes + 16, 4)};
    return wf_recording_get(bytes + 20, 4) == checksum_of_head(bytes, offset);
}

void wf_recording_keyframe_encode(wf_keyframe_head head, unsigned char *body) {
    wf_recording_put(body, 8, head.hash);
    wf_recording_put(body + 8, 4, head.save_size);
    wf_recording_put(body + 12, 4, head.frame_size);
}

bool wf_recording_keyframe_decode(const unsigned char *body, size_t size, wf_keyframe_head *head) {
    if (size < WF_KEYFRAME_FIXED_BYTES) return false;
    *head = (wf_keyframe_head){wf_recording_get(body, 8), (uint32_t)wf_recording_get(body + 8, 4),
                               (uint32_t)wf_recording_get(body + 12, 4)};
    return head->frame_size <= size - WF_KEYFRAME_FIXED_BYTES && head->save_size &&
           head->save_size <= WF_MOST_KEYFRAME_BYTES && head->save_size / WF_MOST_PACKING <= size;
}

/* A run goes on over a gap that is shorter than the start of another would be. */
bool wf_recording_patch_make(const unsigned char *from, const unsigned char *to, size_t size, unsigned char *patch,
                             size_t capacity, size_t *patch_size) {
    size_t used = 0;
    for (size_t start = 0; start < size; start++) {
        if (from[start] == to[start]) continue;
        size_t end = start + 1;
        for (size_t at = end; at < size && at < end + WF_RUN_FIXED_BYTES; at++)
            if (from[at] != to[at]) end = at + 1;
        if (WF_RUN_FIXED_BYTES + end - start > capacity - used) return false;
        wf_recording_put(patch + used, 4, start);
        wf_recording_put(patch + used + 4, 4, end - start);
        memcpy(patch + used + WF_RUN_FIXED_BYTES, to + start, end - start);
        used += WF_RUN_FIXED_BYTES + end - start;
        start = end;
    }
    *patch_size = used;
    return true;
}

bool wf_recording_patch_apply(const unsigned char *patch, size_t patch_size, unsigned char *bytes, size_t size) {
    for (size_t at = 0; at < patch_size;) {
        if (patch_size - at < WF_RUN_FIXED_BYTES) return false;
        uint64_t start = wf_recording_get(patch + at, 4), length = wf_recording_get(patch + at + 4, 4);
        at += WF_RUN_FIXED_BYTES;
        if (length > patch_size - at || start + length > size) return false;
        if (bytes) memcpy(bytes + start, patch + at, (size_t)length);
        at += (size_t)length;
    }
    return true;
}
