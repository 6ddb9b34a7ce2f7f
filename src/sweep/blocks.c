#include "sweep/blocks.h"

#include "base/arithmetic.h"
#include "base/pipeline.h"
#include "kernels/denormals.h"

/* Less than this for each thread is done before another has woken. */
static const size_t least_bytes = 256 * KIB;

typedef struct {
    const factors *factors;
    block_pass pass;
    size_t first;
    double *total, *of_lanes;
} visiting;

static double *sums_of(const visiting *visiting, const turn *turn)
{
    return visiting->of_lanes + (size_t)turn->lane * round_up(visiting->pass.sums, ROW_FLOATS);
}

static bool visit_block(void *context, turn *turn, cofi_error *error)
{
    const visiting *visiting = context;
    block_pass pass = visiting->pass;
    block_id id = shape_block(visiting->factors->shape, visiting->first + turn->number);
    factor_block blocks[MOST_PLANES];
    uint64_t mode = flush_denormals();
    bool ok = factors_acquire_planes(visiting->factors, id, pass.planes, blocks, error) &&
              pass.visit(pass.context, id, blocks,
                         memset(sums_of(visiting, turn), 0, pass.sums * sizeof(double)), error);
    factors_release_planes(visiting->factors, id, blocks);
    set_float_mode(mode);
    return ok;
}

static bool add_sums(void *context, turn *turn, cofi_error *error)
{
    (void)error;
    const visiting *visiting = context;
    const double *sums = sums_of(visiting, turn);
    for (size_t i = 0; i < visiting->pass.sums; i++)
        visiting->total[i] += sums[i];
    return true;
}

bool blocks_visit(const factors *factors, side first, side last, block_pass pass, int threads,
                  double *total, cofi_error *error)
{
    factor_shape shape = factors->shape;
    size_t start = shape_number(shape, (block_id){first}),
           end = shape_number(shape, (block_id){last, shape.store->grid.blocks[last]});
    size_t lanes = clamp(shape_capacity(shape, SIZE_MAX, SIZE_MAX) / shape.planes / least_bytes, 1,
                         (size_t)threads);
    visiting visiting = {factors, pass, start, total,
                         allocate(lanes * round_up(pass.sums, ROW_FLOATS), sizeof(double), error)};
    pager_clear_plan(factors->pager);
    for (size_t number = start; number < end; number++)
        factors_expect_planes(factors, shape_block(shape, number), pass.planes, number - start);
    pager_prefetch(factors->pager, lanes);
    bool ok = visiting.of_lanes && pipeline_run((pipeline){NULL, visit_block, add_sums, &visiting},
                                                end - start, (int)lanes, error);
    free(visiting.of_lanes);
    return ok;
}
