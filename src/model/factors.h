/* Theta and X, with their biases, as paged blocks on the store's grid. */
#ifndef MODEL_FACTORS_H
#define MODEL_FACTORS_H

#include "base/pager.h"
#include "kernels/kernels.h"
#include "store/store.h"

/* Solvers keep further arrays with the shape of the parameters. */
typedef enum {
    PARAMETERS,

    GRADIENT = 1, /* for gd and cg */
    DIRECTION,
    LAST_GRADIENT,

    SAMPLE = 1, /* for bayes, whose parameters are the running mean */
    PRIOR,      /* each row's prior mean */
    HINTS,      /* each row's part in the prior means of the other side */
    SCRATCH,

    MOST_PLANES
} plane;

typedef unsigned plane_set;
#define PLANE(plane) (1U << (plane))
#define ALL_PLANES (PLANE(MOST_PLANES) - 1)

/* What some work does with a block. A plane that it changes is read as well. */
typedef struct {
    plane_set reads, changes;
    plane_set replaces; /* sets every value, without looking at the old ones */
} plane_use;

static inline plane_set planes_used(plane_use use)
{
    return use.reads | use.changes | use.replaces;
}

static inline size_t planes_counted(plane_use use)
{
    return (size_t)__builtin_popcount(planes_used(use));
}

typedef struct {
    const store *store;
    int rank;
    size_t planes; /* the first so many */
} factor_shape;

/* A live block is its rows and then their terms. Blocks are numbered by plane, then by side. */
typedef struct {
    side side;
    uint32_t block;
    plane plane;
} block_id;

static inline size_t shape_plane_blocks(factor_shape shape)
{
    return (size_t)shape.store->grid.blocks[USERS] + shape.store->grid.blocks[ITEMS];
}

size_t shape_number(factor_shape shape, block_id id);
size_t shape_blocks(factor_shape shape);
block_id shape_block(factor_shape shape, size_t number);
size_t shape_block_bytes(factor_shape shape, block_id id);

/* The room that the pager gives each live block of a side, so that any can reuse another's buffer.
 */
size_t shape_slot_bytes(factor_shape shape, side side);

/*
 * A checkpoint has two parts for each block. The factors of all the blocks lie end to end, and
 * then their terms, so that each side is one array.
 */
typedef enum { BLOCK_FACTORS, BLOCK_TERMS, BLOCK_PARTS } block_part;

static inline size_t saved_part(size_t number, block_part part)
{
    return number * BLOCK_PARTS + part;
}

static inline size_t saved_blocks(const pack *saved)
{
    return saved->count / BLOCK_PARTS;
}

size_t shape_part_bytes(factor_shape shape, block_id id, block_part part);

/* Of a live block, whose terms follow its rows. */
static inline size_t block_bytes(factor_block block)
{
    return block.count * (block.stride * sizeof(float) + sizeof(row_terms));
}

/* The block, as it lies at `memory`. */
factor_block shape_view(factor_shape shape, block_id id, void *memory);

static inline uint32_t stride_for(int rank)
{
    return ((uint32_t)rank + ROW_FLOATS - 1) / ROW_FLOATS * ROW_FLOATS;
}

static inline uint32_t shape_stride(factor_shape shape)
{
    return stride_for(shape.rank);
}

/* The capacity that holds any `users` user blocks and `items` item blocks, of each plane. */
size_t shape_capacity(factor_shape shape, size_t users, size_t items);

/* The capacity that holds any one block of a side, in one plane. */
size_t shape_block_cost(factor_shape shape, side side);

/* The most that a thread holds at once: a block in every plane, or a tile's two in two planes. */
size_t shape_thread_capacity(factor_shape shape);

typedef struct {
    factor_shape shape;
    pager *pager;
    bool is_saved;
    size_t capacity; /* of the pager */
} factors;

/* Zeros to be trained. They are scratch, and never a checkpoint. */
factors *factors_create(factor_shape shape, folder *folder, size_t capacity, cofi_error *error);

/* A checkpoint's, read-only. */
factors *factors_open(factor_shape shape, const pack *saved, size_t capacity, cofi_error *error);

void factors_close(factors *factors);

/* Whether `saved` holds exactly the blocks of this shape, and one more part. */
bool factors_fit(factor_shape shape, const pack *saved, cofi_error *error);

/* Changes to a block are lost unless it was acquired TO_WRITE. */
bool factors_acquire(const factors *factors, block_id id, purpose purpose, factor_block *block,
                     cofi_error *error);
void factors_release(const factors *factors, block_id id);

/* As pager_expect. */
void factors_expect(const factors *factors, block_id id, uint64_t due);

/* The same for one block in each of the planes that are used. Release them even after a failure. */
bool factors_acquire_planes(const factors *factors, block_id id, plane_use use,
                            factor_block blocks[MOST_PLANES], cofi_error *error);
void factors_release_planes(const factors *factors, block_id id,
                            const factor_block blocks[MOST_PLANES]);

/* This also discards the planes that will be replaced. */
void factors_expect_planes(const factors *factors, block_id id, plane_use use, uint64_t due);

/* Plans for that many threads to use the first `count` blocks once each, in order. */
void factors_plan_scan(const factors *factors, size_t count, int threads);

/* The pager's traffic so far, with the bytes of tiles that have been read from the store. */
traffic factors_traffic(const factors *factors);

#endif
