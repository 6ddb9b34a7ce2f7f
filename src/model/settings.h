#ifndef MODEL_SETTINGS_H
#define MODEL_SETTINGS_H

#include "base/error.h"
#include "base/fields.h"

#include <cofi/settings.h>
#include <cofi/store.h>

extern const field settings_fields[];

/* Refuses values out of range, and those that the model would ignore. */
bool settings_check(const cofi_settings *settings, cofi_error *error);

/* The size of what a model has to learn, in the ratings' units. Never 0. */
double settings_scale(const cofi_settings *settings, const cofi_store_info *ratings);

/* Replaces the penalties that are NAN. Giving only one of the first two sets the other to 0. */
void settings_default_penalties(cofi_settings *settings, double lambda, double lambda_per_rating,
                                double lambda_bias);

/* Replaces each NAN, 0 epochs and COFI_KERNEL_BEST. */
void settings_fill_defaults(cofi_settings *settings, const cofi_store_info *ratings);

/* The constant term of a prediction. */
static inline float settings_mean(const cofi_settings *settings, const cofi_store_info *ratings)
{
    return settings->model == COFI_MODEL_BIASED ? (float)ratings->mean : 0;
}

#endif
