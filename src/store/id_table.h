/*
 * One side's ids, both ways round. With B blocks, the parts of its pack are:
 *
 *     0 to B-1    for each block, how many ratings each row has (uint32_t)
 *     B to 2B-1   for each block, the ids of its rows, as an id list
 *     2B          the hash of the first id of each page (uint64_t)
 *     2B+1 on     pages: all ids in order of hash, as their places and then an id list
 *
 * An id list is the size of each id (uint16_t), and then all their bytes.
 */
#ifndef STORE_ID_TABLE_H
#define STORE_ID_TABLE_H

#include "base/codec.h"
#include "input/dictionary.h"
#include "store/store.h"

/* A page ends once it holds this many bytes, but never between ids of equal hash. */
enum { ID_PAGE_BYTES = 64 * 1024 };

static inline size_t id_list_part(uint32_t blocks, uint32_t block)
{
    return (size_t)blocks + block;
}

static inline size_t id_directory_part(uint32_t blocks)
{
    return 2 * (size_t)blocks;
}

static inline size_t id_page_part(uint32_t blocks, size_t page)
{
    return id_directory_part(blocks) + 1 + page;
}

/* Serves one thread; all zeros is a fresh one. */
typedef struct {
    codec codec;
    buffer plain, ids;
} id_reader;

/* The most that a reader holds, unless it reads whole blocks of ids. */
enum { ID_READER_BYTES = 1024 * 1024 };

void id_reader_free(id_reader *reader);

/* These return one value for each row of the block, valid until the reader's next call. */
const uint32_t *id_read_counts(id_reader *reader, const store *store, side side, uint32_t block,
                               cofi_error *error);
const cofi_text *id_read_block(id_reader *reader, const store *store, side side, uint32_t block,
                               cofi_error *error);

const cofi_text *id_read_titles(id_reader *reader, const store *store, uint32_t block,
                                cofi_error *error);

/* These add to `*bytes` what a reader holds for a block of ids, or of titles. */
bool id_block_memory(const store *store, side side, size_t *bytes, cofi_error *error);
bool id_titles_memory(const store *store, size_t *bytes, cofi_error *error);

/* Sets whether every id of `before` has the same place in `after`, which may have more. */
bool id_places_kept(const store *before, const store *after, bool *kept, cofi_error *error);

/* Sets places[n * step] for each id n of `wanted`, to NOWHERE if the store lacks it. */
bool id_find(id_reader *reader, const store *store, side side, const dictionary *wanted,
             place *places, size_t step, cofi_error *error);

#endif
