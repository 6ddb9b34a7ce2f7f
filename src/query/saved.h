/* For those who go through a saved model's rows themselves. */
#ifndef QUERY_SAVED_H
#define QUERY_SAVED_H

#include "model/model.h"
#include "query/score.h"

#include <math.h>

/* It has the model's constants and no factors, so it cannot score pairs. */
static inline scorer model_scorer(const cofi_model *model)
{
    scorer scorer = scorer_for(&(factors){model_shape(model)}, &model->settings);
    scorer.factors = NULL;
    return scorer;
}

static inline float scorer_clip(const scorer *scorer, float score)
{
    return fminf(fmaxf(score, scorer->min), scorer->max);
}

#endif
