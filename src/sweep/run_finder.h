/*
 * Finds the runs of each row in a strip's tiles, for one thread whose rows only go up. It looks at
 * each tile once for a chunk of rows: in sparse data, most tiles have nothing for any one row.
 */
#ifndef SWEEP_RUN_FINDER_H
#define SWEEP_RUN_FINDER_H

#include "kernels/kernels.h"

enum { MAX_CHUNK_ROWS = 64 };

typedef struct {
    uint32_t tile, run;
} tile_run;

typedef struct {
    const tile *tiles;
    uint32_t count;     /* of tiles */
    uint32_t first_row; /* of the chunk */
    uint64_t *present;  /* for each row of the chunk, a bit for each tile */
    tile_run *runs;     /* of the row that was last asked for */
    uint32_t *cursors;  /* each tile's next run */
} run_finder;

/* A multiple of the cache line. */
size_t run_finder_bytes(uint32_t tiles);

/* Starts at row 0, in `memory` of that size. */
run_finder run_finder_start(const tile *tiles, uint32_t count, void *memory);

void run_finder_seek(run_finder *finder, uint32_t first_row, uint32_t rows);

/* Fills `runs` in the order of the tiles, and returns their number. Ask for each row in turn. */
size_t run_finder_list(run_finder *finder, uint32_t row);

#endif
