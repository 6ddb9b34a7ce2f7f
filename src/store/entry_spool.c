#include "store/entry_spool.h"

#include "base/arithmetic.h"
#include "input/stamp.h"

enum { SLICE_ENTRIES = 512 };

bool entries_append(spool *spool, size_t bucket, const stamped_entry *entries, size_t count,
                    bool stamped, cofi_error *error)
{
    if (stamped)
        return spool_append(spool, bucket, entries, count * sizeof *entries, error);
    entry slice[SLICE_ENTRIES];
    for (size_t size; count > 0; count -= size, entries += size) {
        size = smaller(count, SLICE_ENTRIES);
        for (size_t i = 0; i < size; i++)
            slice[i] = entries[i].entry;
        if (!spool_append(spool, bucket, slice, size * sizeof *slice, error))
            return false;
    }
    return true;
}

bool entries_read(spool_cursor *cursor, stamped_entry *entries, size_t count, bool stamped,
                  cofi_error *error)
{
    if (stamped)
        return spool_read(cursor, entries, count * sizeof *entries, error);
    entry slice[SLICE_ENTRIES];
    for (size_t size; count > 0; count -= size, entries += size) {
        size = smaller(count, SLICE_ENTRIES);
        if (!spool_read(cursor, slice, size * sizeof *slice, error))
            return false;
        for (size_t i = 0; i < size; i++)
            entries[i] = (stamped_entry){slice[i], NO_STAMP};
    }
    return true;
}
