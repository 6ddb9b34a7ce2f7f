/* The input as lines of CSV, kept until each has its side. */
#ifndef JOBS_SPLIT_TRANSCRIPT_H
#define JOBS_SPLIT_TRANSCRIPT_H

#include "base/job.h"
#include "input/inputs.h"
#include "jobs/split/verdicts.h"

#include <cofi/output.h>

enum { TRAIN, TEST, SETS };

typedef struct transcript transcript;

size_t transcript_memory(void);

transcript *transcript_create(folder *scratch, cofi_error *error);
void transcript_close(transcript *transcript);

/* Before the rows of each file. The first gives the header, and the others must fit under it. */
bool transcript_take_columns(transcript *transcript, const inputs *file, cofi_error *error);

/* `rest` is what follows the ids on the line. */
bool transcript_add(transcript *transcript, const cofi_text id[SIDES], cofi_text rest,
                    cofi_error *error);

/* Once. Writes the header to both outputs and each line to one, and counts those in `rows`. */
bool transcript_deal(transcript *transcript, verdicts *verdicts, const job *job,
                     cofi_output *outputs[SETS], uint64_t rows[SETS], cofi_error *error);

#endif
