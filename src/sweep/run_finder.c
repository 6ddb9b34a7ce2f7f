#include "sweep/run_finder.h"

#include "base/arithmetic.h"

#include <string.h>

static size_t words_for(uint32_t tiles)
{
    return divide_up(tiles, 64);
}

size_t run_finder_bytes(uint32_t tiles)
{
    return round_up(MAX_CHUNK_ROWS * words_for(tiles) * sizeof(uint64_t) +
                        tiles * (sizeof(tile_run) + sizeof(uint32_t)),
                    64);
}

run_finder run_finder_start(const tile *tiles, uint32_t count, void *memory)
{
    run_finder finder = {tiles, count, .present = memory};
    finder.runs = (tile_run *)(finder.present + MAX_CHUNK_ROWS * words_for(count));
    finder.cursors = memset(finder.runs + count, 0, count * sizeof(uint32_t));
    return finder;
}

void run_finder_seek(run_finder *finder, uint32_t first_row, uint32_t rows)
{
    size_t words = words_for(finder->count);
    finder->first_row = first_row;
    memset(finder->present, 0, rows * words * sizeof(uint64_t));
    for (uint32_t number = 0; number < finder->count; number++) {
        const tile *tile = &finder->tiles[number];
        uint32_t run = finder->cursors[number];
        while (run < tile->runs && tile->rows[run] < first_row)
            run++;
        finder->cursors[number] = run;
        for (; run < tile->runs && tile->rows[run] < first_row + rows; run++)
            finder->present[(tile->rows[run] - first_row) * words + number / 64] |= (uint64_t)1
                                                                                    << number % 64;
    }
}

size_t run_finder_list(run_finder *finder, uint32_t row)
{
    size_t words = words_for(finder->count), found = 0;
    const uint64_t *present = finder->present + (row - finder->first_row) * words;
    for (uint32_t word = 0; word < words; word++)
        for (uint64_t left = present[word]; left; left &= left - 1) {
            uint32_t number = 64 * word + (uint32_t)__builtin_ctzll(left);
            finder->runs[found++] = (tile_run){number, finder->cursors[number]++};
        }
    return found;
}
