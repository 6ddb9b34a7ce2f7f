#ifndef TRAIN_CUDA_CARD_H
#define TRAIN_CUDA_CARD_H

#include "base/error.h"
#include "train/cuda/launch.h"

/* Turns the result of a CUDA call into ours. */
static inline bool card_ok(cudaError_t result, cofi_error *error)
{
    return result == cudaSuccess ||
           fail(error, result == cudaErrorMemoryAllocation ? COFI_NO_MEMORY : COFI_SYSTEM,
                "the GPU failed: %s", cudaGetErrorString(result));
}

#endif
