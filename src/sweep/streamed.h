/*
 * The sweep where the other side does not fit. As many rows as memory allows stay open, each with
 * its state, while the other side streams past them a block at a time, once for each round.
 */
#ifndef SWEEP_STREAMED_H
#define SWEEP_STREAMED_H

#include "sweep/sweep_request.h"

/* How often it would read the other side. */
uint64_t streamed_passes(const sweep_request *request);

bool sweep_streamed(const sweep_request *request, double *sum, cofi_error *error);

#endif
