/*
 * The sweep where the other side does not fit, and rows have few ratings. One pass over the other
 * side copies just the rows that a batch of blocks has rated, and the batch is then swept as if the
 * other side were resident.
 */
#ifndef SWEEP_GATHERED_H
#define SWEEP_GATHERED_H

#include "sweep/sweep_request.h"

/* At most how often it would read the other side, or NEVER if some block's copies may not fit. */
uint64_t gathered_passes(const sweep_request *request);

bool sweep_gathered(const sweep_request *request, double *sum, cofi_error *error);

#endif
