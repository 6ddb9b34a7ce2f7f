/* Compiled once for each instruction set, with KERNELS set to the name of its table. */
#include "kernels/passes.h"

static float dot(const float *a, const float *b, size_t stride)
{
    vec sum = {0};
    for (size_t i = 0; i < stride / WIDTH; i++)
        sum += ((const vec *)a)[i] * ((const vec *)b)[i];
    return sum_of(sum);
}

const kernels KERNELS = {.pass = run_pass, .dot = dot};
