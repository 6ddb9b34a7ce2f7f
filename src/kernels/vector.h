/* Vectors as wide as the instruction set that this file is being compiled for. */
#ifndef KERNELS_VECTOR_H
#define KERNELS_VECTOR_H

#include <stdint.h>
#include <string.h>

/* IN_QUADS repeats a shuffle in each group of four lanes. From 4 up, it picks from `b`. */
#define PICK(quad, lane) ((quad)*4 + (lane) % 4 + (lane) / 4 * WIDTH)
#define QUAD(quad, p, q, r, s) PICK(quad, p), PICK(quad, q), PICK(quad, r), PICK(quad, s)
#if defined __AVX512F__
#define WIDTH 16
#define IN_QUADS(...) \
    QUAD(0, __VA_ARGS__), QUAD(1, __VA_ARGS__), QUAD(2, __VA_ARGS__), QUAD(3, __VA_ARGS__)
#elif defined __AVX2__
#define WIDTH 8
#define IN_QUADS(...) QUAD(0, __VA_ARGS__), QUAD(1, __VA_ARGS__)
#else
#define WIDTH 4
#define IN_QUADS(...) QUAD(0, __VA_ARGS__)
#endif

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) \
    __builtin_shuffle(a, b, (int32_t __attribute__((vector_size(sizeof(a))))){__VA_ARGS__})
#endif

#define KERNEL_INLINE static inline __attribute__((always_inline))

typedef float vec __attribute__((vector_size(WIDTH * sizeof(float)), may_alias));
typedef float quad __attribute__((vector_size(4 * sizeof(float)), may_alias, aligned(4)));

KERNEL_INLINE quad add_quads(vec v)
{
    union {
        vec whole;
        quad part[WIDTH / 4];
    } u = {v};
#if WIDTH == 16
    return (u.part[0] + u.part[1]) + (u.part[2] + u.part[3]);
#elif WIDTH == 8
    return u.part[0] + u.part[1];
#else
    return u.part[0];
#endif
}

KERNEL_INLINE float quad_sum(quad q)
{
    return (q[0] + q[2]) + (q[1] + q[3]);
}

KERNEL_INLINE vec transposed_sums(vec a, vec b, vec c, vec d)
{
    vec ab = SHUFFLE(a, b, IN_QUADS(0, 4, 1, 5)) + SHUFFLE(a, b, IN_QUADS(2, 6, 3, 7));
    vec cd = SHUFFLE(c, d, IN_QUADS(0, 4, 1, 5)) + SHUFFLE(c, d, IN_QUADS(2, 6, 3, 7));
    return SHUFFLE(ab, cd, IN_QUADS(0, 1, 4, 5)) + SHUFFLE(ab, cd, IN_QUADS(2, 3, 6, 7));
}

#endif
