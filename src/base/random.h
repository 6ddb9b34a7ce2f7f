/* Random numbers as pure functions of a key, so that no thread or resume can disturb them. */
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <stdint.h>

/* A bijection: the finaliser of SplitMix64 (Steele, Lea and Flood 2014). */
static inline uint64_t random_mix(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

/* The number at `position` in the stream `key`. It also serves as the key of another stream. */
static inline uint64_t random_at(uint64_t key, uint64_t position)
{
    return random_mix(key + (position + 1) * 0x9E3779B97F4A7C15U);
}

/* In [0, 1). */
static inline double random_uniform(uint64_t bits)
{
    return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

/* Mean 0 and variance 1. A sum of four uniforms is near enough to normal, and needs no libm. */
static inline float random_normal(uint64_t bits)
{
    uint64_t pairs = (bits & 0x0000FFFF0000FFFFU) + (bits >> 16 & 0x0000FFFF0000FFFFU);
    int32_t sum = (int32_t)(pairs + (pairs >> 32));
    return (float)(sum - 2 * 0xFFFF) * (1.7320508F / 0x10000);
}

#endif
