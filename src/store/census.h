/*
 * Merges one side's ids from every batch and lane of the reader, and gives each a place.
 *
 * Ids are ranked by how many ratings they have and dealt out over the blocks in turn. Tiles then
 * weigh the same, and a block's popular rows sit together in cache. Ids are partitioned by hash,
 * so only a small share of them is in memory at a time.
 */
#ifndef STORE_CENSUS_H
#define STORE_CENSUS_H

#include "input/reader.h"
#include "store/id_writer.h"

typedef struct census census;

/* What a census holds at least. */
size_t census_memory(void);

census *census_create(folder *folder, side side, size_t spare, cofi_error *error);
void census_close(census *census);

/* First, after each batch. */
bool census_add_batch(census *census, const reader *reader, cofi_error *error);

/* Then. `job` has this side's share of the budget for merging, and may be cancelled. */
bool census_count(census *census, const job *job, uint64_t *ids, cofi_error *error);

/* Then. This adds every id to `table`. */
bool census_place(census *census, uint32_t blocks, id_writer *table, cofi_error *error);

/* Last, for each batch: fills `places` with the place of each of the reader's numbers. */
bool census_places(const census *census, size_t batch, buffer *places, cofi_error *error);

#endif
