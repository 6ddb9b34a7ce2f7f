/*
 * The made-up users and items behind cofi_synth. Everything about them is a function of the seed
 * and their number, so no table grows with them.
 */
#ifndef JOBS_SYNTH_POPULATION_H
#define JOBS_SYNTH_POPULATION_H

#include <stdint.h>

enum { POPULARITY_KNOTS = 4096, TASTES = 16 };

typedef struct {
    uint64_t user_key, item_key;
    float rank_at[POPULARITY_KNOTS + 1]; /* the inverse distribution of popularity, in [0, 1] */
} population;

void population_make(population *people, int64_t seed, uint64_t items);

/* In proportion to how many ratings the user gives. */
double population_activity(const population *people, uint64_t user);

/* The popularity rank, as a fraction, that `share` of all ratings fall below. */
double population_rank(const population *people, double share);

typedef struct {
    uint64_t key;
    float bias;
    int16_t taste[TASTES];
} rater;

rater population_rater(const population *people, uint64_t user);

/* From 1 to 10. `popularity` runs from 1, for the most rated item, down to 0. */
int population_half_stars(const population *people, const rater *user, uint64_t item,
                          float popularity);

#endif
