/* Runs the schedule on a GPU, in launches of as many consecutive tiles as the card has room for. */
#include "train/executor.h"

#include "base/arithmetic.h"
#include "base/machine.h"
#include "base/random.h"
#include "train/cuda/blocks.h"
#include "train/cuda/feed.h"

/* What CUDA's runtime and driver keep resident in the process. */
static const size_t driver_bytes = 192 * MIB;

static const size_t most_parcel_ratings = 4 << 20;
static const double stretch_seconds = 0.2;

typedef struct {
    executor interface;
    factor_shape shape;
    cudaStream_t stream;
    card_blocks *blocks;
    feed *feed;
    double *sums;
} cuda_executor;

bool cuda_check(cofi_error *error)
{
    int cards = 0;
    cudaError_t result = cudaGetDeviceCount(&cards);
    if (result == cudaSuccess)
        result = card_probe();
    return result == cudaSuccess ||
           fail(error, COFI_UNSUPPORTED, "cannot use a GPU: %s",
                result == cudaErrorInsufficientDriver
                    ? "there is no NVIDIA driver, or it is older than this cofi's CUDA"
                    : cudaGetErrorString(result));
}

size_t cuda_host_memory(const store *store)
{
    return driver_bytes + feed_memory(store->most_ratings) +
           grid_tiles(store->grid) * sizeof(void *);
}

enum { PASS_BLOCKS = 2 * SIDES };

/* Lists the tile's two blocks of parameters, and then the pass's other two if it has any. */
static size_t pass_blocks(const pass *pass, grid grid, size_t tile, block_id ids[PASS_BLOCKS])
{
    for (side side = USERS; side <= ITEMS; side++) {
        uint32_t block = grid_block(grid, tile, side);
        ids[side] = (block_id){side, block, PARAMETERS};
        ids[SIDES + side] = (block_id){side, block, pass_other_plane(pass)};
    }
    return is_descent(pass->kind) ? SIDES : PASS_BLOCKS;
}

/* A stripe of the schedule, and how many of its tiles have been launched. */
typedef struct {
    stripe rows;
    uint64_t launched;
} stripe_cursor;

static bool has_tiles_left(const schedule *schedule, stripe_cursor at)
{
    return at.launched < (uint64_t)stripe_height(at.rows) * schedule->grid.blocks[ITEMS];
}

/* The tiles of a launch run at once, so they come by diagonals, which share the fewest blocks. */
static void gather_tiles(cuda_executor *cuda, const pass *pass, const schedule *schedule,
                         stripe_cursor *at)
{
    card_blocks_release(cuda->blocks);
    for (uint32_t height = stripe_height(at->rows); has_tiles_left(schedule, *at); at->launched++) {
        uint32_t along = (uint32_t)(at->launched % height);
        uint64_t column = (at->launched / height + along) % schedule->grid.blocks[ITEMS];
        size_t tile = schedule_tile(schedule, at->rows.first + along, (uint32_t)column);
        block_id ids[PASS_BLOCKS];
        if (store_ratings(cuda->shape.store, tile) == 0)
            continue;
        if (!feed_has_room(cuda->feed, tile) ||
            !card_blocks_hold(cuda->blocks, ids, pass_blocks(pass, schedule->grid, tile, ids)))
            return;
        feed_add(cuda->feed, tile);
    }
}

static bool fetch_blocks(cuda_executor *cuda, const pass *pass, cofi_error *error)
{
    const size_t *numbers;
    card_tile *tiles;
    size_t count = feed_tiles(cuda->feed, &numbers, &tiles);
    plane changing = pass->kind == PASS_DESCENT ? PARAMETERS : GRADIENT;
    for (size_t i = 0; i < count; i++) {
        card_block *where[] = {&tiles[i].users, &tiles[i].items, &tiles[i].other_users,
                               &tiles[i].other_items};
        block_id ids[PASS_BLOCKS];
        size_t blocks = pass_blocks(pass, cuda->shape.store->grid, numbers[i], ids);
        for (size_t j = 0; j < blocks; j++)
            if (!card_blocks_fetch(cuda->blocks, ids[j], ids[j].plane == changing, where[j], error))
                return false;
    }
    return true;
}

static bool run_stripe(cuda_executor *cuda, const pass *pass, const schedule *schedule, stripe rows,
                       cofi_error *error)
{
    card_launch launch = {.what = *pass, .stride = shape_stride(cuda->shape), .sums = cuda->sums};
    uint64_t before = (uint64_t)rows.first * schedule->grid.blocks[ITEMS];
    bool ok = true;
    for (stripe_cursor at = {rows}; ok && has_tiles_left(schedule, at);) {
        if (!feed_begin(cuda->feed, error))
            return false;
        gather_tiles(cuda, pass, schedule, &at);
        /* Ratings first: moving a block waits for the last launch, and decoding need not. */
        ok = feed_send_ratings(cuda->feed, error) && fetch_blocks(cuda, pass, error) &&
             feed_launch(cuda->feed, launch, random_at(schedule->key, SIDES + before + at.launched),
                         error);
    }
    return ok;
}

static bool run_stretch(executor *self, const pass *pass, const schedule *schedule, uint32_t *row,
                        pass_sums *sums, cofi_error *error)
{
    cuda_executor *cuda = (cuda_executor *)self;
    double deadline = machine_seconds() + stretch_seconds;
    pass_sums found = {0};
    bool ok = card_ok(cudaMemsetAsync(cuda->sums, 0, sizeof found, cuda->stream), error);
    do {
        stripe rows = schedule_stripe(schedule, *row, WINDOW_BLOCKS);
        ok = ok && run_stripe(cuda, pass, schedule, rows, error);
        *row = rows.end;
    } while (ok && *row < schedule->grid.blocks[USERS] && machine_seconds() < deadline);

    ok = ok &&
         card_ok(cudaMemcpyAsync(&found, cuda->sums, sizeof found, cudaMemcpyDeviceToHost,
                                 cuda->stream),
                 error) &&
         card_ok(cudaStreamSynchronize(cuda->stream), error);
    pass_sums_add(sums, &found);
    return ok;
}

static bool settle(executor *self, plane_set changing, cofi_error *error)
{
    return card_blocks_settle(((cuda_executor *)self)->blocks, changing, error);
}

static void close_executor(executor *self)
{
    cuda_executor *cuda = (cuda_executor *)self;
    feed_close(cuda->feed);
    card_blocks_close(cuda->blocks);
    cudaFree(cuda->sums);
    if (cuda->stream)
        cudaStreamDestroy(cuda->stream);
    free(cuda);
}

typedef struct {
    size_t slots, parcel_ratings, kept_ratings;
} division;

/* Blocks come before kept tiles: one that does not fit moves both ways, many times an epoch. */
static bool divide_card(factor_shape shape, size_t limit, size_t host_spare, division *shares,
                        cofi_error *error)
{
    size_t unused = 0, total = 0;
    if (!card_ok(cudaMemGetInfo(&unused, &total), error))
        return false;
    const store *store = shape.store;
    size_t bytes = smaller(limit ? limit : SIZE_MAX, unused / 10 * 9),
           slot_bytes = card_slot_bytes(shape);
    size_t least_slots = shape.planes > 1 ? PASS_BLOCKS : SIDES;
    size_t least = feed_memory(store->most_ratings) + least_slots * slot_bytes + sizeof(pass_sums);
    if (bytes < least)
        return fail(
            error, COFI_NO_MEMORY,
            "%.4gM of the GPU's memory is too little: this needs at least --device-memory %zuM",
            (double)bytes / MIB, (size_t)divide_up(least, MIB));

    size_t spare = bytes - least, ratings = store->record.info.ratings;
    size_t more = smaller(smaller(spare / 4, host_spare) / PARCELS / sizeof(card_rating),
                          smaller(most_parcel_ratings, ratings - store->most_ratings));
    shares->parcel_ratings = store->most_ratings + more;
    spare -= PARCELS * more * sizeof(card_rating);
    shares->slots = smaller(least_slots + spare / slot_bytes, shape_blocks(shape));
    spare -= (shares->slots - least_slots) * slot_bytes;
    shares->kept_ratings = smaller(spare / sizeof(card_rating), ratings);
    return true;
}

executor *cuda_executor_open(const factors *factors, size_t card_bytes, int threads, size_t spare,
                             cofi_error *error)
{
    cuda_executor *cuda = allocate(1, sizeof *cuda, error);
    if (!cuda)
        return NULL;
    cuda->interface = (executor){run_stretch, settle, close_executor};
    cuda->shape = factors->shape;
    division shares;
    if (divide_card(cuda->shape, card_bytes, spare, &shares, error) &&
        card_ok(cudaStreamCreateWithFlags(&cuda->stream, cudaStreamNonBlocking), error) &&
        card_ok(cudaMalloc((void **)&cuda->sums, sizeof(pass_sums)), error) &&
        (cuda->blocks = card_blocks_open(factors, shares.slots, cuda->stream, error)) &&
        (cuda->feed = feed_open(cuda->shape.store, shares.parcel_ratings, shares.kept_ratings,
                                threads, cuda->stream, error)))
        return &cuda->interface;
    close_executor(&cuda->interface);
    return NULL;
}
