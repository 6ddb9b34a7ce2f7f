/* Rows that shrink towards zero would otherwise end among the denormals, which are slow. */
#ifndef KERNELS_DENORMALS_H
#define KERNELS_DENORMALS_H

#include <stdint.h>

#if defined __x86_64__
enum { FLUSH_BITS = 0x8040 }; /* flush-to-zero and denormals-are-zero */

static inline uint64_t float_mode(void)
{
    return __builtin_ia32_stmxcsr();
}

static inline void set_float_mode(uint64_t mode)
{
    __builtin_ia32_ldmxcsr((unsigned)mode);
}
#elif defined __aarch64__
enum { FLUSH_BITS = 1 << 24 };

static inline uint64_t float_mode(void)
{
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static inline void set_float_mode(uint64_t mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}
#else
enum { FLUSH_BITS = 0 };

static inline uint64_t float_mode(void)
{
    return 0;
}

static inline void set_float_mode(uint64_t mode)
{
    (void)mode;
}
#endif

/* Returns the caller's mode, for set_float_mode to restore. */
static inline uint64_t flush_denormals(void)
{
    uint64_t mode = float_mode();
    set_float_mode(mode | FLUSH_BITS);
    return mode;
}

#endif
