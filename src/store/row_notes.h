/* Text and counts for the rows of one side, taken in any order and given back a block at a time. */
#ifndef STORE_ROW_NOTES_H
#define STORE_ROW_NOTES_H

#include "base/codec.h"
#include "base/spool.h"
#include "store/grid.h"

typedef struct row_notes row_notes;

row_notes *row_notes_create(folder *folder, uint32_t blocks, size_t spare, cofi_error *error);
void row_notes_close(row_notes *notes);

/* Text replaces what the row had, unless it is empty. Counts add up modulo 2^32. */
bool row_notes_add(row_notes *notes, place place, cofi_text text, uint32_t count,
                   cofi_error *error);

typedef struct {
    size_t noted; /* rows that have text */
    uint32_t counts[BLOCK_ROWS];
    cofi_text texts[BLOCK_ROWS];
} noted_block;

/* What gathering and putting the largest block needs. */
size_t row_notes_memory(const row_notes *notes);

/* The result lasts until the next call. */
const noted_block *row_notes_gather(row_notes *notes, uint32_t block, cofi_error *error);

/* Writes the texts of the first `rows` rows of the gathered block, as an id list. */
bool row_notes_put(row_notes *notes, size_t rows, codec *codec, pack_writer *pack, size_t part,
                   cofi_error *error);

#endif
