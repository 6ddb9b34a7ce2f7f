/* Whatever runs a stretch of the tile schedule. */
#ifndef TRAIN_EXECUTOR_H
#define TRAIN_EXECUTOR_H

#include "model/factors.h"
#include "train/schedule.h"

typedef struct executor executor;

struct executor {
    /*
     * Descends over the tiles from `*position` on, for a fraction of a second or to the end of the
     * epoch. Advances `*position`, and adds to `*squared_error` tile by tile.
     */
    bool (*descend)(executor *self, const schedule *schedule, const sgd_step *step,
                    uint64_t *position, double *squared_error, cofi_error *error);
    void (*close)(executor *self);
};

/* On OpenMP threads. Decoded tiles are kept for later epochs, up to `cache_bytes`. */
executor *cpu_executor_open(const factors *factors, const kernels *kernels, int threads,
                            size_t cache_bytes, cofi_error *error);

#endif
