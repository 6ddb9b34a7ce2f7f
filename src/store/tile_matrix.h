/* Orders the ratings of one tile both ways with CXSparse, and merges the repeats of each pair. */
#ifndef STORE_TILE_MATRIX_H
#define STORE_TILE_MATRIX_H

#include "base/memory.h"
#include "kernels/pass.h"
#include "store/grid.h"

#include <cofi/store.h>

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

    buffer dropped; /* the entries that were merged into another; the caller empties it */
    buffer scratch; /* the triplets, and later a view */
} tile_matrix;

/* For each entry: the triplets, and two matrices at a time. */
enum { TILE_MATRIX_ENTRY_BYTES = 16 + 2 * 12 };

/* First. `entries` hold places in one tile, in input order. There is at least one. */
bool tile_matrix_merge(tile_matrix *matrix, stamped_entry *entries, size_t count,
                       const cofi_input *input, cofi_error *error);

/* Then, if the tile has stored ratings, here by item: makes the entries their later repeats. */
bool tile_matrix_follow(tile_matrix *matrix, const stamped_entry *entries, const tile *stored,
                        const cofi_input *input, cofi_error *error);

/* Then either: appends the entries that are left, or completes `by` with their ratings. */
bool tile_matrix_list(const tile_matrix *matrix, const stamped_entry *entries, buffer *left,
                      cofi_error *error);
bool tile_matrix_complete(tile_matrix *matrix, cofi_error *error);

/* Of a complete matrix: the tile whose rows are of side `rows`. It lasts until the next call. */
bool tile_matrix_view(tile_matrix *matrix, side rows, tile *view, cofi_error *error);

void tile_matrix_free(tile_matrix *matrix);

#endif
