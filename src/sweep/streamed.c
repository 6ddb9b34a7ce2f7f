#include "sweep/streamed.h"

#include "base/pipeline.h"
#include "kernels/denormals.h"

#include <omp.h>

enum {
    BLOCKS_AHEAD = 2,     /* of the other side, which are read while one is in use */
    SEGMENTS_AHEAD = 4,   /* which are filled, and so prefetched, before their turn */
    CHUNK_ROWS = 256,     /* that a thread begins or finishes at a time */
    TILES_PER_THREAD = 4, /* with fewer, every thread takes a part of each tile */
};

/* Rows `first` up to `end` of each of some neighbouring blocks. */
typedef struct {
    uint32_t first_block, blocks;
    uint32_t first, end;
} batch;

typedef struct {
    const sweep_request *request;
    const row_task *task;
    const factors *factors;
    int threads;
    tile_reader *readers;
    size_t room;  /* for each row's state; a finished row keeps its part of the sum there */
    char *states; /* for each open row, block after block */
    bool *is_done;
    factor_block (*planes)[MOST_PLANES]; /* of each open block */

    batch batch;
    uint64_t step;  /* of the pager's plan: blocks of the other side that have passed */
    uint32_t other; /* the one that is passing */
    factor_block other_rows;
    uint32_t parts; /* of each tile */
} streamed;

static size_t batch_rows(batch batch)
{
    return (size_t)batch.blocks * (batch.end - batch.first);
}

/* `block` counts from the batch's first. */
static size_t slot_of(const streamed *sweep, uint32_t block, uint32_t row)
{
    return (size_t)block * (sweep->batch.end - sweep->batch.first) + row - sweep->batch.first;
}

static open_row row_in_slot(const streamed *sweep, size_t slot)
{
    batch batch = sweep->batch;
    uint32_t block = (uint32_t)(slot / (batch.end - batch.first)),
             row = batch.first + (uint32_t)(slot % (batch.end - batch.first));
    return (open_row){sweep->planes[block], row, place_at(batch.first_block + block, row),
                      sweep->states + slot * sweep->room};
}

/* A block may be shorter than the batch is wide. */
static bool has_row(const streamed *sweep, open_row row)
{
    return row.row < request_rows(sweep->request, block_of(row.place));
}

static void begin_rows(streamed *sweep)
{
#pragma omp parallel num_threads(sweep->threads)
    {
        uint64_t mode = flush_denormals();
#pragma omp for schedule(dynamic, CHUNK_ROWS)
        for (size_t slot = 0; slot < batch_rows(sweep->batch); slot++) {
            open_row row = row_in_slot(sweep, slot);
            sweep->is_done[slot] = !has_row(sweep, row);
            if (!sweep->is_done[slot])
                sweep->task->begin(sweep->task->context, row);
        }
        set_float_mode(mode);
    }
}

static void finish_bundle(streamed *sweep, size_t first)
{
    const row_task *task = sweep->task;
    open_row rows[BUNDLE_ROWS];
    size_t slots[BUNDLE_ROWS], count = 0;
    for (size_t slot = first; slot < smaller(first + BUNDLE_ROWS, batch_rows(sweep->batch)); slot++)
        if (!sweep->is_done[slot]) {
            slots[count] = slot;
            rows[count++] = row_in_slot(sweep, slot);
        }
    if (task->share && count > 0)
        task->share(task->context, rows, count);
    for (size_t i = 0; i < count; i++) {
        double sum = 0;
        sweep->is_done[slots[i]] = !task->finish(task->context, rows[i], &sum);
        if (sweep->is_done[slots[i]])
            memcpy(rows[i].state, &sum, sizeof sum);
    }
}

static void finish_round(streamed *sweep)
{
#pragma omp parallel num_threads(sweep->threads)
    {
        uint64_t mode = flush_denormals();
#pragma omp for schedule(dynamic, CHUNK_ROWS / BUNDLE_ROWS)
        for (size_t first = 0; first < batch_rows(sweep->batch); first += BUNDLE_ROWS)
            finish_bundle(sweep, first);
        set_float_mode(mode);
    }
}

/* Segments wait their turn here while their rows and states arrive from memory. */
typedef struct {
    open_row rows[SEGMENTS_AHEAD];
    segment segments[SEGMENTS_AHEAD];
    size_t next;
} segment_queue;

/* Passes on the oldest segment, and returns it emptied, for `row` to fill. */
static segment *recycle(const streamed *sweep, segment_queue *queue, open_row row)
{
    size_t oldest = queue->next++ % SEGMENTS_AHEAD;
    segment *segment = &queue->segments[oldest];
    if (queue->next > SEGMENTS_AHEAD)
        segment_pass_on(segment, sweep->task, queue->rows[oldest]);
    queue->rows[oldest] = row;
    segment->list = (row_list){segment->rows, 0, sweep->other_rows.stride};
    return segment;
}

static void meet_tile(const streamed *sweep, uint32_t block, const tile *tile, uint32_t part)
{
    batch batch = sweep->batch;
    size_t busiest =
        smaller(sweep->room, (2 * sweep->other_rows.stride + ROW_FLOATS) * sizeof(float));
    segment_queue queue;
    queue.next = 0;
    for (size_t run = 0; run < tile->runs && tile->rows[run] < batch.end; run++) {
        uint32_t row = tile->rows[run];
        if (row < batch.first || row % sweep->parts != part ||
            sweep->is_done[slot_of(sweep, block, row)])
            continue;
        char *state = sweep->states + slot_of(sweep, block, row) * sweep->room;
        open_row open = {sweep->planes[block], row, place_at(batch.first_block + block, row),
                         state};
        for (size_t at = 0; at < busiest; at += ROW_FLOATS * sizeof(float))
            __builtin_prefetch(state + at);
        for (size_t at = tile->starts[run], end = tile->starts[run + 1]; at < end;
             at += SEGMENT_RATINGS)
            segment_add(recycle(sweep, &queue, open), sweep->other_rows, tile, at,
                        smaller(end - at, SEGMENT_RATINGS));
    }
    for (size_t i = 0; i < SEGMENTS_AHEAD; i++)
        recycle(sweep, &queue, (open_row){0});
}

static bool meet_part(void *context, turn *turn, cofi_error *error)
{
    const streamed *sweep = context;
    const sweep_request *request = sweep->request;
    const store *store = sweep->factors->shape.store;
    uint32_t block = (uint32_t)(turn->number / sweep->parts),
             part = (uint32_t)(turn->number % sweep->parts);
    uint32_t own = sweep->batch.first_block + block, ahead = sweep->other + BLOCKS_AHEAD;
    tile tile;
    if (request->given_tiles) {
        tile = request->given_tiles[sweep->other];
    } else {
        if (part == 0 && ahead < request_others(request))
            tile_expect(store, request->side,
                        grid_crossing(store->grid, request->side, own, ahead));
        if (!tile_read(&sweep->readers[turn->lane], store, request->side,
                       grid_crossing(store->grid, request->side, own, sweep->other), NULL, &tile,
                       error))
            return false;
    }
    uint64_t mode = flush_denormals();
    meet_tile(sweep, block, &tile, part);
    set_float_mode(mode);
    return true;
}

static bool stream_other_side(streamed *sweep, cofi_error *error)
{
    bool ok = true;
    for (sweep->other = 0; ok && sweep->other < request_others(sweep->request); sweep->other++) {
        block_id id = request_other(sweep->request, sweep->other);
        if (!factors_acquire(sweep->factors, id, TO_READ, &sweep->other_rows, error))
            return false;
        ok = pipeline_run_unordered(meet_part, sweep, (uint64_t)sweep->batch.blocks * sweep->parts,
                                    sweep->threads, error);
        factors_expect(sweep->factors, id, sweep->step++ + request_others(sweep->request));
        factors_release(sweep->factors, id);
    }
    return ok;
}

static bool sweep_batch(streamed *sweep, double *sum, cofi_error *error)
{
    batch batch = sweep->batch;
    uint32_t threads = (uint32_t)sweep->threads, held = 0;
    sweep->parts = batch.blocks < TILES_PER_THREAD * threads ? threads : 1;
    bool ok = true;
    for (; ok && held < batch.blocks; held++)
        ok = request_acquire(sweep->request, batch.first_block + held, sweep->planes[held], error);
    if (ok)
        begin_rows(sweep);
    while (ok && memchr(sweep->is_done, false, batch_rows(batch)))
        if ((ok = stream_other_side(sweep, error)))
            finish_round(sweep);
    for (size_t slot = 0; ok && slot < batch_rows(batch); slot++) {
        open_row row = row_in_slot(sweep, slot);
        if (has_row(sweep, row))
            *sum += *(const double *)row.state;
    }
    while (held-- > 0)
        request_release(sweep->request, batch.first_block + held, sweep->planes[held]);
    return ok;
}

/* The largest batch, and what the pager keeps of its capacity beside that batch's states. */
typedef struct {
    uint32_t blocks, rows;
    size_t capacity;
} batch_size;

static uint32_t widest_block(const sweep_request *request)
{
    return request->given_rows ? request->given_rows->count
                               : request->strip->factors->shape.store->most_rows[request->side];
}

/* The largest part when `total` is cut evenly into the fewest parts of at most `limit`. */
static uint32_t even_part(uint32_t total, size_t limit)
{
    return (uint32_t)divide_up(total, divide_up(total, larger(limit, 1)));
}

/* The more rows are open, the less often the other side has to pass, so they get all they can. */
static batch_size size_batches(const sweep_request *request)
{
    const factors *factors = request->strip->factors;
    size_t capacity = factors->capacity,
           row = state_room(request->task->state_bytes) + sizeof(bool);
    uint32_t rows = widest_block(request);
    size_t own = 0, passing = capacity;
    if (pager_evicts(factors->pager)) {
        size_t other = shape_block_cost(factors->shape, other_side(request->side));
        own = request_block_cost(request);
        passing = other * (other * request_others(request) <= (capacity - own) / 2
                               ? request_others(request)
                               : 1 + smaller(BLOCKS_AHEAD, (capacity - own - other) / 4 / other));
    }
    size_t available = capacity - passing + request->states_bytes;
    size_t blocks = smaller(available / (own + rows * row), PAGER_MOST_HELD);
    if (own > 0)
        blocks = smaller(blocks, (capacity - passing) / own);
    batch_size size = {even_part(request->end - request->first, blocks)};
    size.rows = even_part(rows, (available - size.blocks * own) / size.blocks / row);
    size_t states = (size_t)size.blocks * size.rows * row;
    size.capacity = capacity - (states - smaller(states, request->states_bytes));
    return size;
}

uint64_t streamed_passes(const sweep_request *request)
{
    batch_size size = size_batches(request);
    return larger(request->task->rounds, 1) *
           divide_up(request->end - request->first, size.blocks) *
           divide_up(widest_block(request), size.rows);
}

static bool sweep_batches(streamed *sweep, batch_size size, double *sum, cofi_error *error)
{
    const sweep_request *request = sweep->request;
    pager_clear_plan(sweep->factors->pager);
    for (uint32_t block = 0; block < request_others(sweep->request); block++)
        factors_expect(sweep->factors, request_other(request, block), block);
    pager_prefetch(sweep->factors->pager, BLOCKS_AHEAD);

    bool ok = true;
    for (uint32_t block = request->first; ok && block < request->end; block += size.blocks)
        for (uint32_t row = 0; ok && row < widest_block(request); row += size.rows) {
            sweep->batch = (batch){block, (uint32_t)smaller(size.blocks, request->end - block), row,
                                   row + size.rows};
            ok = sweep_batch(sweep, sum, error);
        }
    return ok;
}

bool sweep_streamed(const sweep_request *request, double *sum, cofi_error *error)
{
    const factors *factors = request->strip->factors;
    streamed sweep = {request, request->task, factors, request->strip->limits.threads,
                      .room = state_room(request->task->state_bytes)};
    batch_size size = size_batches(request);
    size_t rows = (size_t)size.blocks * size.rows, bytes = rows * (sweep.room + sizeof(bool));
    bool ok = pager_resize(factors->pager, size.capacity, error) &&
              (sweep.readers = allocate((size_t)sweep.threads, sizeof(tile_reader), error)) &&
              (sweep.planes = allocate(size.blocks, sizeof *sweep.planes, error)) &&
              (sweep.states = allocate_pages(bytes, error));
    if (ok) {
        sweep.is_done = (bool *)(sweep.states + rows * sweep.room);
        ok = sweep_batches(&sweep, size, sum, error);
    }
    for (int thread = 0; sweep.readers && thread < sweep.threads; thread++)
        tile_reader_free(&sweep.readers[thread]);
    free(sweep.readers);
    free((void *)sweep.planes);
    free_pages(sweep.states, bytes);
    return pager_resize(factors->pager, factors->capacity, error) && ok;
}
