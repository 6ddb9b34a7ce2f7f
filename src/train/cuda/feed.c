#include "train/cuda/feed.h"

#include "base/arithmetic.h"
#include "base/pipeline.h"
#include "store/tile_cache.h"

/* Keeps a launch well under a second at any rank, and its chunks within 32 bits. */
enum { LAUNCH_CHUNKS = (128 << 20) / CHUNK_RATINGS };

typedef struct {
    card_tile tiles[LAUNCH_TILES];
    card_rating ratings[];
} contents;

typedef struct {
    contents *on_host, *on_card;
    cudaEvent_t arrived, used;
} parcel;

struct feed {
    const store *store;
    tile_cache *decoder;
    int threads;
    cudaStream_t compute, transfer;
    parcel parcels[PARCELS], *parcel;
    size_t parcel_ratings;

    card_rating *kept;
    size_t kept_room, kept_used;
    const card_rating **kept_at; /* for each tile of the store */

    /* The launch under way. */
    size_t count, new_ratings;
    uint32_t chunks;
    size_t numbers[LAUNCH_TILES], offsets[LAUNCH_TILES]; /* in the parcel, unless it is kept */
};

static size_t parcel_bytes(size_t ratings)
{
    return sizeof(contents) + ratings * sizeof(card_rating);
}

size_t feed_memory(size_t parcel_ratings)
{
    return PARCELS * parcel_bytes(parcel_ratings);
}

static bool open_parcel(parcel *parcel, size_t bytes, cofi_error *error)
{
    return card_ok(cudaMallocHost((void **)&parcel->on_host, bytes), error) &&
           card_ok(cudaMalloc((void **)&parcel->on_card, bytes), error) &&
           card_ok(cudaEventCreateWithFlags(&parcel->arrived, cudaEventDisableTiming), error) &&
           card_ok(cudaEventCreateWithFlags(&parcel->used, cudaEventDisableTiming), error);
}

feed *feed_open(const store *store, size_t parcel_ratings, size_t kept_ratings, int threads,
                cudaStream_t compute, cofi_error *error)
{
    feed *feed = allocate(1, sizeof *feed, error);
    if (!feed)
        return NULL;
    feed->store = store;
    feed->threads = threads;
    feed->compute = compute;
    feed->parcel = feed->parcels;
    feed->parcel_ratings = parcel_ratings;
    feed->kept_room = kept_ratings;
    bool ok = (feed->decoder = tile_cache_open(store, USERS, threads, 0, error)) &&
              (feed->kept_at = allocate(grid_tiles(store->grid), sizeof(card_rating *), error)) &&
              card_ok(cudaStreamCreateWithFlags(&feed->transfer, cudaStreamNonBlocking), error) &&
              card_ok(cudaMalloc((void **)&feed->kept, kept_ratings * sizeof(card_rating)), error);
    for (size_t i = 0; ok && i < PARCELS; i++)
        ok = open_parcel(&feed->parcels[i], parcel_bytes(parcel_ratings), error);
    if (ok)
        return feed;
    feed_close(feed);
    return NULL;
}

void feed_close(feed *feed)
{
    if (!feed)
        return;
    for (parcel *parcel = feed->parcels; parcel < feed->parcels + PARCELS; parcel++) {
        cudaFree(parcel->on_card);
        cudaFreeHost(parcel->on_host);
        if (parcel->arrived)
            cudaEventDestroy(parcel->arrived);
        if (parcel->used)
            cudaEventDestroy(parcel->used);
    }
    if (feed->transfer)
        cudaStreamDestroy(feed->transfer);
    cudaFree(feed->kept);
    free(feed->kept_at);
    tile_cache_close(feed->decoder);
    free(feed);
}

bool feed_begin(feed *feed, cofi_error *error)
{
    feed->parcel = &feed->parcels[(feed->parcel - feed->parcels + 1) % PARCELS];
    feed->count = feed->new_ratings = feed->chunks = 0;
    return card_ok(cudaEventSynchronize(feed->parcel->used), error);
}

static size_t ratings_to_send(const feed *feed, size_t tile)
{
    return feed->kept_at[tile] ? 0 : store_ratings(feed->store, tile);
}

bool feed_has_room(const feed *feed, size_t tile)
{
    return feed->count < LAUNCH_TILES && feed->chunks < LAUNCH_CHUNKS &&
           feed->new_ratings + ratings_to_send(feed, tile) <= feed->parcel_ratings;
}

void feed_add(feed *feed, size_t tile)
{
    uint32_t ratings = store_ratings(feed->store, tile);
    feed->parcel->on_host->tiles[feed->count] =
        (card_tile){feed->kept_at[tile], ratings, feed->chunks};
    feed->numbers[feed->count] = tile;
    feed->offsets[feed->count++] = feed->new_ratings;
    feed->new_ratings += ratings_to_send(feed, tile);
    feed->chunks += (uint32_t)divide_up(ratings, CHUNK_RATINGS);
    if (!feed->kept_at[tile])
        tile_cache_expect(feed->decoder, tile);
}

size_t feed_tiles(const feed *feed, const size_t **numbers, card_tile **tiles)
{
    *numbers = feed->numbers;
    *tiles = feed->parcel->on_host->tiles;
    return feed->count;
}

static bool pack_tile(void *context, turn *turn, cofi_error *error)
{
    feed *feed = context;
    size_t number = feed->numbers[turn->number];
    card_rating *out = feed->parcel->on_host->ratings + feed->offsets[turn->number];
    tile tile = {0};
    if (!feed->kept_at[number] &&
        !tile_cache_get(feed->decoder, turn->lane, number, NULL, &tile, error))
        return false;
    for (size_t run = 0; run < tile.runs; run++)
        for (size_t at = tile.starts[run]; at < tile.starts[run + 1]; at++)
            out[at] = (card_rating){tile.rows[run], tile.columns[at], tile.ratings[at]};
    return true;
}

bool feed_send_ratings(feed *feed, cofi_error *error)
{
    parcel *parcel = feed->parcel;
    if (feed->new_ratings == 0)
        return true;
    if (!pipeline_run((pipeline){NULL, pack_tile, NULL, feed}, feed->count, feed->threads, error))
        return false;

    bool keep = feed->kept_used + feed->new_ratings <= feed->kept_room;
    card_rating *target = keep ? feed->kept + feed->kept_used : parcel->on_card->ratings;
    feed->kept_used += keep ? feed->new_ratings : 0;
    for (size_t i = 0; i < feed->count; i++) {
        card_tile *tile = &parcel->on_host->tiles[i];
        if (!tile->ratings) {
            tile->ratings = target + feed->offsets[i];
            feed->kept_at[feed->numbers[i]] = keep ? tile->ratings : NULL;
        }
    }
    return card_ok(cudaMemcpyAsync(target, parcel->on_host->ratings,
                                   feed->new_ratings * sizeof(card_rating), cudaMemcpyHostToDevice,
                                   feed->transfer),
                   error) &&
           card_ok(cudaEventRecord(parcel->arrived, feed->transfer), error) &&
           card_ok(cudaStreamWaitEvent(feed->compute, parcel->arrived, 0), error);
}

bool feed_launch(feed *feed, card_launch launch, uint64_t key, cofi_error *error)
{
    parcel *parcel = feed->parcel;
    if (feed->count == 0)
        return true;
    launch.tiles = parcel->on_card->tiles;
    launch.tile_count = (uint32_t)feed->count;
    launch.chunks = feed->chunks;
    /* Steps of about the golden ratio keep the chunks of any one run far apart in time. */
    launch.shuffle_first = (uint32_t)(key % feed->chunks);
    launch.shuffle_stride =
        (uint32_t)next_coprime((uint64_t)(0.6180339887 * feed->chunks), feed->chunks);
    return card_ok(cudaMemcpyAsync(parcel->on_card->tiles, parcel->on_host->tiles,
                                   feed->count * sizeof(card_tile), cudaMemcpyHostToDevice,
                                   feed->compute),
                   error) &&
           card_ok(card_run(&launch, feed->compute), error) &&
           card_ok(cudaEventRecord(parcel->used, feed->compute), error);
}
