/* Rows that share nothing score 0, and those that share little can seldom enter a list. */
#include "query/shrunk_cosine.h"

typedef struct {
    shrinking rule;
    const kernels *kernels;
    uint32_t query_block, target_block;
    factor_block queries, targets;
} block_meeting;

static bool is_eligible(const block_meeting *meeting, query query, uint32_t row)
{
    return (meeting->query_block != meeting->target_block || row != query.row) &&
           shortlist_admits(meeting->rule.shortlist, place_at(meeting->target_block, row),
                            meeting->targets.terms[row]);
}

static float norm_of(const block_meeting *meeting, const float *row)
{
    return sqrtf(meeting->kernels->dot(row, row, meeting->targets.stride));
}

static float trust_in(const block_meeting *meeting, float shared)
{
    return shared / (shared + meeting->rule.shrink);
}

/* With fewer, even a cosine of 1 would not enter the list. The margin is for rounding. */
static float least_shared(const block_meeting *meeting, query query)
{
    float worst = hit_to_beat(&meeting->rule.shortlist->lists, query.list).score - 1e-6F;
    return worst > 0 ? meeting->rule.shrink * worst / (1 - worst) : 0;
}

static void offer_targets(const void *context, query query, shared_counts shared)
{
    const block_meeting *meeting = context;
    hit_lists *lists = &meeting->rule.shortlist->lists;
    size_t stride = meeting->targets.stride;
    const float *own = meeting->queries.rows + query.row * stride;
    float own_norm = norm_of(meeting, own), least = least_shared(meeting, query);
    for (size_t i = 0; i < shared.size; i++) {
        uint32_t row = shared.rows[i];
        float count = (float)shared.counts[row];
        if (count < least || !is_eligible(meeting, query, row))
            continue;
        const float *other = meeting->targets.rows + row * stride;
        float norms = own_norm * norm_of(meeting, other);
        float cosine = norms > 0 ? as_cosine(meeting->kernels->dot(own, other, stride) / norms) : 0;
        /* The row's own count lacks what training held out. */
        float trust = trust_in(meeting, fminf(count, meeting->targets.terms[row].ratings));
        hit offered = {cosine * trust, place_at(meeting->target_block, row)};
        if (is_worse(hit_to_beat(lists, query.list), offered)) {
            hit_lists_offer(lists, query.list, offered);
            least = least_shared(meeting, query);
        }
    }
    for (uint32_t row = 0; row < meeting->targets.count; row++) {
        hit stranger = {0, place_at(meeting->target_block, row)};
        if (!is_worse(hit_to_beat(lists, query.list), stranger))
            break;
        if (shared.counts[row] == 0 && is_eligible(meeting, query, row))
            hit_lists_offer(lists, query.list, stranger);
    }
}

bool shrunk_cosine_rank(shrinking rule, query_set set, cofi_error *error)
{
    block_meeting meeting = {rule, kernels_get(kernels_best()), set.block};
    block_id own = {rule.shortlist->side, set.block}, id = {own.side};
    if (!factors_acquire(rule.factors, own, TO_READ, &meeting.queries, error))
        return false;
    for (size_t i = 0; i < set.count; i++)
        rule.shortlist->lists.sizes[set.queries[i].list] = 0;
    bool ok = true;
    for (; ok && id.block < rule.factors->shape.store->grid.blocks[id.side]; id.block++) {
        if (!(ok = factors_acquire(rule.factors, id, TO_READ, &meeting.targets, error)))
            break;
        meeting.target_block = id.block;
        ok = overlap_count(rule.overlap, set, id.block, offer_targets, &meeting, error);
        factors_release(rule.factors, id);
    }
    factors_release(rule.factors, own);
    return ok;
}
