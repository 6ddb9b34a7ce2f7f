#include "query/baseline.h"

#include "base/arithmetic.h"
#include "sweep/sweep.h"

enum { ROUNDS = 3 };

/* Between reports of progress. */
enum { STRETCH_RATINGS = 128 << 20 };

/* As many ratings of exactly the mean are added to each row's. */
static const double penalty = 3;

typedef struct {
    double total, count;
} average;

static factor_shape shape_for(const store *store)
{
    return (factor_shape){store, 0, 1};
}

size_t baseline_memory(const store *store)
{
    return sweep_memory(store, sizeof(average));
}

size_t baseline_thread_memory(const store *store)
{
    return sweep_thread_memory(shape_for(store), sizeof(average));
}

static void begin(const void *mean, open_row row)
{
    (void)mean;
    *(average *)row.state = (average){0};
}

static void accumulate(const void *mean, open_row row, const segment *segment)
{
    (void)mean;
    average so_far = *(average *)row.state;
    for (size_t i = 0; i < segment->list.count; i++)
        so_far.total += segment->ratings[i] - segment->terms[i]->bias;
    *(average *)row.state = (average){so_far.total, so_far.count + (double)segment->list.count};
}

static bool finish(const void *mean, open_row row, double *sum)
{
    (void)sum;
    average all = *(average *)row.state;
    row_terms_of(row, PARAMETERS)->bias =
        (float)((all.total - all.count * *(const double *)mean) / (all.count + penalty));
    return false;
}

static bool fit(sweep *sweep, const store *store, const job *job, cofi_error *error)
{
    row_task task = {begin,           accumulate,
                     finish,          &store->record.info.mean,
                     sizeof(average), {.changes = PLANE(PARAMETERS)}};
    bool ok = true;
    for (uint64_t half = 0; ok && half < (uint64_t)SIDES * ROUNDS; half++) {
        side side = half % 2 ? USERS : ITEMS;
        uint32_t blocks = store->grid.blocks[side];
        uint64_t stretch =
            divide_up(blocks, divide_up(store->record.info.ratings, STRETCH_RATINGS));
        for (uint32_t block = 0; ok && block < blocks; block += (uint32_t)stretch)
            ok = job_progress(job,
                              (cofi_progress){"fitting the baseline", "passes", half,
                                              (uint64_t)SIDES * ROUNDS},
                              error) &&
                 sweep_blocks(sweep, &task, side, block, (uint32_t)smaller(block + stretch, blocks),
                              &(double){0}, error);
    }
    return ok;
}

factors *baseline_fit(const store *store, folder *folder, const job *job, allowance *granted,
                      cofi_error *error)
{
    factor_shape shape = shape_for(store);
    size_t more_blocks = smaller(granted->spare / 4, shape_capacity(shape, SIZE_MAX, SIZE_MAX));
    granted->spare -= more_blocks;
    size_t room = smaller(granted->spare + strip_least_room(store),
                          larger(strip_whole_room(store, USERS), strip_whole_room(store, ITEMS)));
    sweep_plan plan = {larger(store->most_rows[USERS], store->most_rows[ITEMS]) *
                               (state_room(sizeof(average)) + sizeof(bool)) +
                           (size_t)granted->threads * state_room(sizeof(average)),
                       {granted->threads,
                        (size_t)granted->threads * shape_capacity(shape, 1, 1) + more_blocks,
                        room}};
    factors *biases = factors_create(shape, folder, plan.strip.capacity, error);
    sweep *sweep = biases ? sweep_open(biases, plan, error) : NULL;
    bool ok = sweep && fit(sweep, store, job, error);
    sweep_close(sweep);
    memory_trim();
    if (!ok)
        factors_close(biases);
    return ok ? biases : NULL;
}
