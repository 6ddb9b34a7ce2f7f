/* Finds bytes in 64 at a time, with the vectors that every processor of its kind has. */
#ifndef KERNELS_SCAN_H
#define KERNELS_SCAN_H

#include <stdint.h>
#include <string.h>

enum { SCAN_BYTES = 64 };

typedef uint8_t byte_vector __attribute__((vector_size(16)));

/* A bit for each lane of a comparison. */
static inline uint64_t lane_bits(byte_vector flags)
{
#ifdef __SSE2__
    return (uint16_t)__builtin_ia32_pmovmskb128((char __attribute__((vector_size(16))))flags);
#else
    uint64_t halves[2];
    memcpy(halves, &flags, sizeof halves);
    const uint64_t tops = 0x8080808080808080U, gather = 0x0002040810204081U;
    return (halves[0] & tops) * gather >> 56 | (halves[1] & tops) * gather >> 56 << 8;
#endif
}

typedef struct {
    uint64_t equal, low;
} byte_masks;

/* Marks the bytes that are `wanted`, and others up to `low`. It may stop after a low one. */
static inline byte_masks scan_bytes(const char *at, char wanted, char low)
{
    byte_masks masks = {0};
    for (int offset = 0; offset < SCAN_BYTES && (offset < 32 || !masks.low); offset += 16) {
        byte_vector bytes;
        memcpy(&bytes, at + offset, sizeof bytes);
        byte_vector equal = (byte_vector)(bytes == (uint8_t)wanted);
        masks.equal |= lane_bits(equal) << offset;
        masks.low |= lane_bits((byte_vector)(bytes <= (uint8_t)low) & ~equal) << offset;
    }
    return masks;
}

#endif
