/* What this process may use, as the system and its control groups see it. */
#ifndef BASE_MACHINE_H
#define BASE_MACHINE_H

#include <stddef.h>

int machine_threads(void);
size_t machine_memory(void);

/* On a clock that only moves forward. */
double machine_seconds(void);

#endif
