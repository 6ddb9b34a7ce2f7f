/* Orders the ratings of one tile both ways with CXSparse, and keeps the last of each pair. */
#ifndef STORE_TILE_MATRIX_H
#define STORE_TILE_MATRIX_H

#include "base/memory.h"
#include "store/grid.h"

#define NCOMPLEX /* keeps complex.h and its macro I out */
#include <cs.h>

/* All zeros is a fresh one. */
typedef struct {
    /*
     * In by[side], column j holds the ratings of that side's row rows[side][j], in order of the
     * other side. Only rows with ratings have a column, so a sparse tile costs what it holds.
     */
    cs_di *by[SIDES];
    uint16_t rows[SIDES][BLOCK_ROWS];

    buffer dropped; /* the entries that a later one replaced; the caller empties it */
    buffer triplets;
} tile_matrix;

/* For each entry: the triplets, and two matrices at a time. */
enum { TILE_MATRIX_ENTRY_BYTES = 16 + 2 * 12 };

/* `entries` hold places in one tile, in input order. There is at least one. */
bool tile_matrix_build(tile_matrix *matrix, const entry *entries, size_t count, cofi_error *error);

/* Appends the ratings that were kept. `any` is one of the tile's entries. */
bool tile_matrix_list(const tile_matrix *matrix, entry any, buffer *entries, cofi_error *error);

void tile_matrix_free(tile_matrix *matrix);

#endif
