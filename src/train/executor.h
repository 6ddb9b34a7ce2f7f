/* Whatever runs a stretch of the tile schedule: OpenMP threads, a GPU, or a team of processes. */
#ifndef TRAIN_EXECUTOR_H
#define TRAIN_EXECUTOR_H

#include "model/factors.h"
#include "train/schedule.h"

typedef struct executor executor;

struct executor {
    /*
     * Runs the pass over the tiles from `*position` on, for a fraction of a second or to the end
     * of the schedule. Advances `*position`, and adds to `sums`.
     */
    bool (*run)(executor *self, const pass *pass, const schedule *schedule, uint64_t *position,
                pass_sums *sums, cofi_error *error);

    /* Brings the mapped factors up to date, and drops its copies of the planes in `changing`. */
    bool (*settle)(executor *self, plane_set changing, cofi_error *error);

    void (*close)(executor *self);
};

enum { PASS_BLOCKS = 2 * SIDES };

/* Lists the tile's two blocks of parameters, and then the pass's other two if it has any. */
static inline size_t pass_blocks(const pass *pass, grid grid, size_t tile,
                                 block_id ids[PASS_BLOCKS])
{
    for (side side = USERS; side <= ITEMS; side++) {
        uint32_t block = grid_block(grid, tile, side);
        ids[side] = (block_id){side, block, PARAMETERS};
        ids[SIDES + side] = (block_id){side, block, pass->kind == PASS_LINE ? DIRECTION : GRADIENT};
    }
    return is_descent(pass->kind) ? SIDES : PASS_BLOCKS;
}

static inline void pass_sums_add(pass_sums *total, const pass_sums *more)
{
    for (int i = 0; i < PASS_SUMS; i++)
        total->of[i] += more->of[i];
}

/* Each may use `spare` bytes of the host's memory, beside a tile reader for each thread. */
executor *cpu_executor_open(const factors *factors, const kernels *kernels, int threads,
                            size_t spare, cofi_error *error);
executor *cuda_executor_open(const factors *factors, size_t card_bytes, int threads, size_t spare,
                             cofi_error *error);

/* Fails with COFI_UNSUPPORTED, and the reason, unless this build and this machine can use a GPU. */
bool cuda_check(cofi_error *error);

/* What the CUDA executor needs on the host, the driver's share included. */
size_t cuda_host_memory(const store *store);

#endif
