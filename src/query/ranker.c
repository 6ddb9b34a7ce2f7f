#include "query/ranker.h"

#include "base/arithmetic.h"
#include "kernels/denormals.h"
#include "model/factors.h"

#include <math.h>

/* Keeps a bound above the score whichever way each was rounded. */
static const float rounding_slack = 1e-4F;

struct ranker {
    const kernels *kernels;
    size_t rank, panels_bytes;
    int threads;
    float *panels; /* each is its factors, its norms and its floors */

    ranking_rule rule;
    const query *queries;
    size_t count;
    hit_lists *lists;

    uint32_t block;
    target_weight weights[BLOCK_ROWS], bounds[BLOCK_ROWS / GROUP_TARGETS];
};

size_t ranker_query_memory(int rank)
{
    return ((size_t)rank + 2) * sizeof(float);
}

size_t ranker_memory(int rank)
{
    return sizeof(ranker) + PANEL_QUERIES * ranker_query_memory(rank);
}

ranker *ranker_open(int rank, size_t most_queries, int threads, cofi_error *error)
{
    ranker *ranker = allocate(1, sizeof *ranker, error);
    if (!ranker)
        return NULL;
    ranker->kernels = kernels_get(kernels_best());
    ranker->rank = (size_t)rank;
    ranker->threads = threads;
    ranker->panels_bytes = round_up(most_queries, PANEL_QUERIES) * ranker_query_memory(rank);
    if ((ranker->panels = allocate_pages(ranker->panels_bytes, error)))
        return ranker;
    free(ranker);
    return NULL;
}

void ranker_close(ranker *ranker)
{
    if (ranker)
        free_pages(ranker->panels, ranker->panels_bytes);
    free(ranker);
}

static query_panel panel_at(const ranker *ranker, size_t number)
{
    float *factors = ranker->panels + number * (ranker->rank + 2) * PANEL_QUERIES;
    float *norms = factors + ranker->rank * PANEL_QUERIES;
    return (query_panel){factors, norms, norms + PANEL_QUERIES, ranker->rank};
}

static size_t panel_count(const ranker *ranker)
{
    return divide_up(ranker->count, PANEL_QUERIES);
}

/* One panel is over before threads would have met at the first barrier of a busy machine. */
static int threads_for(const ranker *ranker)
{
    return (int)smaller((size_t)ranker->threads, panel_count(ranker));
}

static float norm_of(const ranker *ranker, factor_block block, size_t row)
{
    const float *values = block.rows + row * block.stride;
    return sqrtf(ranker->kernels->dot(values, values, block.stride));
}

/* A lane without a query has a floor that nothing beats. */
static void fill_lane(const ranker *ranker, factor_block rows, size_t number)
{
    query_panel panel = panel_at(ranker, number / PANEL_QUERIES);
    size_t lane = number % PANEL_QUERIES;
    query query = ranker->queries[smaller(number, ranker->count - 1)];
    float norm = norm_of(ranker, rows, query.row);
    float scale = ranker->rule.unit_queries && norm > 0 ? 1 / norm : 1;
    for (size_t k = 0; k < ranker->rank; k++)
        panel.factors[k * PANEL_QUERIES + lane] =
            scale * rows.rows[(size_t)query.row * rows.stride + k];
    panel.norms[lane] = scale * norm;
    panel.floors[lane] = number < ranker->count ? -INFINITY : INFINITY;
    ranker->lists->sizes[query.list] = 0;
}

void ranker_begin(ranker *ranker, ranking_rule rule, factor_block rows, const query *queries,
                  size_t count, hit_lists *lists)
{
    ranker->rule = rule;
    ranker->queries = queries;
    ranker->count = count;
    ranker->lists = lists;
#pragma omp parallel for num_threads(threads_for(ranker)) schedule(static, 8 * PANEL_QUERIES)
    for (size_t number = 0; number < panel_count(ranker) * PANEL_QUERIES; number++)
        fill_lane(ranker, rows, number);
}

typedef struct {
    const ranker *ranker;
    size_t first_query;
    float *floors;
} panel_work;

static void consider(void *context, size_t lane, uint32_t row, float score)
{
    const panel_work *work = context;
    const ranker *ranker = work->ranker;
    size_t query = work->first_query + lane, list = ranker->queries[query].list;
    hit found = {ranker->rule.judge(ranker->rule.context, query, row, score),
                 place_at(ranker->block, row)};
    if (found.score == -INFINITY)
        return;
    hit_lists_offer(ranker->lists, list, found);
    work->floors[lane] = hit_to_beat(ranker->lists, list).score;
}

static void weigh_group(ranker *ranker, factor_block targets, size_t group)
{
    target_weight bound = {0, -INFINITY};
    for (size_t row = group * GROUP_TARGETS; row < (group + 1) * GROUP_TARGETS; row++) {
        target_weight weight = {0, -INFINITY};
        if (row < targets.count) {
            float norm = norm_of(ranker, targets, row);
            weight =
                ranker->rule.weigh(ranker->rule.context, place_at(ranker->block, (uint32_t)row),
                                   targets.terms[row], norm);
            if (weight.offset > -INFINITY && weight.scale * norm > bound.scale)
                bound.scale = weight.scale * norm;
            if (weight.offset > bound.offset)
                bound.offset = weight.offset;
        }
        ranker->weights[row] = weight;
    }
    ranker->bounds[group] = (target_weight){bound.scale * (1 + rounding_slack), bound.offset};
}

void ranker_scan(ranker *ranker, uint32_t number, factor_block targets)
{
    ranker->block = number;
#pragma omp parallel num_threads(threads_for(ranker))
    {
        uint64_t mode = flush_denormals();
#pragma omp for
        for (size_t group = 0; group < divide_up(targets.count, GROUP_TARGETS); group++)
            weigh_group(ranker, targets, group);
#pragma omp for schedule(dynamic) nowait
        for (size_t i = 0; i < panel_count(ranker); i++) {
            query_panel panel = panel_at(ranker, i);
            ranker->kernels->find_candidates(
                panel, (target_block){targets, ranker->weights, ranker->bounds},
                (candidate_sink){consider, &(panel_work){ranker, i * PANEL_QUERIES, panel.floors}});
        }
        set_float_mode(mode);
    }
}

void ranker_end(ranker *ranker)
{
    hit_lists_sort(ranker->lists, ranker->queries, ranker->count, ranker->threads);
}
