/*
 * A query reaches its targets by way of each block of the other side: out through one tile, and
 * back through another. Where the tiles of all those ways fit, a thread counts for one query at a
 * time. Otherwise many tallies stay open while the ways pass by.
 */
#include "query/overlap.h"

#include "base/arithmetic.h"
#include "base/pipeline.h"
#include "store/tile_read.h"

#include <omp.h>

enum { OUT, BACK, LEGS };
enum { FEW_QUERIES = 64 }; /* whose tallies cost less than room for every way */

typedef struct {
    tile tile;
    size_t number;             /* of that tile, plus 1 */
    uint16_t runs[BLOCK_ROWS]; /* for each row: its run plus 1, or 0 */
} leg;

/* Lists the rows that it counts until that would cost more than looking at them all. */
typedef struct {
    size_t size, steps;
    uint32_t counts[]; /* and then the list */
} tally;

struct overlap {
    const store *store;
    side side;
    int threads;
    size_t rows, ways, tallies; /* in a block; held at once; open at once */
    char *rooms, *tally_memory;
    leg *legs;

    /* Under way. */
    uint32_t blocks[LEGS], first_way;
    tile_reader readers[];
};

static size_t tally_bytes(size_t rows)
{
    return round_up(sizeof(tally) + (rows + 1) * (sizeof(uint32_t) + sizeof(uint16_t)), 64);
}

static size_t way_bytes(const store *store)
{
    return LEGS * (sizeof(leg) + tile_most_room(store));
}

size_t overlap_memory(const store *store, side side)
{
    return way_bytes(store) + tally_bytes(store->most_rows[side]);
}

size_t overlap_thread_memory(const store *store, side side)
{
    return tile_reader_memory(store) - tile_most_room(store) + tally_bytes(store->most_rows[side]);
}

static size_t all_ways(const overlap *overlap)
{
    return overlap->store->grid.blocks[other_side(overlap->side)];
}

static size_t rooms_bytes(const overlap *overlap)
{
    return overlap->ways * LEGS * tile_most_room(overlap->store);
}

overlap *overlap_open(const store *store, side side, size_t most_queries, int threads, size_t spare,
                      cofi_error *error)
{
    overlap *made = allocate(1, sizeof *made + (size_t)threads * sizeof(tile_reader), error);
    if (!made)
        return NULL;
    *made = (overlap){store, side, threads, store->most_rows[side], .tallies = (size_t)threads};
    made->ways = all_ways(made);
    if (most_queries <= FEW_QUERIES || (made->ways - 1) * way_bytes(store) > spare) {
        made->ways = 1;
        made->tallies = smaller(made->tallies + spare / tally_bytes(made->rows),
                                larger(most_queries, made->tallies));
    }
    if ((made->legs = allocate(made->ways * LEGS, sizeof(leg), error)) &&
        (made->rooms = allocate_pages(rooms_bytes(made), error)) &&
        (made->tally_memory = allocate(made->tallies, tally_bytes(made->rows), error)))
        return made;
    overlap_close(made);
    return NULL;
}

void overlap_close(overlap *overlap)
{
    if (!overlap)
        return;
    for (int thread = 0; thread < overlap->threads; thread++)
        tile_reader_free(&overlap->readers[thread]);
    free_pages(overlap->rooms, rooms_bytes(overlap));
    free(overlap->tally_memory);
    free(overlap->legs);
    free(overlap);
}

static bool hold_leg(void *context, turn *turn, cofi_error *error)
{
    overlap *overlap = context;
    const store *store = overlap->store;
    leg *leg = &overlap->legs[turn->number];
    size_t direction = turn->number % LEGS;
    size_t number = grid_crossing(store->grid, overlap->side, overlap->blocks[direction],
                                  overlap->first_way + (uint32_t)(turn->number / LEGS));
    if (leg->number == number + 1)
        return true;
    for (size_t run = 0; run < leg->tile.runs; run++)
        leg->runs[leg->tile.rows[run]] = 0;
    leg->tile.runs = 0;
    leg->number = number + 1;
    if (store_ratings(store, number) > 0 &&
        !tile_read(&overlap->readers[turn->lane], store,
                   direction == OUT ? overlap->side : other_side(overlap->side), number,
                   overlap->rooms + turn->number * tile_most_room(store), &leg->tile, error))
        return false;
    for (size_t run = 0; run < leg->tile.runs; run++)
        leg->runs[leg->tile.rows[run]] = (uint16_t)(run + 1);
    return true;
}

typedef struct {
    const uint16_t *at, *end;
} span;

static span columns_of(const leg *leg, size_t row)
{
    size_t run = leg->runs[row];
    return run ? (span){leg->tile.columns + leg->tile.starts[run - 1],
                        leg->tile.columns + leg->tile.starts[run]}
               : (span){0};
}

static uint16_t *list_of(tally *tally, size_t rows)
{
    return (uint16_t *)(tally->counts + rows);
}

static bool is_listing(size_t steps, size_t rows)
{
    return steps < rows / 2;
}

static void walk(const leg way[LEGS], uint32_t row, size_t rows, tally *tally)
{
    uint32_t *counts = tally->counts;
    uint16_t *list = list_of(tally, rows);
    size_t size = tally->size, steps = tally->steps;
    span from = columns_of(&way[OUT], row);
    for (; from.at != from.end && is_listing(steps, rows); from.at++)
        for (span to = columns_of(&way[BACK], *from.at); to.at != to.end; to.at++, steps++) {
            list[size] = *to.at;
            size += counts[*to.at]++ == 0;
        }
    for (; from.at != from.end; from.at++)
        for (span to = columns_of(&way[BACK], *from.at); to.at != to.end; to.at++)
            counts[*to.at]++;
    tally->size = size;
    tally->steps = steps;
}

static void hand_over(tally *tally, size_t rows, query query, overlap_sink *sink,
                      const void *context)
{
    uint16_t *list = list_of(tally, rows);
    size_t size = is_listing(tally->steps, rows) ? tally->size : 0;
    for (size_t row = 0; !is_listing(tally->steps, rows) && row < rows; row++) {
        list[size] = (uint16_t)row;
        size += tally->counts[row] != 0;
    }
    sink(context, query, (shared_counts){tally->counts, list, size});
    for (size_t i = 0; i < size; i++)
        tally->counts[list[i]] = 0;
    tally->size = tally->steps = 0;
}

static void count_held_ways(overlap *overlap, const query *queries, size_t count,
                            overlap_sink *sink, const void *context)
{
    bool holds_all = overlap->ways == all_ways(overlap);
#pragma omp parallel for num_threads(overlap->threads) schedule(dynamic, 4) if (count > 1)
    for (size_t i = 0; i < count; i++) {
        size_t slot = holds_all ? (size_t)omp_get_thread_num() : i;
        tally *tally = (void *)(overlap->tally_memory + slot * tally_bytes(overlap->rows));
        for (size_t way = 0; way < overlap->ways; way++)
            walk(overlap->legs + way * LEGS, queries[i].row, overlap->rows, tally);
        if (overlap->first_way + overlap->ways == all_ways(overlap))
            hand_over(tally, overlap->rows, queries[i], sink, context);
    }
}

bool overlap_count(overlap *overlap, query_set set, uint32_t targets, overlap_sink *sink,
                   const void *context, cofi_error *error)
{
    size_t open = overlap->ways == all_ways(overlap) ? set.count : overlap->tallies;
    overlap->blocks[OUT] = set.block;
    overlap->blocks[BACK] = targets;
    for (size_t first = 0; first < set.count; first += open)
        for (size_t way = 0; way < all_ways(overlap); way += overlap->ways) {
            overlap->first_way = (uint32_t)way;
            if (!pipeline_run((pipeline){NULL, hold_leg, NULL, overlap}, overlap->ways * LEGS,
                              overlap->threads, error))
                return false;
            count_held_ways(overlap, set.queries + first, smaller(open, set.count - first), sink,
                            context);
        }
    return true;
}
