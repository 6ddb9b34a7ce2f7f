/* Entries in a spool. Where no row has a stamp, they are stored without. */
#ifndef STORE_ENTRY_SPOOL_H
#define STORE_ENTRY_SPOOL_H

#include "base/spool.h"
#include "input/entry.h"

static inline size_t entry_bytes(bool stamped)
{
    return stamped ? sizeof(stamped_entry) : sizeof(entry);
}

bool entries_append(spool *spool, size_t bucket, const stamped_entry *entries, size_t count,
                    bool stamped, cofi_error *error);
bool entries_read(spool_cursor *cursor, stamped_entry *entries, size_t count, bool stamped,
                  cofi_error *error);

#endif
