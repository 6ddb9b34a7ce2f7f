/* The numbers of the test rows: taken in any order, and given back in that of the input. */
#ifndef JOBS_SPLIT_VERDICTS_H
#define JOBS_SPLIT_VERDICTS_H

#include "base/spool.h"

typedef struct verdicts verdicts;

size_t verdicts_memory(uint64_t rows);

verdicts *verdicts_create(folder *scratch, uint64_t rows, cofi_error *error);
void verdicts_close(verdicts *verdicts);

/* From any thread. */
bool verdicts_add(verdicts *verdicts, const uint64_t *tested, size_t count, cofi_error *error);

/* Then, for each row in turn. */
bool verdicts_next(verdicts *verdicts, bool *tested, cofi_error *error);

#endif
