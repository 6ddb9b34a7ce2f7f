/*
 * Vectors as wide as the instruction set that is being compiled for, seen as quads: groups of four
 * floats. All that differs between instruction sets is in this file.
 */
#ifndef KERNELS_VECTOR_H
#define KERNELS_VECTOR_H

#include <stdint.h>

#if defined __AVX512F__
#include <immintrin.h>
#define QUADS 4
#define EACH_QUAD(apply, ...) \
    apply(0, __VA_ARGS__), apply(1, __VA_ARGS__), apply(2, __VA_ARGS__), apply(3, __VA_ARGS__)
#elif defined __AVX2__
#include <immintrin.h>
#define QUADS 2
#define EACH_QUAD(apply, ...) apply(0, __VA_ARGS__), apply(1, __VA_ARGS__)
#else
#define QUADS 1
#define EACH_QUAD(apply, ...) apply(0, __VA_ARGS__)
#endif

enum { WIDTH = 4 * QUADS };

typedef float vec __attribute__((vector_size(WIDTH * sizeof(float)), may_alias));
typedef int32_t ivec __attribute__((vector_size(sizeof(vec))));
typedef float quad __attribute__((vector_size(4 * sizeof(float)), may_alias, aligned(4)));
typedef int32_t iquad __attribute__((vector_size(sizeof(quad)), may_alias, aligned(4)));

#define KERNEL_INLINE static inline __attribute__((always_inline))

/* Unrolled with all their checks, the kernels would take most of a sanitized build's time. */
#ifdef __SANITIZE_ADDRESS__
#define unrolled_for for
#else
#define unrolled_for _Pragma("GCC unroll 16") for
#endif

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#define QUAD_SHUFFLE SHUFFLE
#else
#define QUAD_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (iquad){__VA_ARGS__})
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (ivec){__VA_ARGS__})
#endif

/* The same shuffle within each quad: 0 to 3 pick from `a`, and 4 to 7 from `b`. */
#define PICK(n, lane) (4 * (n) + (lane) % 4 + (lane) / 4 * WIDTH)
#define PICK_FOUR(n, p, q, r, s) PICK(n, p), PICK(n, q), PICK(n, r), PICK(n, s)
#define IN_QUADS(a, b, p, q, r, s) SHUFFLE(a, b, EACH_QUAD(PICK_FOUR, p, q, r, s))

/* The whole of quad n, counting on from `a` into `b`. */
#define QUAD(n) 4 * (n), 4 * (n) + 1, 4 * (n) + 2, 4 * (n) + 3

#define REPEAT(n, ...) __VA_ARGS__
#define QUADS_OF(...) ((vec){EACH_QUAD(REPEAT, __VA_ARGS__)})

#define NUMBERED(n, ...) QUAD(n)

KERNEL_INLINE ivec lane_numbers(void)
{
    return (ivec){EACH_QUAD(NUMBERED, )};
}

/* A bit for each lane of a comparison. */
KERNEL_INLINE unsigned lanes_of(ivec flags)
{
#if QUADS == 4
    return _mm512_movepi32_mask((__m512i)flags);
#elif QUADS == 2
    return (unsigned)_mm256_movemask_ps((__m256)flags);
#else
    flags &= (ivec){1, 2, 4, 8};
    return (unsigned)(flags[0] | flags[1] | flags[2] | flags[3]);
#endif
}

KERNEL_INLINE const vec *vectors(const float *aligned)
{
    return (const vec *)aligned;
}

/* Lane n of the result is lane `from[n]` of `values`. */
KERNEL_INLINE iquad permute(iquad values, iquad from)
{
#if QUADS > 1
    return (iquad)_mm_permutevar_ps((__m128)values, (__m128i)from);
#else
    return (iquad){values[from[0]], values[from[1]], values[from[2]], values[from[3]]};
#endif
}

KERNEL_INLINE iquad widen(const uint16_t from[4])
{
#if QUADS > 1
    return (iquad)_mm_cvtepu16_epi32(_mm_loadu_si64(from));
#else
    return (iquad){from[0], from[1], from[2], from[3]};
#endif
}

/* Loads a quad from each address. */
KERNEL_INLINE vec join_quads(const void *const from[QUADS])
{
#if QUADS == 4
    vec joined = _mm512_castps128_ps512(_mm_loadu_ps(from[0]));
    joined = _mm512_insertf32x4(joined, _mm_loadu_ps(from[1]), 1);
    joined = _mm512_insertf32x4(joined, _mm_loadu_ps(from[2]), 2);
    return _mm512_insertf32x4(joined, _mm_loadu_ps(from[3]), 3);
#elif QUADS == 2
    return _mm256_loadu2_m128(from[1], from[0]);
#else
    return *(const quad *)from[0];
#endif
}

/* Quad n of the result is the sum of the quads of v[n]. */
KERNEL_INLINE vec fold_quads(const vec v[QUADS])
{
#if QUADS == 4
    vec low = SHUFFLE(v[0], v[1], QUAD(0), QUAD(1), QUAD(4), QUAD(5)) +
              SHUFFLE(v[0], v[1], QUAD(2), QUAD(3), QUAD(6), QUAD(7));
    vec high = SHUFFLE(v[2], v[3], QUAD(0), QUAD(1), QUAD(4), QUAD(5)) +
               SHUFFLE(v[2], v[3], QUAD(2), QUAD(3), QUAD(6), QUAD(7));
    return SHUFFLE(low, high, QUAD(0), QUAD(2), QUAD(4), QUAD(6)) +
           SHUFFLE(low, high, QUAD(1), QUAD(3), QUAD(5), QUAD(7));
#elif QUADS == 2
    return SHUFFLE(v[0], v[1], QUAD(0), QUAD(2)) + SHUFFLE(v[0], v[1], QUAD(1), QUAD(3));
#else
    return v[0];
#endif
}

/* In each quad, lane n of result m is lane m of v[n]. */
KERNEL_INLINE void transpose_quads(vec v[4])
{
    vec low01 = IN_QUADS(v[0], v[1], 0, 4, 1, 5), low23 = IN_QUADS(v[2], v[3], 0, 4, 1, 5);
    vec high01 = IN_QUADS(v[0], v[1], 2, 6, 3, 7), high23 = IN_QUADS(v[2], v[3], 2, 6, 3, 7);
    v[0] = IN_QUADS(low01, low23, 0, 1, 4, 5);
    v[1] = IN_QUADS(low01, low23, 2, 3, 6, 7);
    v[2] = IN_QUADS(high01, high23, 0, 1, 4, 5);
    v[3] = IN_QUADS(high01, high23, 2, 3, 6, 7);
}

/* In each quad, lane n of the result is the sum of the lanes of v[n]. */
KERNEL_INLINE vec transposed_sums(const vec v[4])
{
    vec low = IN_QUADS(v[0], v[1], 0, 4, 1, 5) + IN_QUADS(v[0], v[1], 2, 6, 3, 7);
    vec high = IN_QUADS(v[2], v[3], 0, 4, 1, 5) + IN_QUADS(v[2], v[3], 2, 6, 3, 7);
    return IN_QUADS(low, high, 0, 1, 4, 5) + IN_QUADS(low, high, 2, 3, 6, 7);
}

/* Each lane gets the sum of its quad. */
KERNEL_INLINE vec sum_in_quads(vec v)
{
    v += IN_QUADS(v, v, 1, 0, 3, 2);
    return v + IN_QUADS(v, v, 2, 3, 0, 1);
}

/* Lane n of the result is the sum of v[n]. */
KERNEL_INLINE quad four_sums(const vec v[4])
{
    vec in_quads = transposed_sums(v), sums = fold_quads((vec[]){EACH_QUAD(REPEAT, in_quads)});
    return (quad){sums[0], sums[1], sums[2], sums[3]};
}

KERNEL_INLINE float sum_of(vec v)
{
    return sum_in_quads(fold_quads((vec[]){EACH_QUAD(REPEAT, v)}))[0];
}

KERNEL_INLINE vec pick(ivec first, vec a, vec b)
{
    return (vec)((first & (ivec)a) | (~first & (ivec)b));
}

KERNEL_INLINE vec at_least(vec v, float least)
{
    return pick(v < least, (vec){0} + least, v);
}

/* 1 / (1 + e^-x), to about four digits: e^-x is the 256th power of a short series. */
KERNEL_INLINE vec logistic(vec x)
{
    vec small = -at_least(-at_least(x, -20), -20) * (-1.0F / 256);
    vec power = 1 + small * (1 + small * (0.5F + small * (1.0F / 6)));
    unrolled_for (int i = 0; i < 8; i++)
        power *= power;
    return 1 / (1 + power);
}

/* Has values that were stored at `memory` read back from there, not kept in scarce registers. */
KERNEL_INLINE void spill(const void *memory)
{
    __asm__ volatile("" : : "r"(memory) : "memory");
}

#endif
