/* How much of the schedule a pass takes at a time, for the memory that it has. */
#ifndef TRAIN_CPU_STRIPE_SIZE_H
#define TRAIN_CPU_STRIPE_SIZE_H

#include "model/factors.h"

typedef struct {
    size_t max_rows;      /* that fit in memory */
    uint32_t max_columns; /* that may be under way at once; all of them if X stays in memory */
} stripe_size;

/* For a process that has so many user blocks, and a pass over so many planes. */
stripe_size stripe_size_for(factor_shape shape, size_t user_blocks, size_t planes, size_t capacity,
                            int threads);

#endif
