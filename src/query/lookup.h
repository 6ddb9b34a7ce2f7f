/* Finds users by id, and items by id or by title. */
#ifndef QUERY_LOOKUP_H
#define QUERY_LOOKUP_H

#include "store/id_table.h"

/* Adds to `*bytes` what these need, beside LOOKUP_NAME_BYTES for each name. */
bool lookup_memory(const store *store, size_t *bytes, cofi_error *error);
enum { LOOKUP_NAME_BYTES = 256 };

/* Sets the place of each name, to NOWHERE if it is unknown. An ambiguous title fails. */
bool lookup_places(const store *store, side side, const dictionary *names, place *places,
                   cofi_error *error);

#endif
