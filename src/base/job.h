/*
 * One call's threads, memory budget and callbacks.
 *
 * The budget is kept by planning, not by counting: each phase states what it needs, and sizes
 * whatever can stretch (buffers, caches, mapped blocks) to what is left.
 */
#ifndef BASE_JOB_H
#define BASE_JOB_H

#include "base/error.h"

typedef struct job {
    cofi_runtime runtime; /* with the defaults filled in */
    size_t held;          /* by the process itself, and by whatever outlives a phase */
} job;

/* What a phase may use. */
typedef struct {
    int threads;
    size_t spare; /* bytes beyond those that it asked for */
} allowance;

/* `runtime` may be NULL. */
bool job_begin(job *job, const cofi_runtime *runtime, cofi_error *error);

/* Grants as many threads as fit, or refuses and names the least budget that fits one. */
bool job_plan(const job *job, size_t shared, size_t per_thread, allowance *granted,
              cofi_error *error);

/* Fails with COFI_CANCELLED when the caller wants to stop. */
bool job_progress(const job *job, cofi_progress progress, cofi_error *error);

PRINTF_LIKE(2) void job_notice(const job *job, const char *format, ...);

#endif
