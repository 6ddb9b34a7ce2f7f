#include "sweep/resident.h"

#include "kernels/denormals.h"
#include "sweep/run_finder.h"

#include <omp.h>

typedef struct {
    const row_task *task;
    strip *strip;
    size_t bundled; /* rows that each thread has open at once */
    char *states;   /* for those */
    char *finders;  /* the memory of each thread's run_finder */

    /* The block under way. */
    factor_block planes[MOST_PLANES];
    double sums[BLOCK_ROWS];
    atomic_uint next_row;
} resident;

/*
 * Short rows wait in a bundle, each with all its ratings in one segment. That gives the other
 * side's rows time to arrive, and further rounds have nothing to gather.
 */
typedef struct {
    open_row rows[BUNDLE_ROWS];
    segment segments[BUNDLE_ROWS];
    size_t count;
} bundle;

/* Passes on the row's ratings, but leaves the last in `segment`. Returns whether those are all. */
static bool gather(const resident *sweep, open_row row, const tile_run *runs, size_t run_count,
                   segment *segment)
{
    const strip *strip = sweep->strip;
    bool is_whole = true;
    segment->list = (row_list){segment->rows, 0, shape_stride(strip->factors->shape)};
    for (size_t i = 0; i < run_count; i++) {
        uint32_t block = runs[i].tile, run = runs[i].run;
        const tile *tile = &strip->tiles[block];
        for (size_t at = tile->starts[run], end = tile->starts[run + 1], count; at < end;
             at += count) {
            if (segment->list.count == SEGMENT_RATINGS) {
                segment_pass_on(segment, sweep->task, row);
                segment->list.count = 0;
                is_whole = false;
            }
            count = smaller(end - at, SEGMENT_RATINGS - segment->list.count);
            segment_add(segment, strip->blocks[block], tile, at, count);
        }
    }
    return is_whole;
}

/* Returns whether the row wants its ratings again. */
static bool finish_round(resident *sweep, open_row row)
{
    sweep->sums[row.row] = 0;
    return sweep->task->finish(sweep->task->context, row, &sweep->sums[row.row]);
}

static void empty_bundle(resident *sweep, bundle *bundle)
{
    const row_task *task = sweep->task;
    const segment *segments[BUNDLE_ROWS];
    for (size_t i = 0; i < BUNDLE_ROWS; i++)
        segments[i] = &bundle->segments[i];
    while (bundle->count > 0) {
        for (size_t i = 0; i < bundle->count; i++)
            segment_pass_on(segments[i], task, bundle->rows[i]);
        if (task->share)
            task->share(task->context, bundle->rows, bundle->count);
        size_t left = 0;
        for (size_t i = 0; i < bundle->count; i++)
            if (finish_round(sweep, bundle->rows[i])) {
                segments[left] = segments[i];
                bundle->rows[left++] = bundle->rows[i];
            }
        bundle->count = left;
    }
}

/* Finishes a long row, or puts a short one in the bundle. */
static void take_row(resident *sweep, open_row row, run_finder *finder, bundle *bundle)
{
    const row_task *task = sweep->task;
    segment *segment = &bundle->segments[bundle->count];
    size_t runs = run_finder_list(finder, row.row);
    task->begin(task->context, row);
    while (!gather(sweep, row, finder->runs, runs, segment)) {
        segment_pass_on(segment, task, row);
        if (task->share)
            task->share(task->context, &row, 1);
        if (!finish_round(sweep, row))
            return;
    }
    bundle->rows[bundle->count++] = row;
}

/* The busiest rows of a block come first, so its first chunks are the shortest. */
static uint32_t chunk_rows(const strip *strip, uint32_t first, uint32_t rows)
{
    uint32_t threads = (uint32_t)strip->limits.threads;
    return (uint32_t)smaller(clamp(smaller(first, rows / 16) / 4 / threads, 1, MAX_CHUNK_ROWS),
                             rows - first);
}

/* Claims the next chunk of rows, and returns how many it has. */
static uint32_t claim_chunk(resident *sweep, uint32_t rows, uint32_t *first)
{
    *first = sweep->next_row;
    uint32_t count = 0;
    do
        count = chunk_rows(sweep->strip, *first, rows);
    while (count > 0 && !atomic_compare_exchange_weak(&sweep->next_row, first, *first + count));
    return count;
}

static void sweep_rows(resident *sweep, uint32_t rows)
{
    const strip *strip = sweep->strip;
    size_t thread = (size_t)omp_get_thread_num(), room = state_room(sweep->task->state_bytes);
    run_finder finder = run_finder_start(strip->tiles, strip->end,
                                         sweep->finders + thread * run_finder_bytes(strip->end));
    bundle bundle;
    bundle.count = 0;
    uint64_t mode = flush_denormals();
    for (uint32_t first, count; (count = claim_chunk(sweep, rows, &first)) > 0;) {
        run_finder_seek(&finder, first, count);
        for (uint32_t row = first; row < first + count; row++) {
            char *state = sweep->states + (thread * sweep->bundled + bundle.count) * room;
            take_row(sweep,
                     (open_row){sweep->planes, row, place_at(strip->source.block, row), state},
                     &finder, &bundle);
            if (bundle.count == sweep->bundled)
                empty_bundle(sweep, &bundle);
        }
    }
    empty_bundle(sweep, &bundle);
    set_float_mode(mode);
}

/* The other side is always due, so that only finished blocks of rows make way for the next. */
static void expect_other_side(const sweep_request *request)
{
    for (uint32_t block = 0; !request->strip->subsets && block < request_others(request); block++)
        factors_expect(request->strip->factors, request_other(request, block), 0);
}

static void plan_paging(const sweep_request *request)
{
    const factors *factors = request->strip->factors;
    pager_clear_plan(factors->pager);
    expect_other_side(request);
    for (uint32_t block = request->first; !request->given_rows && block < request->end; block++)
        factors_expect_planes(factors, (block_id){request->side, block}, request->task->own,
                              block - request->first);
    pager_prefetch(factors->pager, 1);
}

static bool sweep_block(resident *sweep, const sweep_request *request, uint32_t block, double *sum,
                        cofi_error *error)
{
    strip_source source = {request->side, block, request->given_tiles};
    uint32_t rows = request_rows(request, block);
    if (block + 1 < request->end)
        strip_prefetch_tiles(sweep->strip, request->side, block + 1);
    bool ok = request_acquire(request, block, sweep->planes, error) &&
              strip_hold(sweep->strip, source, request->task->fixed, 0, error);
    sweep->next_row = 0;
    if (ok) {
#pragma omp parallel num_threads(sweep->strip->limits.threads)
        sweep_rows(sweep, rows);
    }
    for (uint32_t row = 0; ok && row < rows; row++)
        *sum += sweep->sums[row];
    expect_other_side(request);
    strip_release(sweep->strip);
    request_release(request, block, sweep->planes);
    return ok;
}

bool sweep_resident(const sweep_request *request, double *sum, cofi_error *error)
{
    strip *strip = request->strip;
    size_t threads = (size_t)strip->limits.threads, room = state_room(request->task->state_bytes);
    resident *sweep = allocate(1, sizeof *sweep, error);
    if (!sweep)
        return false;
    sweep->task = request->task;
    sweep->strip = strip;
    sweep->bundled = smaller(BUNDLE_ROWS, request->states_bytes / room / threads);
    size_t states_bytes = threads * sweep->bundled * room;
    bool ok = (sweep->states = allocate_pages(states_bytes, error)) &&
              (sweep->finders =
                   allocate_aligned(threads * run_finder_bytes(request_others(request)), error));
    plan_paging(request);
    for (uint32_t block = request->first; ok && block < request->end; block++)
        ok = sweep_block(sweep, request, block, sum, error);
    free_pages(sweep->states, states_bytes);
    free(sweep->finders);
    free(sweep);
    return ok;
}
