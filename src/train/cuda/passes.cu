/*
 * The three passes on a GPU.
 *
 * A group of threads walks a chunk of ratings with the user's row in registers. It adds its changes
 * atomically: to an item after each rating, and to the user when it moves on. The chunks of all the
 * tiles of a launch are shuffled together, which spreads out the ratings of each busy row.
 */
#include "train/cuda/rows.cuh"

typedef float lanes;
#include "kernels/step_rule.h"

enum { BLOCK_THREADS = 256 };

/*
 * Steps that are under way at once all answer the same error, and overshoot it if they add up to
 * more than 1. So a row with many ratings has its pace capped. A user's steps stay unseen for a
 * whole chunk; an item's for about two ratings.
 */
KERNEL_INLINE float capped_pace(const pass &descent, row_terms row, int unseen_ratings)
{
    /* Without biases, the factors carry the mean, and are that much stiffer. */
    float stiffness = descent.bias_rate > 0 ? descent.bias_rate : descent.rate / descent.unit;
    return fminf(row.pace,
                 row.share * (CHUNKS_PER_GROUP * CHUNK_RATINGS / unseen_ratings) / stiffness);
}

/* One group's way through the run of one user. */
template <pass_kind KIND, class row> struct visit {
    const pass &what;
    const card_tile &tile;
    uint32_t stride, user;
    row theta;
    row_terms terms;
    row other; /* theta as it was found, the gradient so far, or the direction */
    float other_bias;

    __device__ void begin(uint32_t next)
    {
        user = next;
        theta = row::load(tile.users, user, stride);
        terms = load_terms(tile.users, user);
        if (KIND == PASS_DESCENT) {
            terms.pace = capped_pace(what, terms, CHUNK_RATINGS);
            other = theta;
            other_bias = terms.bias;
        } else if (KIND == PASS_GRADIENT) {
            other = {};
            other_bias = 0;
        } else {
            other = row::load(tile.other_users, user, stride);
            other_bias = load_terms(tile.other_users, user).bias;
        }
    }

    __device__ void descend(uint32_t item, const row &x, row_terms item_terms, float residual)
    {
        row_step ours = step_of(&what, terms.bias, terms.pace, terms.share, 1, residual);
        row_step theirs = step_of(&what, item_terms.bias, capped_pace(what, item_terms, 2),
                                  item_terms.share, 1, residual);
        x.mix(theirs.keep - 1, theirs.gain * residual, theta)
            .add_to(tile.items, item, stride, theirs.nudge);
        theta = theta.mix(ours.keep, ours.gain * residual, x);
        terms.bias += ours.nudge;
    }

    __device__ void add_gradient(uint32_t item, const row &x, float residual)
    {
        theta.mix(-residual, 0, theta).add_to(tile.other_items, item, stride, -residual);
        other = other.mix(1, -residual, x);
        other_bias -= residual;
    }

    __device__ void add_line_terms(uint32_t item, const row &x, float r, float *sums) const
    {
        row along = row::load(tile.other_items, item, stride);
        float a = what.unit * (other.dot(x) + theta.dot(along) + other_bias +
                               load_terms(tile.other_items, item).bias);
        float b = what.unit * other.dot(along);
        sums[SUM_RA] += r * a;
        sums[SUM_AA] += a * a;
        sums[SUM_RB] += r * b;
        sums[SUM_AB] += a * b;
        sums[SUM_BB] += b * b;
    }

    __device__ void take(card_rating rating, float *sums)
    {
        row x = row::load(tile.items, rating.item, stride);
        row_terms item_terms = load_terms(tile.items, rating.item);
        float residual = rating.rating - what.mean - terms.bias - item_terms.bias - theta.dot(x);
        float r = residual * what.unit;
        sums[SUM_RR] += r * r;
        if (KIND == PASS_DESCENT)
            descend(rating.item, x, item_terms, residual);
        else if (KIND == PASS_GRADIENT)
            add_gradient(rating.item, x, residual);
        else
            add_line_terms(rating.item, x, r, sums);
    }

    __device__ void end() const
    {
        if (KIND == PASS_DESCENT)
            theta.mix(1, -1, other).add_to(tile.users, user, stride, terms.bias - other_bias);
        else if (KIND == PASS_GRADIENT)
            other.add_to(tile.other_users, user, stride, other_bias);
    }
};

KERNEL_INLINE card_tile tile_of(const card_launch &launch, uint32_t chunk)
{
    const card_tile *tile = launch.tiles;
    for (uint32_t left = launch.tile_count; left > 1; left -= left / 2)
        tile += tile[left / 2].first_chunk <= chunk ? left / 2 : 0;
    return *tile;
}

template <pass_kind KIND, class row>
KERNEL_INLINE void run_chunk(const card_launch &launch, uint32_t chunk, float *sums)
{
    card_tile tile = tile_of(launch, chunk);
    uint32_t at = (chunk - tile.first_chunk) * CHUNK_RATINGS,
             end = min(at + CHUNK_RATINGS, tile.count);
    visit<KIND, row> visit = {launch.what, tile, launch.stride};
    card_rating rating = tile.ratings[at];
    visit.begin(rating.user);
    for (; at < end; at++) {
        card_rating next = tile.ratings[min(at + 1, end - 1)];
        visit.take(rating, sums);
        if (next.user != rating.user) {
            visit.end();
            visit.begin(next.user);
        }
        rating = next;
    }
    visit.end();
}

template <pass_kind KIND, int THREADS, int QUADS>
static __global__ __launch_bounds__(BLOCK_THREADS) void run_chunks(const card_launch launch,
                                                                   uint32_t groups)
{
    constexpr int sum_count = KIND == PASS_LINE ? PASS_SUMS : 1;
    uint32_t group = (blockIdx.x * BLOCK_THREADS + threadIdx.x) / THREADS;
    if (group >= groups)
        return;
    double totals[sum_count] = {};
    for (uint64_t turn = group; turn < launch.chunks; turn += groups) {
        float sums[PASS_SUMS] = {};
        uint32_t chunk = (launch.shuffle_first + turn * launch.shuffle_stride) % launch.chunks;
        run_chunk<KIND, spread_row<THREADS, QUADS>>(launch, chunk, sums);
        for (int i = 0; i < sum_count; i++)
            totals[i] += sums[i];
    }
    for (int i = 0; i < sum_count && threadIdx.x % THREADS == 0; i++)
        atomicAdd(launch.sums + i, totals[i]);
}

/* No more groups than the card runs at once: a later wave would have it nearly to itself. */
template <pass_kind KIND, int THREADS, int QUADS>
static cudaError_t start(const card_launch &launch, cudaStream_t stream)
{
    auto kernel = run_chunks<KIND, THREADS, QUADS>;
    int resident_blocks = 0, unused = 0;
    cudaError_t status =
        cudaOccupancyMaxPotentialBlockSize(&resident_blocks, &unused, kernel, 0, BLOCK_THREADS);
    if (status != cudaSuccess)
        return status;
    uint32_t useful = KIND == PASS_DESCENT ? 1 + launch.chunks / CHUNKS_PER_GROUP : launch.chunks;
    uint32_t groups = min(useful, uint32_t(resident_blocks) * (BLOCK_THREADS / THREADS));
    cudaGetLastError(); /* forgets any earlier error, which has been reported */
    kernel<<<(groups * THREADS + BLOCK_THREADS - 1) / BLOCK_THREADS, BLOCK_THREADS, 0, stream>>>(
        launch, groups);
    return cudaGetLastError();
}

template <pass_kind KIND>
static cudaError_t start_by_rank(const card_launch &launch, cudaStream_t stream)
{
    return launch.stride <= 16    ? start<KIND, 4, 1>(launch, stream)
           : launch.stride <= 32  ? start<KIND, 8, 1>(launch, stream)
           : launch.stride <= 64  ? start<KIND, 16, 1>(launch, stream)
           : launch.stride <= 128 ? start<KIND, 32, 1>(launch, stream)
           : launch.stride <= 256 ? start<KIND, 32, 2>(launch, stream)
                                  : start<KIND, 32, 8>(launch, stream);
}

cudaError_t card_run(const card_launch *launch, cudaStream_t stream)
{
    return launch->what.kind == PASS_DESCENT    ? start_by_rank<PASS_DESCENT>(*launch, stream)
           : launch->what.kind == PASS_GRADIENT ? start_by_rank<PASS_GRADIENT>(*launch, stream)
                                                : start_by_rank<PASS_LINE>(*launch, stream);
}

cudaError_t card_probe(void)
{
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, run_chunks<PASS_DESCENT, 8, 1>);
}
