/* A store: for each side, a table of ids and the tiles whose rows are that side. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "base/pack.h"
#include "store/holdout.h"
#include "store/reading_record.h"

#include <cofi/store.h>

/* Where its ratings came from. */
typedef struct {
    pack_name ledger;  /* optional, and the rest with it */
    uint64_t appended; /* ratings that have joined since the rows were last dealt out */
} store_history;

/* What a manifest says of it. */
typedef struct {
    cofi_store_info info;
    pack_name ids[SIDES];
    pack_name tiles[SIDES]; /* by user is the CSR, and by item the CSC */
    pack_name titles;       /* optional: for each item block, an id list of titles */
    store_history history;
    reading_record reading; /* optional */
} store_record;

extern const field store_record_fields[];

/* `record->info`, with the sizes of the files. */
cofi_store_info store_describe(const store_record *record);

/* Whether the two hold the same ids and ratings in the same places; and all else too. */
bool store_has_same_ratings(const store_record *a, const store_record *b);
bool store_is_same(const store_record *a, const store_record *b);

/* Read-only: any number of threads may share it. */
typedef struct cofi_store {
    store_record record;
    grid grid;
    pack *ids[SIDES], *tiles[SIDES];
    pack *titles, *ledger;     /* optional */
    uint32_t most_rows[SIDES]; /* in a block */
    uint32_t most_ratings;     /* in a tile */
    holdout holdout;           /* its owner may set this before it is shared */
} store;

store *store_open(const file *folder, const store_record *record, cofi_error *error);

/* Opens the store folder `path`. */
store *store_open_path(const char *path, cofi_error *error);

void store_close(store *store);

/* What an open store holds in memory. */
size_t store_memory(const store *store);

/* Whether its blocks have the sizes that dealing gives, so that dealing can carry on. */
bool store_is_dealt(const store *store);

/* Links or copies the files into `to`, and describes them there. */
bool store_share(const store *store, folder *to, store_record *shared, cofi_error *error);

static inline uint64_t store_members(const store *store, side side)
{
    return side == USERS ? store->record.info.users : store->record.info.items;
}

static inline uint32_t store_rows(const store *store, side side, uint32_t block)
{
    return store->ids[side]->parts[block].count;
}

static inline bool store_has(const store *store, side side, place place)
{
    return block_of(place) < store->grid.blocks[side] &&
           row_of(place) < store_rows(store, side, block_of(place));
}

static inline uint32_t store_ratings(const store *store, size_t tile)
{
    return store->tiles[USERS]->parts[tile].count;
}

#endif
