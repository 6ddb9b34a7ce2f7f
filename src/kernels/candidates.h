/*
 * Scores a block of targets for a panel of queries, and keeps nothing: the few scores that beat
 * their query's floor are offered to the caller. Each lane is a query, so no sum crosses lanes.
 */
#ifndef KERNELS_CANDIDATES_H
#define KERNELS_CANDIDATES_H

#include "kernels/kernels.h"
#include "kernels/vector.h"

/* A patch of scores that fills half of the registers. */
enum { PATCH_TARGETS = QUADS == 4 ? 8 : 4, PANEL_VECTORS = PANEL_QUERIES / WIDTH };

KERNEL_INLINE void offer_lanes(query_panel panel, size_t first_query, size_t target, vec scores,
                               candidate_sink sink)
{
    for (unsigned lanes = lanes_of(scores > *vectors(panel.floors + first_query)); lanes;
         lanes &= lanes - 1)
        sink.offer(sink.context, first_query + (size_t)__builtin_ctz(lanes), (uint32_t)target,
                   scores[__builtin_ctz(lanes)]);
}

/* For the two vectors of queries from `v` on. */
KERNEL_INLINE void score_patch(query_panel panel, size_t v, target_block targets, size_t first,
                               candidate_sink sink)
{
    const float *rows[PATCH_TARGETS];
    vec scores[PATCH_TARGETS][2] = {0};
    unrolled_for (size_t t = 0; t < PATCH_TARGETS; t++)
        rows[t] = targets.block.rows +
                  (first + t < targets.block.count ? first + t : first) * targets.block.stride;
    for (size_t k = 0; k < panel.rank; k++)
        unrolled_for (size_t t = 0; t < PATCH_TARGETS; t++)
            unrolled_for (size_t i = 0; i < 2; i++)
                scores[t][i] += vectors(panel.factors)[k * PANEL_VECTORS + v + i] * rows[t][k];

    unsigned any = 0;
    unrolled_for (size_t t = 0; t < PATCH_TARGETS; t++)
        unrolled_for (size_t i = 0; i < 2; i++) {
            target_weight weight = targets.weights[first + t];
            scores[t][i] = scores[t][i] * weight.scale + weight.offset;
            any |= lanes_of(scores[t][i] > vectors(panel.floors)[v + i]);
        }
    if (!any)
        return;
    vec stored[PATCH_TARGETS][2];
    unrolled_for (size_t t = 0; t < PATCH_TARGETS; t++)
        unrolled_for (size_t i = 0; i < 2; i++)
            stored[t][i] = scores[t][i];
    for (size_t t = 0; t < PATCH_TARGETS; t++)
        for (size_t i = 0; i < 2; i++)
            offer_lanes(panel, (v + i) * WIDTH, first + t, stored[t][i], sink);
}

/* No product is more than that of the norms, so most groups need not be scored at all. */
KERNEL_INLINE unsigned may_reach(query_panel panel, size_t v, target_weight bound)
{
    return lanes_of(vectors(panel.norms)[v] * bound.scale + bound.offset >
                    vectors(panel.floors)[v]);
}

static void find_candidates(query_panel panel, target_block targets, candidate_sink sink)
{
    for (size_t group = 0; group * GROUP_TARGETS < targets.block.count; group++)
        unrolled_for (size_t v = 0; v < PANEL_VECTORS; v += 2)
            if (may_reach(panel, v, targets.bounds[group]) |
                may_reach(panel, v + 1, targets.bounds[group]))
                for (size_t t = 0; t < GROUP_TARGETS; t += PATCH_TARGETS)
                    score_patch(panel, v, targets, group * GROUP_TARGETS + t, sink);
}

#endif
