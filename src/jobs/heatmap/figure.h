/* What a heatmap shows, and the drawing of it. */
#ifndef JOBS_HEATMAP_FIGURE_H
#define JOBS_HEATMAP_FIGURE_H

#include "jobs/heatmap/axes.h"
#include "jobs/heatmap/font.h"

#include <cofi/heatmap.h>

typedef struct {
    axis axes[SIDES];
    label labels[SIDES][FEW_ROWS]; /* of each cell, on an axis with few rows */
    const cofi_panel *panels;
    size_t count;
    float *values; /* by panel, then item cell, then user cell */
} figure;

static inline size_t figure_cells(const figure *figure)
{
    return figure->axes[USERS].cells * figure->axes[ITEMS].cells;
}

size_t figure_drawing_memory(size_t panels);
bool figure_draw(const figure *figure, cofi_image *image, cofi_error *error);

#endif
