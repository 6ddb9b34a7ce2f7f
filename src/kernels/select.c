#include "kernels/kernels.h"

extern const kernels kernels_baseline, kernels_avx2, kernels_avx512;

const kernels *kernels_get(cofi_kernel variant)
{
#ifdef COFI_X86_KERNELS
    bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (variant == COFI_KERNEL_AVX2 && has_avx2)
        return &kernels_avx2;
    if (variant == COFI_KERNEL_AVX512 && has_avx2 && __builtin_cpu_supports("avx512f") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw"))
        return &kernels_avx512;
#endif
    return variant == COFI_KERNEL_BASELINE ? &kernels_baseline : NULL;
}

cofi_kernel kernels_best(void)
{
    cofi_kernel variant = COFI_KERNEL_AVX512;
    while (!kernels_get(variant))
        variant--;
    return variant;
}

const kernels *kernels_for(cofi_kernel variant)
{
    return kernels_get(kernels_get(variant) ? variant : kernels_best());
}
