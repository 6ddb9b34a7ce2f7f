/* Copies a model's rows, by id, onto another store's grid. */
#ifndef MODEL_IMPORT_H
#define MODEL_IMPORT_H

#include "model/factors.h"
#include "model/model.h"

/* The least `memory` that import_rows can keep to. */
size_t import_memory(const cofi_model *from);

/* Sets the factors and the bias of each row of `to`: zeros where `from` lacks its id. */
bool import_rows(const cofi_model *from, const factors *to, size_t memory, cofi_error *error);

#endif
