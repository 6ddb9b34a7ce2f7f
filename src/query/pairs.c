#include "query/pairs.h"

#include "base/arithmetic.h"
#include "base/pipeline.h"
#include "store/id_table.h"

enum {
    PAIR_BYTES = 2 * sizeof(entry) + sizeof(uint32_t) + sizeof(float),
    MOST_PAIRS = 4 << 20, /* in a batch: more would only put off the first results */
};

typedef struct {
    const store *store;
    unsigned window_bits;
    reader *reader;
    buffer as_read, on_grid, position, scores;
    buffer places[SIDES]; /* of each of the reader's numbers */
    buffer starts;        /* of each cell of the grid in `on_grid` */
} pairing;

/* The grid with one more block on each side, for ids that the store lacks, in whole windows. */
static size_t cell_count(grid grid)
{
    return (grid.blocks[USERS] + (size_t)WINDOW_BLOCKS) * (grid.blocks[ITEMS] + 1);
}

/* By window of user blocks, then by item block, then by user block. */
static uint32_t cell_of(grid grid, unsigned window_bits, entry placed)
{
    size_t user = smaller(block_of(placed.of[USERS]), grid.blocks[USERS]);
    size_t item = smaller(block_of(placed.of[ITEMS]), grid.blocks[ITEMS]);
    size_t column = (user >> window_bits) * (grid.blocks[ITEMS] + 1) + item;
    return (uint32_t)((column << window_bits) + user % (1U << window_bits));
}

size_t pairs_shared_memory(const store *store)
{
    return reader_memory() + cell_count(store->grid) * sizeof(uint32_t);
}

size_t pairs_thread_memory(void)
{
    return reader_lane_memory() + ID_READER_BYTES + 2 * (size_t)PIECE_MOST_ROWS * PAIR_BYTES;
}

static bool find_ids(void *context, turn *turn, cofi_error *error)
{
    pairing *pairing = context;
    size_t lanes = (size_t)reader_lanes(pairing->reader), lane = turn->number % lanes;
    side side = turn->number < lanes ? USERS : ITEMS;
    id_reader ids = {0};
    bool ok =
        id_find(&ids, pairing->store, side, reader_dictionary(pairing->reader, (int)lane, side),
                (place *)pairing->places[side].data + lane, lanes, error);
    id_reader_free(&ids);
    return ok;
}

static bool find_places(pairing *pairing, cofi_error *error)
{
    int lanes = reader_lanes(pairing->reader);
    for (side side = USERS; side <= ITEMS; side++)
        if (!buffer_resize(&pairing->places[side],
                           reader_number_limit(pairing->reader, side) * sizeof(place), error))
            return false;
    return pipeline_run((pipeline){NULL, find_ids, NULL, pairing}, SIDES * (uint64_t)lanes, lanes,
                        error);
}

static entry with_places(const pairing *pairing, entry read)
{
    const place *users = pairing->places[USERS].data, *items = pairing->places[ITEMS].data;
    return (entry){{users[read.of[USERS]], items[read.of[ITEMS]]}, read.rating};
}

static bool sort_onto_grid(pairing *pairing, pair_batch *batch, cofi_error *error)
{
    grid grid = pairing->store->grid;
    const entry *as_read = pairing->as_read.data;
    size_t count = pairing->as_read.size / sizeof(entry), cells = cell_count(grid);
    uint32_t *starts = buffer_resize(&pairing->starts, cells * sizeof *starts, error);
    uint32_t *position = buffer_resize(&pairing->position, count * sizeof *position, error);
    entry *on_grid = buffer_resize(&pairing->on_grid, count * sizeof *on_grid, error);
    float *scores = buffer_resize(&pairing->scores, count * sizeof *scores, error);
    if (!starts || !position || !on_grid || !scores)
        return false;

    memset(starts, 0, cells * sizeof *starts);
    for (size_t i = 0; i < count; i++) {
        position[i] = cell_of(grid, pairing->window_bits, with_places(pairing, as_read[i]));
        starts[position[i]]++;
    }
    for (size_t cell = 0, before = 0; cell < cells; cell++) {
        size_t size = starts[cell];
        starts[cell] = (uint32_t)before;
        before += size;
    }
    for (size_t i = 0; i < count; i++) {
        position[i] = starts[position[i]]++;
        on_grid[position[i]] = with_places(pairing, as_read[i]);
    }
    *batch = (pair_batch){count, pairing->reader, as_read, on_grid, position, scores};
    return true;
}

bool pairs_read(const store *store, pair_request request, const job *job, allowance allowance,
                cofi_error *error)
{
    /* Two fifths for pairs, half for ids, and the rest for the ids' places. */
    size_t most_pairs = smaller(PIECE_MOST_ROWS + allowance.spare / 5 * 2 / PAIR_BYTES, MOST_PAIRS);
    allowance.spare /= 2;
    pairing pairing = {store, (unsigned)__builtin_ctzl(request.window)};
    pairing.reader = reader_open(request.input, request.reading, job, allowance, error);
    bool ok = pairing.reader;
    while (ok && !reader_finished(pairing.reader)) {
        pair_batch batch;
        pairing.as_read.size = 0;
        ok = reader_read_batch(pairing.reader, most_pairs, keep_entries, &pairing.as_read, error) &&
             find_places(&pairing, error) && sort_onto_grid(&pairing, &batch, error) &&
             request.visit(request.context, &batch, error);
    }
    reader_close(pairing.reader);
    buffer *buffers[] = {&pairing.as_read,      &pairing.on_grid, &pairing.position,
                         &pairing.scores,       &pairing.starts,  &pairing.places[USERS],
                         &pairing.places[ITEMS]};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
    memory_trim();
    return ok;
}
