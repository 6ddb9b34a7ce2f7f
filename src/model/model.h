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

typedef bool block_sink(void *context, block_id id, factor_block block, cofi_error *error);

/* These give the users and then the items, in the store's order. */
bool model_each_block(const cofi_model *model, block_sink *sink, void *context, cofi_error *error);
bool model_each_row(const cofi_model *model, row_sink *sink, void *context, cofi_error *error);

/* Adds what they need to `*bytes`. */
bool model_rows_memory(const cofi_model *model, size_t *bytes, cofi_error *error);

#endif
