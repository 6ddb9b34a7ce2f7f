/*
 * Which cell of a heatmap each user and each item falls in.
 *
 * Averaging rows at random would leave one flat colour, so like rows go together. A row's taste is
 * its place along the leading singular vector of the centred predictions, and its level is its mean
 * prediction. Rows are cut into bands of taste, each sorted by level; a handful go by taste alone.
 */
#ifndef JOBS_HEATMAP_AXES_H
#define JOBS_HEATMAP_AXES_H

#include "query/score.h"

enum { MOST_CELLS = 512, FEW_ROWS = 48, BANDS = 3 };

/* Rows are in falling order of these. */
typedef struct {
    int band;
    float score;
    uint32_t index;
} row_key;

typedef struct {
    int rank;
    uint64_t rows;
    size_t cells;
    double taste[COFI_MAX_RANK], level[COFI_MAX_RANK]; /* what a row is multiplied by for each */
    float band_ends[BANDS - 1];
    row_key starts[MOST_CELLS];
} axis;

size_t axes_memory(const cofi_model *model);

/* From an even sample of each side, which is all of a small one. No cell is left empty. */
bool axes_find(const factors *factors, axis axes[SIDES], cofi_error *error);

/* `index` is the row's position in the store. */
size_t axis_cell(const axis *axis, const float *row, float bias, uint64_t index);

static inline bool axis_has_few(const axis *axis)
{
    return axis->rows <= FEW_ROWS;
}

#endif
