/* Copies of some of a block's rows, which stand in for the block. */
#ifndef SWEEP_ROW_SUBSET_H
#define SWEEP_ROW_SUBSET_H

#include "model/factors.h"

enum { MARK_WORDS = BLOCK_ROWS / 64 };

/* A bit for each row of a block. */
typedef struct {
    uint64_t words[MARK_WORDS];
} row_marks;

typedef struct {
    row_marks marks;
    uint16_t before[MARK_WORDS]; /* marked rows in the earlier words */
    factor_block rows;
} row_subset;

/* Marks the rows that the tile's columns name. */
void row_marks_add(row_marks *marks, const tile *tile);
uint32_t row_marks_count(const row_marks *marks);

/* Copies the marked rows of `block` to `subset->rows`, which has room for them. */
void row_subset_fill(row_subset *subset, factor_block block);

/* Makes the tile's columns, which are all marked, name the copies. */
void row_subset_renumber(const row_subset *subset, tile *tile);

#endif
