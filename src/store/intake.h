/* Reads the inputs of a conversion: their rows go to a spool, and their ids to the censuses. */
#ifndef STORE_INTAKE_H
#define STORE_INTAKE_H

#include "store/census.h"
#include "store/ledger.h"
#include "store/row_spool.h"
#include "store/value_survey.h"

/* The caller sets the first three members, and the rest are zeros. */
typedef struct intake {
    const cofi_input *input;
    census *const *census; /* of each side */
    const store *base;     /* optional: what the rows will join, whose inputs are skipped */

    ledger ledger;
    row_counts counts; /* of the inputs that are not skipped */
    value_survey values;
    bool replays; /* every input is known, and none is the one that was merged last */

    row_spool rows;
    buffer batches;
} intake;

bool intake_read(intake *intake, folder *folder, const job *job, cofi_error *error);

/* Once the censuses have given places: passes the rows to the tiler, and gives up their spool. */
bool intake_sort(intake *intake, tiler *tiler, const job *job, int threads, cofi_error *error);

void intake_free(intake *intake);

#endif
