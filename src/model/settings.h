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

/* Replaces each NAN, and COFI_KERNEL_BEST. */
void settings_fill_defaults(cofi_settings *settings, const cofi_store_info *ratings);

/* The constant term of a prediction. */
static inline float settings_mean(const cofi_settings *settings, const cofi_store_info *ratings)
{
    return settings->model == COFI_MODEL_BIASED ? (float)ratings->mean : 0;
}

#endif
