/* Generated ratings, shaped like MovieLens. */
#ifndef COFI_SYNTH_H
#define COFI_SYNTH_H

#include <cofi/common.h>

typedef struct {
    uint64_t users, items;
    uint64_t ratings; /* from max(users, items) to users * items */
    int64_t seed;
    cofi_runtime runtime;
} cofi_synth_options;

/*
 * Writes exactly that many ratings as CSV to `path`, or to standard output for "-". Every user
 * and item appears, and no pair appears twice. The same sizes and seed give the same file.
 */
COFI_API cofi_status cofi_synth(const cofi_synth_options *options, const char *path,
                                cofi_error *error);

#endif
