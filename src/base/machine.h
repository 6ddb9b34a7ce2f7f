/* What this process may use, as the system and its control groups see it. */
#ifndef BASE_MACHINE_H
#define BASE_MACHINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

int machine_threads(void);

/* The budget of a job that is given none. */
size_t machine_default_budget(void);

/*
 * Whether the page cache has room for a file of this size, beside what is in use now.
 * COFI_DIRECT_IO=1 in the environment makes the answer no.
 */
bool machine_can_cache(uint64_t bytes);

/* On a clock that only moves forward. */
double machine_seconds(void);

/* Gives up the core between polls, for longer the longer the caller has been idle. */
void machine_idle(double since);

#endif
