/* Whatever runs a stretch of the tile schedule: OpenMP threads, a GPU, or a team of processes. */
#ifndef TRAIN_EXECUTOR_H
#define TRAIN_EXECUTOR_H

#include "model/factors.h"
#include "train/schedule.h"

typedef struct executor executor;

struct executor {
    /* Runs the pass over one or more whole rows from `*row` on. Advances it, and adds to `sums`. */
    bool (*run)(executor *self, const pass *pass, const schedule *schedule, uint32_t *row,
                pass_sums *sums, cofi_error *error);

    /* Brings the pager's factors up to date, and drops its copies of the planes in `changing`. */
    bool (*settle)(executor *self, plane_set changing, cofi_error *error);

    void (*close)(executor *self);
};

/* The plane that a pass uses beside the parameters, unless it is a descent. */
static inline plane pass_other_plane(const pass *pass)
{
    return pass->kind == PASS_LINE ? DIRECTION : GRADIENT;
}

static inline plane_use pass_planes(const pass *pass)
{
    if (is_descent(pass->kind))
        return (plane_use){.changes = PLANE(PARAMETERS)};
    return pass->kind == PASS_LINE ? (plane_use){PLANE(PARAMETERS) | PLANE(DIRECTION)}
                                   : (plane_use){PLANE(PARAMETERS), PLANE(GRADIENT)};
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
