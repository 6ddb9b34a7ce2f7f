/* The digests of all the inputs that have gone into a store, so that none goes in twice. */
#ifndef STORE_LEDGER_H
#define STORE_LEDGER_H

#include "input/dictionary.h"
#include "store/store.h"

/* All zeros is an empty one. */
typedef struct {
    dictionary digests;
} ledger;

/* What it holds with the digests of `base`, which may be NULL, and `more`. */
size_t ledger_memory(const store *base, size_t more);

bool ledger_read(ledger *ledger, const store *store, cofi_error *error);

bool ledger_add(ledger *ledger, XXH128_hash_t digest, bool *is_new, cofi_error *error);

bool ledger_is_last(const ledger *ledger, XXH128_hash_t digest);

bool ledger_write(const ledger *ledger, folder *folder, pack_name *name, cofi_error *error);

void ledger_free(ledger *ledger);

#endif
