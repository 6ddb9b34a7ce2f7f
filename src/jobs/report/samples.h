/* A light, a typical and a heavy user, with what each liked and what the model recommends. */
#ifndef JOBS_REPORT_SAMPLES_H
#define JOBS_REPORT_SAMPLES_H

#include "jobs/report/survey.h"
#include "model/model.h"

enum { MOST_SAMPLES = 3, SAMPLE_ITEMS = 8 };

/* A user or an item. */
typedef struct {
    place place;
    float value; /* the user's rating of it */
    size_t size;
    char name[COFI_MAX_ID_BYTES]; /* its title, cut to fit, or else its id */
} mention;

typedef struct {
    size_t count;
    mention items[SAMPLE_ITEMS];
} item_list;

typedef struct {
    mention user;
    uint64_t ratings;
    item_list liked, recommended;
} user_sample;

/* All zeros is an empty one. */
typedef struct {
    size_t count;
    user_sample users[MOST_SAMPLES];
} samples;

void samples_choose(samples *samples, const store *store, const survey *survey);

/* Then. */
bool samples_fill(samples *samples, const cofi_model *model, const job *job, cofi_error *error);

static inline cofi_text name_of(const mention *mention)
{
    return (cofi_text){mention->name, mention->size};
}

#endif
