/* The sweep where the other side, and the tiles of any one block of rows, stay in memory. */
#ifndef SWEEP_RESIDENT_H
#define SWEEP_RESIDENT_H

#include "sweep/sweep_request.h"

bool sweep_resident(const sweep_request *request, double *sum, cofi_error *error);

#endif
