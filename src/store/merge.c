#include "store/merge.h"

/* Where new ratings fall is known only once they have been sorted onto the grid. */
bool store_merge(folder *folder, const cofi_input *ratings, store_base base, const job *job,
                 store_record *record, uint64_t *added, cofi_error *error)
{
    if (!convert_onto(folder, ratings, base, job, record, added, error))
        return false;
    if (record->history.appended == 0 || store_has_same_ratings(record, &base.store->record))
        return true;
    store *merged = store_open(folder_file(folder), record, error);
    if (!merged)
        return false;
    struct job rebuilding = *job;
    rebuilding.held += store_memory(merged);
    bool ok = merged->most_ratings <= HEAVY_TILE_RATINGS ||
              convert_onto(folder, &(cofi_input){0}, (store_base){merged, .must_rebuild = true},
                           &rebuilding, record, &(uint64_t){0}, error);
    store_close(merged);
    return ok;
}
