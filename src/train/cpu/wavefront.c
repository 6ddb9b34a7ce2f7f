#include "train/cpu/wavefront.h"

#include "base/arithmetic.h"
#include "base/machine.h"
#include "base/random.h"
#include "store/tile_cache.h"
#include "train/cpu/negatives.h"

#include <omp.h>

typedef struct {
    _Alignas(64) atomic_uint done; /* rows of the stripe */
    atomic_bool is_claimed;        /* by a thread */
} column_state;

struct wavefront {
    const factors *factors;
    const kernels *kernels;
    tile_cache *tiles;
    column_state *columns;
    int threads;

    /* The stripe under way. */
    const stripe_work *work;
    uint32_t height, width;
    pass_sums *sums;
    atomic_uint finished, arrived; /* columns */
    atomic_bool is_polling, failed;
    cofi_error *error;

    buffer negatives[]; /* for each thread */
};

wavefront *wavefront_open(const factors *factors, const kernels *kernels, int threads, size_t spare,
                          cofi_error *error)
{
    const store *store = factors->shape.store;
    wavefront *made = allocate(1, sizeof *made + (size_t)threads * sizeof(buffer), error);
    if (!made)
        return NULL;
    *made = (wavefront){factors, kernels, .threads = threads, .width = store->grid.blocks[ITEMS]};
    if ((made->tiles = tile_cache_open(store, USERS, threads, spare, error)) &&
        (made->columns = allocate_aligned(made->width * sizeof(column_state), error)))
        return made;
    wavefront_close(made);
    return NULL;
}

void wavefront_close(wavefront *wavefront)
{
    if (!wavefront)
        return;
    tile_cache_close(wavefront->tiles);
    for (int thread = 0; thread < wavefront->threads; thread++)
        buffer_free(&wavefront->negatives[thread]);
    free(wavefront->columns);
    free(wavefront);
}

/* The pager's plan counts tiles, down each column in turn. Later stripes are as high as this one.
 */
static uint64_t step_of(const wavefront *wavefront, uint32_t row, uint32_t column)
{
    const stripe_work *work = wavefront->work;
    uint64_t height = wavefront->height, rows_before = row < work->rows.end
                                                           ? row - work->rows.first
                                                           : height + row - work->upcoming.first;
    return (rows_before / height * wavefront->width + column) * height + rows_before % height;
}

/* Tells the pager that the row's block, or the column's, is next needed for this tile. */
static void expect(const wavefront *wavefront, side side, uint32_t row, uint32_t column)
{
    const stripe_work *work = wavefront->work;
    block_id id = {side, schedule_block(&work->schedule, side, side == USERS ? row : column)};
    factors_expect_planes(wavefront->factors, id, pass_planes(&work->pass),
                          step_of(wavefront, row, column));
}

static void plan_paging(const wavefront *wavefront)
{
    const stripe_work *work = wavefront->work;
    pager_clear_plan(wavefront->factors->pager);
    for (uint32_t row = work->rows.first; row < work->rows.end; row++)
        expect(wavefront, USERS, row, 0);
    for (uint32_t row = work->upcoming.first; row < work->upcoming.end; row++)
        expect(wavefront, USERS, row, 0);
    for (uint32_t column = 0; column < wavefront->width; column++)
        expect(wavefront, ITEMS, work->rows.first, column);
    /* With every column in memory, the room that is left is for the next stripe's rows. */
    uint64_t columns_ahead = work->max_columns < wavefront->width ? 2 : wavefront->width + 1;
    pager_prefetch(wavefront->factors->pager, columns_ahead * wavefront->height);
}

static void expect_next_uses(const wavefront *wavefront, uint32_t row, uint32_t column)
{
    const stripe_work *work = wavefront->work;
    if (column + 1 < wavefront->width)
        expect(wavefront, USERS, row, column + 1);
    else
        factors_expect_planes(wavefront->factors,
                              (block_id){USERS, schedule_block(&work->schedule, USERS, row)},
                              pass_planes(&work->pass), NEVER);
    if (row + 1 < work->rows.end)
        expect(wavefront, ITEMS, row + 1, column);
    else if (stripe_height(work->upcoming) > 0)
        expect(wavefront, ITEMS, work->upcoming.first, column);
}

static void prefetch_tiles(const wavefront *wavefront, stripe rows)
{
    for (uint32_t row = rows.first; row < rows.end; row++) {
        uint32_t users = schedule_block(&wavefront->work->schedule, USERS, row);
        for (uint32_t items = 0; items < wavefront->width; items++)
            tile_cache_expect(wavefront->tiles,
                              grid_tile(wavefront->work->schedule.grid, users, items));
    }
}

static bool read_tile(wavefront *wavefront, size_t number, tile *tile, cofi_error *error)
{
    const store *store = wavefront->factors->shape.store;
    int thread = omp_get_thread_num();
    return tile_cache_get(wavefront->tiles, thread, number, NULL, tile, error) &&
           (wavefront->work->pass.kind != PASS_PAIRS ||
            draw_negatives(tile, store_rows(store, ITEMS, grid_block(store->grid, number, ITEMS)),
                           liking_for(&store->record.info),
                           random_at(wavefront->work->schedule.key, SIDES + number),
                           &wavefront->negatives[thread], error));
}

static void run_tile(wavefront *wavefront, uint32_t row, uint32_t column)
{
    const factors *factors = wavefront->factors;
    const pass *pass = &wavefront->work->pass;
    size_t number = schedule_tile(&wavefront->work->schedule, row, column);
    block_id users = {USERS, grid_block(factors->shape.store->grid, number, USERS)},
             items = {ITEMS, grid_block(factors->shape.store->grid, number, ITEMS)};
    factor_block theta[MOST_PLANES] = {0}, x[MOST_PLANES] = {0};
    cofi_error error;
    tile tile;
    if (wavefront->failed || store_ratings(factors->shape.store, number) == 0) {
        /* There is nothing to run. */
    } else if (read_tile(wavefront, number, &tile, &error) &&
               factors_acquire_planes(factors, users, pass_planes(pass), theta, &error) &&
               factors_acquire_planes(factors, items, pass_planes(pass), x, &error)) {
        plane other = pass_other_plane(pass);
        pass_sums found =
            wavefront->kernels->pass(pass, &tile, (block_pair){theta[PARAMETERS], x[PARAMETERS]},
                                     (block_pair){theta[other], x[other]});
        pass_sums_add(&wavefront->sums[row], &found);
    } else if (!atomic_exchange(&wavefront->failed, true)) {
        *wavefront->error = error;
    }
    expect_next_uses(wavefront, row, column);
    factors_release_planes(factors, users, theta);
    factors_release_planes(factors, items, x);
}

static void poll_source(wavefront *wavefront)
{
    column_source source = wavefront->work->source;
    if (!source.poll || atomic_exchange(&wavefront->is_polling, true))
        return;
    wavefront->arrived = source.poll(source.context, wavefront->finished);
    wavefront->is_polling = false;
}

static bool is_ready(const wavefront *wavefront, uint32_t column)
{
    uint32_t done = wavefront->columns[column].done;
    return done < (column == 0 ? wavefront->height : wavefront->columns[column - 1].done);
}

/* Over the last columns, threads that each kept to their own would finish far apart. */
static bool is_ending(const wavefront *wavefront)
{
    return wavefront->finished + 2 * (uint32_t)wavefront->threads >= wavefront->width;
}

/* Goes down the column for as long as its tiles are ready, and returns whether any was. */
static bool advance_column(wavefront *wavefront, uint32_t column)
{
    column_state *state = &wavefront->columns[column];
    if (atomic_exchange(&state->is_claimed, true))
        return false;
    for (bool stays = true; stays && is_ready(wavefront, column); stays = !is_ending(wavefront)) {
        run_tile(wavefront, wavefront->work->rows.first + state->done, column);
        wavefront->finished += ++state->done == wavefront->height;
        poll_source(wavefront);
    }
    state->is_claimed = false;
    return true;
}

/* Takes the earliest column that is ready, or at the end the one with most work after it. */
static bool advance_any_column(wavefront *wavefront)
{
    uint32_t first = wavefront->finished, best = 0, best_diagonal = UINT32_MAX;
    uint64_t end = smaller((uint64_t)first + wavefront->work->max_columns, wavefront->arrived);
    for (uint32_t column = first; column < end; column++) {
        const column_state *state = &wavefront->columns[column];
        uint32_t done = state->done;
        if (!state->is_claimed && is_ready(wavefront, column) && column + done < best_diagonal) {
            best = column;
            best_diagonal = column + done;
        }
        if (done == 0 || (best_diagonal < UINT32_MAX && !is_ending(wavefront)))
            break;
    }
    return best_diagonal < UINT32_MAX && advance_column(wavefront, best);
}

static void run_thread(wavefront *wavefront)
{
    for (double busy_at = machine_seconds(); wavefront->finished < wavefront->width;) {
        poll_source(wavefront);
        if (advance_any_column(wavefront))
            busy_at = machine_seconds();
        else
            machine_idle(busy_at);
    }
}

bool wavefront_run(wavefront *wavefront, const stripe_work *work, pass_sums *sums,
                   cofi_error *error)
{
    wavefront->work = work;
    wavefront->height = stripe_height(work->rows);
    wavefront->sums = sums;
    wavefront->finished = 0;
    wavefront->arrived = work->source.poll ? 0 : wavefront->width;
    wavefront->error = error;
    memset(wavefront->columns, 0, wavefront->width * sizeof(column_state));
    memset(sums + work->rows.first, 0, wavefront->height * sizeof *sums);

    plan_paging(wavefront);
    if (work->rows.first == 0)
        prefetch_tiles(wavefront, work->rows);
    prefetch_tiles(wavefront, (stripe){work->upcoming.first,
                                       (uint32_t)smaller(work->upcoming.first + wavefront->height,
                                                         work->upcoming.end)});
#pragma omp parallel num_threads(wavefront->threads)
    run_thread(wavefront);
    return !atomic_exchange(&wavefront->failed, false);
}
