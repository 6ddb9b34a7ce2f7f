/*
 * Held-out ratings, looked up and sorted onto the grid once. They are kept in the model's folder,
 * as a pack of slices of entries, so that a resumed run still has them.
 */
#ifndef TRAIN_VALIDATION_PACK_H
#define TRAIN_VALIDATION_PACK_H

#include "input/layout.h"
#include "store/store.h"

/* From `ratings`, or if that is NULL, those that the store's holdout leaves out. */
bool validation_write(const store *store, const cofi_input *ratings, reading reading,
                      const job *job, folder *folder, pack_name *name, cofi_error *error);

/* Every place in the result is in the store, or is NOWHERE. */
const entry *validation_read(const pack *validation, size_t slice, const store *store, buffer *room,
                             cofi_error *error);

#endif
