/* How good a model is: over all, by rating, and by how active the user is. */
#ifndef JOBS_REPORT_ASSESSMENT_H
#define JOBS_REPORT_ASSESSMENT_H

#include "jobs/report/survey.h"
#include "model/model.h"
#include "query/error_sums.h"
#include "query/evaluate.h"

typedef enum { ON_TEST, ON_VALIDATION, ON_TRAINING } ground;

/* A model has either errors or lists. */
typedef struct {
    error_sums errors;
    uint64_t lists;
    double ndcg; /* their sum */
} outcomes;

/* The groups are those of the survey. A user who was not in training has no ratings. */
typedef struct {
    ground ground;
    cofi_metrics metrics;
    outcomes by_value[MOST_GROUPS][WAYS], by_activity[MOST_GROUPS][WAYS];
} assessment;

/* In these, `test` may be NULL. The first refuses a budget that the second would. */
bool assessment_fits(const cofi_model *model, const cofi_input *test, const job *job,
                     cofi_error *error);
bool assess(assessment *assessment, const cofi_model *model, const cofi_input *test,
            const survey *survey, const job *job, cofi_error *error);

#endif
