/* The settings that a search may vary, as points around the defaults. */
#ifndef JOBS_TUNE_SEARCH_SPACE_H
#define JOBS_TUNE_SEARCH_SPACE_H

#include <cofi/settings.h>

/* The step is the learning rate, or for ials the confidence. */
enum { RANK_AXIS, LAMBDA_AXIS, PER_RATING_AXIS, STEP_AXIS, AXES };

/* From -1 to 1 along each axis is the usual range, and 0 is the default. */
typedef struct {
    double at[AXES];
} search_point;

/* Point `number` of a sequence that fills the cube about `centre` evenly. */
search_point search_near(search_point centre, double radius, int number);

/* Varies what `given` leaves open. `usual` are the settings that `given` came to in a run. */
cofi_settings search_settings(cofi_settings given, const cofi_settings *usual, search_point point);

#endif
