#include "store/tile_cache.h"

#include "base/arithmetic.h"

struct tile_cache {
    const store *store;
    side rows;
    tile *kept; /* for each tile; NULL when nothing fits */
    char *arena;
    size_t capacity;
    atomic_size_t used;
    int threads;
    tile_reader readers[];
};

static bool make_arena(tile_cache *cache, size_t bytes, cofi_error *error)
{
    size_t tiles = grid_tiles(cache->store->grid), all = 0;
    if (bytes <= tiles * sizeof(tile))
        return true;
    for (size_t number = 0; number < tiles; number++)
        all += tile_room(cache->store, cache->rows, number);
    cache->capacity = smaller(all, bytes - tiles * sizeof(tile));
    return (cache->kept = allocate(tiles, sizeof(tile), error)) &&
           (cache->arena = allocate_pages(cache->capacity, error));
}

tile_cache *tile_cache_open(const store *store, side rows, int threads, size_t bytes,
                            cofi_error *error)
{
    tile_cache *cache = allocate(1, sizeof *cache + (size_t)threads * sizeof(tile_reader), error);
    if (!cache)
        return NULL;
    cache->store = store;
    cache->rows = rows;
    cache->threads = threads;
    if (make_arena(cache, bytes, error))
        return cache;
    tile_cache_close(cache);
    return NULL;
}

void tile_cache_close(tile_cache *cache)
{
    if (!cache)
        return;
    for (int i = 0; i < cache->threads; i++)
        tile_reader_free(&cache->readers[i]);
    free_pages(cache->arena, cache->capacity);
    free(cache->kept);
    free(cache);
}

static bool is_kept(const tile_cache *cache, size_t number)
{
    return cache->kept && cache->kept[number].starts;
}

static void *claim_room(tile_cache *cache, size_t size)
{
    size_t start = cache->used;
    while (start + size <= cache->capacity)
        if (atomic_compare_exchange_weak(&cache->used, &start, start + size))
            return cache->arena + start;
    return NULL;
}

bool tile_cache_get(tile_cache *cache, int thread, size_t number, void *room, tile *decoded,
                    cofi_error *error)
{
    if (is_kept(cache, number)) {
        *decoded = cache->kept[number];
        return true;
    }
    void *lasting = claim_room(cache, tile_room(cache->store, cache->rows, number));
    if (!tile_read(&cache->readers[thread], cache->store, cache->rows, number,
                   lasting ? lasting : room, decoded, error))
        return false;
    if (lasting)
        cache->kept[number] = *decoded;
    return true;
}

void tile_cache_expect(const tile_cache *cache, size_t number)
{
    if (!is_kept(cache, number))
        tile_expect(cache->store, cache->rows, number);
}
