/* The options that a store's first ratings were read with, which later ones are read with too. */
#ifndef STORE_READING_RECORD_H
#define STORE_READING_RECORD_H

#include "base/fields.h"
#include "base/job.h"

#include <cofi/store.h>

enum { OPTION_BYTES = 256 };

/* An option that was not given is empty. */
typedef struct {
    bool has_any;
    char user_column[OPTION_BYTES], item_column[OPTION_BYTES];
    char rating_column[OPTION_BYTES], time_column[OPTION_BYTES];
    char missing[OPTION_BYTES], time_format[OPTION_BYTES];
    bool transpose;
    cofi_duplicates duplicates;
} reading_record;

extern const field reading_record_fields[];

bool reading_record_of(const cofi_input *input, reading_record *record, cofi_error *error);

/* Fills in the options that `input` lacks, with a notice. It then points into `record`. */
void reading_record_apply(const reading_record *record, cofi_input *input, const job *job);

#endif
