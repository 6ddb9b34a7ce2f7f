/* A factor row, spread over the registers of a group of threads. */
#ifndef TRAIN_CUDA_ROWS_CUH
#define TRAIN_CUDA_ROWS_CUH

#include "train/cuda/launch.h"

#define KERNEL_INLINE static __device__ __forceinline__

/* Loads go past the L1 cache, which would hide the steps of other multiprocessors. */
KERNEL_INLINE row_terms load_terms(card_block block, uint32_t row)
{
    float4 terms = __ldcg(reinterpret_cast<const float4 *>(block.terms + row));
    return {terms.x, terms.y, terms.z, terms.w};
}

/* atomicAdd would send each old value back, over the busy link between the halves of L2. */
KERNEL_INLINE void add_atomically(float *to, float change)
{
    asm volatile("red.global.add.f32 [%0], %1;"
                 :
                 : "l"(__cvta_generic_to_global(to)), "f"(change)
                 : "memory");
}

KERNEL_INLINE void add_atomically(float4 *to, float4 change)
{
#if __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12010
    asm volatile("red.global.add.v4.f32 [%0], {%1, %2, %3, %4};"
                 :
                 : "l"(__cvta_generic_to_global(to)), "f"(change.x), "f"(change.y), "f"(change.z),
                   "f"(change.w)
                 : "memory");
#else
    add_atomically(&to->x, change.x);
    add_atomically(&to->y, change.y);
    add_atomically(&to->z, change.z);
    add_atomically(&to->w, change.w);
#endif
}

/* Each of THREADS threads holds QUADS groups of four floats. Those past the row's end are zeros. */
template <int THREADS, int QUADS> struct spread_row {
    float4 quads[QUADS];

    static __device__ uint32_t index(int quad)
    {
        return quad * THREADS + threadIdx.x % THREADS;
    }

    static __device__ spread_row load(card_block block, uint32_t row, uint32_t stride)
    {
        const float4 *from = reinterpret_cast<const float4 *>(block.rows + row * stride);
        spread_row loaded = {};
        for (int i = 0; i < QUADS; i++)
            if (4 * index(i) < stride)
                loaded.quads[i] = __ldcg(from + index(i));
        return loaded;
    }

    __device__ void add_to(card_block block, uint32_t row, uint32_t stride, float bias) const
    {
        float4 *to = reinterpret_cast<float4 *>(block.rows + row * stride);
        for (int i = 0; i < QUADS; i++)
            if (4 * index(i) < stride)
                add_atomically(to + index(i), quads[i]);
        if (index(0) == 0)
            add_atomically(&block.terms[row].bias, bias);
    }

    /* a * this + b * other */
    __device__ spread_row mix(float a, float b, const spread_row &other) const
    {
        spread_row mixed;
        for (int i = 0; i < QUADS; i++) {
            float4 p = quads[i], q = other.quads[i];
            mixed.quads[i] = {a * p.x + b * q.x, a * p.y + b * q.y, a * p.z + b * q.z,
                              a * p.w + b * q.w};
        }
        return mixed;
    }

    /* Every thread of the group gets the sum. */
    __device__ float dot(const spread_row &other) const
    {
        uint32_t group = 0xFFFFFFFFU >> (32 - THREADS) << threadIdx.x % 32 / THREADS * THREADS;
        float sum = 0;
        for (int i = 0; i < QUADS; i++) {
            float4 p = quads[i], q = other.quads[i];
            sum += p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w;
        }
        for (int distance = THREADS / 2; distance > 0; distance /= 2)
            sum += __shfl_xor_sync(group, sum, distance);
        return sum;
    }
};

#endif
