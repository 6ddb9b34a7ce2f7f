/* How long and how gently an update trains. */
#ifndef JOBS_UPDATE_UPDATE_PLAN_H
#define JOBS_UPDATE_UPDATE_PLAN_H

#include "model/record.h"

/*
 * Gives `run`, which has its store, the settings of `parent` and a schedule that suits how much has
 * changed. `added` counts the new rows, and an `epochs` of 0 leaves their number to the plan.
 */
void update_plan(run_record *run, const run_record *parent, uint64_t added, int epochs);

/* Records `parent` as where `run` comes from. */
void update_descend(run_record *run, const run_record *parent);

#endif
