/* The shape of a store's ratings. */
#ifndef JOBS_REPORT_SURVEY_H
#define JOBS_REPORT_SURVEY_H

#include "base/job.h"
#include "jobs/report/histogram.h"
#include "store/store.h"

typedef struct {
    histogram values;
    histogram activity[SIDES]; /* the ratings of each user, and of each item */
    uint8_t *user_groups;      /* by place: the user's group in `activity` */
} survey;

/* What a survey keeps, until `user_groups` is freed. */
size_t survey_memory(const store *store);

bool survey_take(survey *survey, const store *store, const job *job, cofi_error *error);

#endif
