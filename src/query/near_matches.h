/* Refuses a name that does not pick out one user or item, and suggests titles that are near it. */
#ifndef QUERY_NEAR_MATCHES_H
#define QUERY_NEAR_MATCHES_H

#include "store/store.h"

/* These always fail: with COFI_BAD_INPUT, unless the titles cannot be read. */
bool refuse_unknown(const store *store, side side, cofi_text name, cofi_error *error);
bool refuse_ambiguous(const store *store, cofi_text title, cofi_error *error);

#endif
