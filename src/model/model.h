/* A model that is open for queries. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

#include "input/parameters.h"
#include "model/factors.h"
#include "model/record.h"

#include <cofi/model.h>

/* Every file is open, so a writer that drops them takes nothing away. */
struct cofi_model {
    cofi_settings settings;
    cofi_info info;
    store *store;
    pack *factors;
    pack *validation; /* optional */
};

static inline factor_shape model_shape(const cofi_model *model)
{
    return (factor_shape){model->store, model->settings.rank, 1};
}

/* Gives each user's row and then each item's, in the store's order. */
bool model_each_row(const cofi_model *model, row_sink *sink, void *context, cofi_error *error);

/* Adds what that needs to `*bytes`. */
bool model_rows_memory(const cofi_model *model, size_t *bytes, cofi_error *error);

#endif
