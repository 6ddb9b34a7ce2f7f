#include "sweep/gathered.h"

#include "base/pipeline.h"
#include "sweep/resident.h"

/* Blocks that the pager keeps, if that leaves most of its capacity: in use, and being read. */
enum { KEPT_BLOCKS = 6 };

/* How the pager's capacity is shared out. */
typedef struct {
    size_t pager, tiles;
    size_t rows; /* of the other side that can be copied; 0 if there is no room */
} division;

typedef struct {
    const sweep_request *request;
    const factors *factors;
    strip *strip;
    row_subset *subsets; /* for each block of the other side */
    row_marks *trial;    /* likewise: the batch's marks with those of one more block */
    char *copies;
    uint32_t block; /* that is being marked */
} gathered;

static size_t copy_bytes(const sweep_request *request)
{
    return shape_stride(request->strip->factors->shape) * sizeof(float) + sizeof(row_terms);
}

static division divide(const sweep_request *request)
{
    const factors *factors = request->strip->factors;
    size_t own = request_block_cost(request),
           other = shape_block_cost(factors->shape, other_side(request->side));
    division shares = {
        clamp(factors->capacity / 8, larger(own, other), KEPT_BLOCKS * larger(own, other)),
        request->whole_room};
    size_t fixed = shares.pager + shares.tiles +
                   request_others(request) * (sizeof(row_subset) + sizeof(row_marks));
    shares.rows = (factors->capacity - smaller(fixed, factors->capacity)) / copy_bytes(request);
    return shares;
}

uint64_t gathered_passes(const sweep_request *request)
{
    const store *store = request->strip->factors->shape.store;
    if (request->given_rows || !pager_evicts(request->strip->factors->pager))
        return NEVER;
    uint64_t limit = divide(request).rows, passes = 1, batch = 0;
    for (uint32_t block = request->first; block < request->end; block++) {
        uint64_t ratings = 0;
        for (uint32_t other = 0; other < request_others(request); other++)
            ratings +=
                store_ratings(store, grid_crossing(store->grid, request->side, block, other));
        if (ratings >= limit)
            return NEVER;
        passes += batch + ratings > limit;
        batch = batch + ratings > limit ? ratings : batch + ratings;
    }
    return passes;
}

static bool mark_tile(void *context, turn *turn, cofi_error *error)
{
    const gathered *sweep = context;
    side side = sweep->request->side;
    size_t number = grid_crossing(sweep->factors->shape.store->grid, side, sweep->block,
                                  (uint32_t)turn->number);
    tile tile;
    if (!tile_cache_get(sweep->strip->caches[side], turn->lane, number, NULL, &tile, error))
        return false;
    row_marks_add(&sweep->trial[turn->number], &tile);
    return true;
}

/* Takes blocks from `first` on for as long as the rows that they have rated fit, and sets `*end`.
 */
static bool mark_batch(gathered *sweep, size_t limit, uint32_t first, uint32_t *end,
                       cofi_error *error)
{
    const sweep_request *request = sweep->request;
    uint32_t others = request_others(request);
    memset(sweep->trial, 0, others * sizeof(row_marks));
    for (*end = first; *end < request->end; ++*end) {
        sweep->block = *end;
        if (*end + 1 < request->end)
            strip_prefetch_tiles(sweep->strip, request->side, *end + 1);
        if (!pipeline_run_unordered(mark_tile, sweep, others, sweep->strip->limits.threads, error))
            return false;
        size_t marked = 0;
        for (uint32_t other = 0; other < others; other++)
            marked += row_marks_count(&sweep->trial[other]);
        if (marked > limit)
            break;
        for (uint32_t other = 0; other < others; other++)
            sweep->subsets[other].marks = sweep->trial[other];
    }
    return true;
}

/* The copies of all the blocks' rows lie end to end, and then their terms. */
static void lay_out_copies(gathered *sweep, size_t limit)
{
    uint32_t stride = shape_stride(sweep->factors->shape);
    factor_block next = {(float *)sweep->copies,
                         (row_terms *)((float *)sweep->copies + limit * stride), .stride = stride};
    for (uint32_t other = 0; other < request_others(sweep->request); other++) {
        next.count = row_marks_count(&sweep->subsets[other].marks);
        sweep->subsets[other].rows = next;
        next.rows += (size_t)next.count * stride;
        next.terms += next.count;
    }
}

static bool copy_block(void *context, turn *turn, cofi_error *error)
{
    const gathered *sweep = context;
    block_id id = request_other(sweep->request, (uint32_t)turn->number);
    factor_block block;
    if (!factors_acquire(sweep->factors, id, TO_READ, &block, error))
        return false;
    row_subset_fill(&sweep->subsets[id.block], block);
    factors_release(sweep->factors, id);
    return true;
}

static bool copy_rows(gathered *sweep, size_t capacity, cofi_error *error)
{
    const sweep_request *request = sweep->request;
    size_t fit = capacity / shape_block_cost(sweep->factors->shape, other_side(request->side));
    pager_clear_plan(sweep->factors->pager);
    for (uint32_t other = 0; other < request_others(request); other++)
        factors_expect(sweep->factors, request_other(request, other), other);
    pager_prefetch(sweep->factors->pager, fit);
    return pipeline_run_unordered(copy_block, sweep, request_others(request),
                                  (int)smaller(fit, (size_t)sweep->strip->limits.threads), error);
}

static bool sweep_batches(gathered *sweep, division shares, double *sum, cofi_error *error)
{
    sweep_request batch = *sweep->request;
    batch.strip = sweep->strip;
    batch.strip->subsets = sweep->subsets;
    for (; batch.first < sweep->request->end; batch.first = batch.end) {
        if (!mark_batch(sweep, shares.rows, batch.first, &batch.end, error))
            return false;
        lay_out_copies(sweep, shares.rows);
        if (!copy_rows(sweep, shares.pager, error) || !sweep_resident(&batch, sum, error))
            return false;
    }
    return true;
}

bool sweep_gathered(const sweep_request *request, double *sum, cofi_error *error)
{
    const factors *factors = request->strip->factors;
    division shares = divide(request);
    size_t others = request_others(request), bytes = shares.rows * copy_bytes(request);
    strip_limits limits = {request->strip->limits.threads, shares.pager, shares.tiles};
    gathered sweep = {request, factors};
    bool ok = pager_resize(factors->pager, shares.pager, error) &&
              (sweep.strip = strip_open(factors, limits, error)) &&
              (sweep.subsets = allocate(others, sizeof(row_subset), error)) &&
              (sweep.trial = allocate(others, sizeof(row_marks), error)) &&
              (sweep.copies = allocate_pages(bytes, error)) &&
              sweep_batches(&sweep, shares, sum, error);
    strip_close(sweep.strip);
    free(sweep.subsets);
    free(sweep.trial);
    free_pages(sweep.copies, bytes);
    memory_trim();
    return pager_resize(factors->pager, factors->capacity, error) && ok;
}
