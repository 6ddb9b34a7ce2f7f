/*
 * Merges one side's ids from every batch and lane of the reader, and gives each a place.
 *
 * Ids are ranked by how many ratings they have and dealt out over the blocks in turn. Tiles then
 * weigh the same, and a block's popular rows sit together in cache. Ids are partitioned by hash,
 * so only a small share of them is in memory at a time.
 */
#ifndef STORE_CENSUS_H
#define STORE_CENSUS_H

#include "input/id_list.h"
#include "input/reader.h"
#include "store/id_writer.h"

typedef struct census census;

/* What a census holds at least. */
size_t census_memory(void);

census *census_create(folder *folder, side side, size_t spare, cofi_error *error);
void census_close(census *census);

/*
 * First, if there is a base: each of its blocks becomes a batch, whose numbers are its rows. These
 * are the first batches.
 */
bool census_add_store(census *census, const store *base, cofi_error *error);

/* Then, at any time before counting. */
bool census_add_batch(census *census, const reader *reader, cofi_error *error);
void census_skip_batch(census *census, size_t batch);
id_sink census_erase;

size_t census_batches(const census *census);

typedef struct {
    uint64_t ids;                    /* that are not erased */
    uint64_t erased, erased_ratings; /* that were in some batch */
    uint64_t not_found;              /* to be erased, and in no batch */
} census_totals;

/* Then. It refuses a budget in which both sides could not merge their ids at once. */
bool census_count(census *census, const job *job, census_totals *totals, cofi_error *error);

/*
 * Then. This adds every id to `table`. With `appends`, the base's ids stay where they are, and the
 * dealing carries on with the others. An erased id's place is NOWHERE.
 */
bool census_place(census *census, uint32_t blocks, bool appends, id_writer *table,
                  cofi_error *error);

/* Last, for each batch: fills `places` with the place of each of its numbers. */
bool census_places(const census *census, size_t batch, buffer *places, cofi_error *error);

#endif
