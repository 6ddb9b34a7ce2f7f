/* What the host hands to the GPU's kernels. Every pointer here is to the card's memory. */
#ifndef TRAIN_CUDA_LAUNCH_H
#define TRAIN_CUDA_LAUNCH_H

#include "kernels/pass.h"

#include <cuda_runtime_api.h>

/* A group of threads takes this many consecutive ratings of a tile at a time. */
enum { CHUNK_RATINGS = 32 };

/* At most one chunk in this many is under way at once: those cannot see each other's steps. */
enum { CHUNKS_PER_GROUP = 32 };

typedef struct __attribute__((aligned(8))) {
    uint16_t user, item;
    float rating;
} card_rating;

typedef struct {
    float *rows;
    row_terms *terms;
} card_block;

typedef struct {
    const card_rating *ratings; /* by user */
    uint32_t count;
    uint32_t first_chunk; /* counting through the launch */
    card_block users, items, other_users, other_items;
} card_tile;

typedef struct {
    pass what;
    const card_tile *tiles;
    uint32_t tile_count, chunks;
    uint32_t shuffle_first, shuffle_stride; /* the order of the chunks */
    uint32_t stride;                        /* of a factor row */
    double *sums;
} card_launch;

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t card_run(const card_launch *launch, cudaStream_t stream);

/* Fails if the kernels were not built for this card. */
cudaError_t card_probe(void);

#ifdef __cplusplus
}
#endif

#endif
