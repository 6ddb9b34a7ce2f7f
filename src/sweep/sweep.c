#include "sweep/sweep.h"

#include "base/arithmetic.h"
#include "kernels/denormals.h"

#include <omp.h>

enum { STATE_ALIGNMENT = ROW_FLOATS * sizeof(float) };

struct sweep {
    strip *strip;
    char *states;
    size_t states_bytes;
    uint32_t *cursors; /* for each thread, the next run of each tile, and then a list of tiles */
    size_t cursors_each;

    /* The rows under way. */
    const row_task *task;
    const factor_block *planes;
    bool first_round;
    bool done[BLOCK_ROWS];
    double sums[BLOCK_ROWS];
};

/* With fewer open rows than fit in this, the other side would pass by far too often. */
static const size_t least_open_bytes = 8 * MIB;

static size_t states_for_a_block(const store *store, size_t state_bytes)
{
    return larger(store->most_rows[USERS], store->most_rows[ITEMS]) *
           round_up(state_bytes, STATE_ALIGNMENT);
}

static size_t least_states(const store *store, size_t state_bytes)
{
    return smaller(states_for_a_block(store, state_bytes), least_open_bytes);
}

size_t sweep_memory(const store *store, size_t state_bytes)
{
    return sizeof(sweep) + strip_least_room(store) + least_states(store, state_bytes);
}

size_t sweep_thread_memory(factor_shape shape, size_t state_bytes)
{
    return shape_capacity(shape, 1, 1) + strip_thread_memory(shape.store) + state_bytes;
}

static size_t take(size_t *spare, size_t wanted)
{
    size_t taken = smaller(wanted, *spare);
    *spare -= taken;
    return taken;
}

sweep_plan sweep_plan_for(factor_shape shape, size_t state_bytes, int threads, size_t spare)
{
    const store *store = shape.store;
    state_bytes = round_up(state_bytes, STATE_ALIGNMENT);
    sweep_plan plan = {
        (size_t)threads * state_bytes + least_states(store, state_bytes),
        {threads, (size_t)threads * shape_capacity(shape, 1, 1), strip_least_room(store)}};
    size_t more_room =
        larger(strip_whole_room(store, USERS), strip_whole_room(store, ITEMS)) - plan.strip.room;
    size_t all = shape_capacity(shape, SIZE_MAX, SIZE_MAX);
    size_t more_blocks = all - smaller(all, plan.strip.capacity);

    /* The fewer rows are open, the more often the other side has to pass by. */
    if (more_room + more_blocks > spare) {
        size_t more_states =
            states_for_a_block(store, state_bytes) - least_states(store, state_bytes);
        plan.states += take(&spare, smaller(more_states, spare / 3 * 2));
        more_room = smaller(more_room, spare / 3);
    }
    plan.strip.room += take(&spare, more_room);
    plan.strip.capacity += take(&spare, more_blocks);
    plan.strip.cache[USERS] = plan.strip.cache[ITEMS] = spare / 2;
    return plan;
}

sweep *sweep_open(const factors *factors, sweep_plan plan, cofi_error *error)
{
    sweep *sweep = allocate(1, sizeof *sweep, error);
    if (!sweep)
        return NULL;
    sweep->states_bytes = plan.states;
    sweep->cursors_each = 2 * shape_plane_blocks(factors->shape) + ROW_FLOATS; /* a line apart */
    if ((sweep->strip = strip_open(factors, plan.strip, error)) &&
        (plan.states == 0 || (sweep->states = allocate_pages(plan.states, error))) &&
        (sweep->cursors = allocate((size_t)plan.strip.threads * sweep->cursors_each,
                                   sizeof *sweep->cursors, error)))
        return sweep;
    sweep_close(sweep);
    return NULL;
}

void sweep_close(sweep *sweep)
{
    if (!sweep)
        return;
    strip_close(sweep->strip);
    free_pages(sweep->states, sweep->states_bytes);
    free(sweep->cursors);
    free(sweep);
}

strip *sweep_strip(const sweep *sweep)
{
    return sweep->strip;
}

static void add_to_segment(segment *segment, factor_block block, const tile *tile, size_t at,
                           size_t count)
{
    size_t filled = segment->list.count;
    for (size_t i = 0; i < count; i++) {
        size_t column = tile->columns[at + i];
        const float *row = block.rows + column * block.stride;
        for (size_t k = 0; k < block.stride; k += ROW_FLOATS)
            __builtin_prefetch(row + k);
        segment->rows[filled + i] = row;
        segment->terms[filled + i] = block.terms + column;
        segment->ratings[filled + i] = tile->ratings[at + i];
    }
    segment->list.count = filled + count;
}

static void pass_on(const row_task *task, open_row row, const segment *segment)
{
    if (segment->list.count)
        task->accumulate(task->context, row, segment);
}

/*
 * Lists the held tiles in which the row has a run, with their cursors at it. A thread's rows only
 * go up. In sparse data a branch on each tile would often miss.
 */
static size_t find_runs(const strip *strip, uint32_t row, uint32_t *cursors, uint32_t *found)
{
    size_t count = 0;
    for (uint32_t block = strip->first; block < strip->end; block++) {
        const tile *tile = &strip->tiles[block];
        uint32_t run = cursors[block];
        if (run == tile->runs)
            continue;
        run += tile->rows[run] < row;
        while (run < tile->runs && tile->rows[run] < row)
            run++;
        cursors[block] = run;
        found[count] = block;
        count += (size_t)((run < tile->runs) & (tile->rows[run] == row));
    }
    return count;
}

/*
 * Passes on the row's ratings in the group that is held, but leaves the last of them in `segment`.
 * Returns whether those are all.
 */
static bool gather(const sweep *sweep, open_row row, uint32_t *cursors, segment *segment)
{
    const strip *strip = sweep->strip;
    bool is_whole = true;
    segment->list = (row_list){segment->rows, 0, shape_stride(strip->factors->shape)};
    uint32_t *found = cursors + strip->end;
    for (size_t i = 0, tiles = find_runs(strip, row.row, cursors, found); i < tiles; i++) {
        uint32_t block = found[i], run = cursors[block];
        const tile *tile = &strip->tiles[block];
        for (size_t at = tile->starts[run], end = tile->starts[run + 1], count; at < end;
             at += count) {
            if (segment->list.count == SEGMENT_RATINGS) {
                pass_on(sweep->task, row, segment);
                segment->list.count = 0;
                is_whole = false;
            }
            count = smaller(end - at, SEGMENT_RATINGS - segment->list.count);
            add_to_segment(segment, strip->blocks[block], tile, at, count);
        }
    }
    return is_whole;
}

static bool holds_last(const strip *strip)
{
    return strip->end == strip_length(strip, strip->source);
}

static bool holds_all(const strip *strip)
{
    return strip->first == 0 && holds_last(strip);
}

/*
 * Short rows wait in a bundle, each with all its held ratings in one segment. That gives the other
 * side's rows time to arrive, and further rounds have nothing to gather.
 */
typedef struct {
    open_row rows[BUNDLE_ROWS];
    segment segments[BUNDLE_ROWS];
    size_t count;
} bundle;

/* Returns how many of the rows want their ratings again now. */
static size_t end_round(sweep *sweep, const open_row *rows, size_t count)
{
    const row_task *task = sweep->task;
    size_t again = 0;
    if (!holds_last(sweep->strip))
        return 0;
    if (task->share)
        task->share(task->context, rows, count);
    for (size_t i = 0; i < count; i++) {
        double sum = 0;
        sweep->done[rows[i].row] = !task->finish(task->context, rows[i], &sum);
        sweep->sums[rows[i].row] = sum;
        again += !sweep->done[rows[i].row];
    }
    return holds_all(sweep->strip) ? again : 0;
}

static void empty_bundle(sweep *sweep, bundle *bundle)
{
    open_row open[BUNDLE_ROWS];
    size_t count;
    do {
        count = 0;
        for (size_t i = 0; i < bundle->count; i++)
            if (!sweep->done[bundle->rows[i].row])
                pass_on(sweep->task, open[count++] = bundle->rows[i], &bundle->segments[i]);
    } while (end_round(sweep, open, count) > 0);
    bundle->count = 0;
}

static void advance_row(sweep *sweep, open_row row, uint32_t *cursors, bundle *bundle)
{
    segment *segment = &bundle->segments[bundle->count];
    if (sweep->first_round && sweep->strip->first == 0) {
        sweep->done[row.row] = false;
        sweep->task->begin(sweep->task->context, row);
    } else if (sweep->done[row.row]) {
        return;
    }
    do {
        if (gather(sweep, row, cursors, segment)) {
            bundle->rows[bundle->count] = row;
            bundle->count += segment->list.count > 0 || holds_last(sweep->strip);
            return;
        }
        pass_on(sweep->task, row, segment);
    } while (end_round(sweep, &row, 1) > 0);
}

static size_t state_size(const sweep *sweep)
{
    return round_up(sweep->task->state_bytes, STATE_ALIGNMENT);
}

/* The busiest rows of a block come first, so threads take only a few at a time. */
static int rows_at_a_time(const strip *strip, uint32_t rows)
{
    return (int)clamp(rows / 256 / (size_t)strip->limits.threads, 1, 16);
}

static void advance_rows(sweep *sweep, uint32_t first, uint32_t end)
{
    const strip *strip = sweep->strip;
    size_t bundled = smaller(BUNDLE_ROWS, sweep->states_bytes / state_size(sweep) /
                                              (size_t)strip->limits.threads);
#pragma omp parallel num_threads(strip->limits.threads)
    {
        size_t thread = (size_t)omp_get_thread_num();
        uint32_t *cursors = sweep->cursors + thread * sweep->cursors_each;
        bundle bundle;
        bundle.count = 0;
        uint64_t mode = flush_denormals();
        memset(cursors + strip->first, 0, (strip->end - strip->first) * sizeof *cursors);
#pragma omp for schedule(monotonic : dynamic, rows_at_a_time(strip, end - first)) nowait
        for (uint32_t row = first; row < end; row++) {
            size_t slot = holds_all(strip) ? thread * bundled + bundle.count : row - first;
            advance_row(sweep,
                        (open_row){sweep->planes, row, place_at(strip->source.block, row),
                                   sweep->states + slot * state_size(sweep)},
                        cursors, &bundle);
            if (bundle.count == bundled)
                empty_bundle(sweep, &bundle);
        }
        empty_bundle(sweep, &bundle);
        set_float_mode(mode);
    }
}

/* The other side passes by until all these rows are done, which is once if it fits. */
static bool finish_open_rows(sweep *sweep, strip_source source, uint32_t first, uint32_t end,
                             cofi_error *error)
{
    strip *strip = sweep->strip;
    for (sweep->first_round = true;
         sweep->first_round || memchr(sweep->done + first, 0, end - first);
         sweep->first_round = false)
        for (uint32_t block = 0; block < strip_length(strip, source); block = strip->end) {
            if (!strip_hold(strip, source, sweep->task->fixed, block, error))
                return false;
            advance_rows(sweep, first, end);
        }
    return true;
}

bool sweep_rows(sweep *sweep, const row_task *task, strip_source source, const factor_block *planes,
                double *sum, cofi_error *error)
{
    uint32_t count = planes[PARAMETERS].count;
    sweep->task = task;
    sweep->planes = planes;
    size_t open =
        strip_fits(sweep->strip, source) ? count : sweep->states_bytes / state_size(sweep);
    bool ok = true;
    for (size_t first = 0; ok && first < count; first += open)
        ok = finish_open_rows(sweep, source, (uint32_t)first,
                              (uint32_t)smaller(first + open, count), error);
    strip_release(sweep->strip);
    for (uint32_t row = 0; ok && row < count; row++)
        *sum += sweep->sums[row];
    return ok;
}

bool sweep_block(sweep *sweep, const row_task *task, side side, uint32_t block, double *sum,
                 cofi_error *error)
{
    const factors *factors = sweep->strip->factors;
    factor_block planes[MOST_PLANES];
    bool ok = factors_acquire_planes(factors, (block_id){side, block}, ALL_PLANES, TO_WRITE, planes,
                                     error) &&
              sweep_rows(sweep, task, (strip_source){side, block}, planes, sum, error);
    factors_release_planes(factors, (block_id){side, block}, planes);
    return ok;
}

bool sweep_side(sweep *sweep, const row_task *task, side side, double *sum, cofi_error *error)
{
    bool ok = true;
    for (uint32_t block = 0; ok && block < sweep->strip->factors->shape.store->grid.blocks[side];
         block++)
        ok = sweep_block(sweep, task, side, block, sum, error);
    return ok;
}
