/* Using a trained model. */
#ifndef COFI_MODEL_H
#define COFI_MODEL_H

#include <cofi/inspect.h>

/* Read-only, and safe to query from several threads. It outlives a replacement of its folder. */
typedef struct cofi_model cofi_model;

/* Opens the model in `path`, or an unfinished one's last checkpoint. `runtime` is not kept. */
COFI_API cofi_status cofi_model_open(const char *path, const cofi_runtime *runtime,
                                     cofi_model **model, cofi_error *error);

COFI_API void cofi_model_close(cofi_model *model); /* accepts NULL */

COFI_API cofi_info cofi_model_describe(const cofi_model *model);

/* The ids and the ratings that the model was trained on. They last as long as the model. */
COFI_API const cofi_store *cofi_model_store(const cofi_model *model);

typedef struct {
    cofi_text user, item; /* valid until the callback returns */
    float rating;
    bool unseen; /* the user or the item was not in training, so only what is known counts */
} cofi_prediction;

/* Returning false stops the call with COFI_CANCELLED. */
typedef bool cofi_prediction_sink(void *context, const cofi_prediction *predictions, size_t count);

/* Predicts each row of `pairs`, which needs no rating column, and hands them over in order. */
COFI_API cofi_status cofi_predict(const cofi_model *model, const cofi_input *pairs,
                                  const cofi_runtime *runtime, cofi_prediction_sink *sink,
                                  void *context, cofi_error *error);

#endif
