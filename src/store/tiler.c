#include "store/tiler.h"

#include "base/arithmetic.h"
#include "base/pipeline.h"
#include "store/bucket.h"

#include <omp.h>

/* Light tiles share a bucket up to this many ratings, so that there are few buffers to keep. */
enum { BUCKET_RATINGS = TILE_RATINGS / 4 };

struct tiler {
    folder *folder;
    spool *spool; /* the buckets, and then one for the erased entries */
    buckets buckets;
    uint64_t rows;

    /* While finishing. */
    const job *job;
    bucket_builder *builders;
    pack_writer *packs[SIDES];
    id_writer **ids;
    omp_lock_t ids_lock;
    uint64_t repeats;
    rating_sums sums;
};

static size_t bucket_count(grid grid, uint64_t rows)
{
    size_t tiles = grid_tiles(grid);
    size_t count = divide_up(tiles, larger(1, BUCKET_RATINGS * tiles / rows));
    /* With a common factor, an item block's tiles would all fall into a few buckets. */
    return count == tiles ? tiles : next_coprime(count, grid.blocks[ITEMS]);
}

size_t tiler_memory(grid grid, uint64_t rows)
{
    return spool_least_memory(bucket_count(grid, rows) + 1) + SIDES * pack_memory(grid_tiles(grid));
}

size_t tiler_thread_memory(const store *base)
{
    return bucket_builder_memory(base);
}

tiler *tiler_create(folder *folder, tiler_request request, size_t spare, cofi_error *error)
{
    tiler *tiler = allocate(1, sizeof *tiler, error);
    if (!tiler)
        return NULL;
    size_t count = bucket_count(request.grid, request.rows);
    tiler->folder = folder;
    tiler->rows = request.rows;
    tiler->spool = spool_create(folder, count + 1, spool_least_memory(count + 1) + spare, error);
    tiler->buckets =
        (buckets){tiler->spool, count, request.grid, request.stamped, request.input, request.base};
    tiler->sums = sums_of_nothing();
    omp_init_lock(&tiler->ids_lock);
    if (tiler->spool)
        return tiler;
    tiler_close(tiler);
    return NULL;
}

void tiler_close(tiler *tiler)
{
    if (!tiler)
        return;
    omp_destroy_lock(&tiler->ids_lock);
    spool_close(tiler->spool);
    pack_writer_close(tiler->packs[USERS]);
    pack_writer_close(tiler->packs[ITEMS]);
    free(tiler);
}

void grouped_entries_free(grouped_entries *group)
{
    buffer_free(&group->bytes);
    buffer_free(&group->ends);
}

static size_t bucket_of(buckets buckets, entry entry)
{
    if (entry.of[USERS] == NOWHERE || entry.of[ITEMS] == NOWHERE)
        return buckets.count;
    size_t tile = grid_tile_of(buckets.grid, entry);
    return tile < buckets.count ? tile : tile % buckets.count;
}

bool tiler_group(const tiler *tiler, const stamped_entry *entries, size_t count,
                 grouped_entries *group, cofi_error *error)
{
    buckets buckets = tiler->buckets;
    size_t size = entry_bytes(buckets.stamped);
    char *bytes = buffer_resize(&group->bytes, count * size, error);
    uint32_t *ends =
        bytes ? buffer_resize(&group->ends, (buckets.count + 2) * sizeof *ends, error) : NULL;
    if (!ends)
        return false;
    memset(ends, 0, group->ends.size);
    for (size_t i = 0; i < count; i++)
        ends[bucket_of(buckets, entries[i].entry) + 1]++;
    for (size_t bucket = 1; bucket < group->ends.size / sizeof *ends; bucket++)
        ends[bucket] += ends[bucket - 1];
    for (size_t i = 0; i < count; i++) {
        char *to = bytes + size * ends[bucket_of(buckets, entries[i].entry)]++;
        if (buckets.stamped)
            memcpy(to, &entries[i], sizeof(stamped_entry));
        else
            memcpy(to, &entries[i].entry, sizeof(entry));
    }
    return true;
}

bool tiler_add(tiler *tiler, const grouped_entries *group, cofi_error *error)
{
    const uint32_t *ends = group->ends.data;
    size_t size = entry_bytes(tiler->buckets.stamped);
    for (size_t bucket = 0, start = 0; bucket <= tiler->buckets.count; start = ends[bucket++])
        if (start < ends[bucket] &&
            !spool_append(tiler->spool, bucket, (char *)group->bytes.data + start * size,
                          (ends[bucket] - start) * size, error))
            return false;
    return true;
}

static bool discount(const tiler *tiler, entry entry, cofi_error *error)
{
    for (side side = USERS; side <= ITEMS; side++)
        if (entry.of[side] != NOWHERE &&
            !id_writer_discount(tiler->ids[side], entry.of[side], error))
            return false;
    return true;
}

static bool discount_erased(const tiler *tiler, cofi_error *error)
{
    spool_cursor cursor = {0};
    stamped_entry erased;
    bool ok = true;
    for (spool_rewind(&cursor, tiler->spool, tiler->buckets.count); ok && cursor.left;)
        ok = entries_read(&cursor, &erased, 1, tiler->buckets.stamped, error) &&
             discount(tiler, erased.entry, error);
    spool_cursor_free(&cursor);
    return ok;
}

static bool discount_repeats(void *context, const entry *entries, size_t count, cofi_error *error)
{
    tiler *tiler = context;
    bool ok = true;
    omp_set_lock(&tiler->ids_lock);
    for (size_t i = 0; ok && i < count; i++)
        ok = discount(tiler, entries[i], error);
    tiler->repeats += count;
    omp_unset_lock(&tiler->ids_lock);
    return ok;
}

static bool build_bucket(void *context, turn *turn, cofi_error *error)
{
    tiler *tiler = context;
    return bucket_build(&tiler->builders[turn->lane], &tiler->buckets, turn->number,
                        discount_repeats, tiler, error);
}

static bool write_bucket(void *context, turn *turn, cofi_error *error)
{
    tiler *tiler = context;
    const bucket_builder *builder = &tiler->builders[turn->lane];
    const built_tile *built = builder->tiles.data;
    const char *frames = builder->frames.data;
    for (size_t i = 0; i < builder->tiles.size / sizeof *built; i++)
        for (side side = USERS; side <= ITEMS; side++)
            if (!pack_put(tiler->packs[side], built[i].tile, frames + built[i].frames[side].start,
                          built[i].frames[side].size, built[i].ratings, error))
                return false;
    sums_merge(&tiler->sums, &builder->sums);
    uint64_t done = tiler->rows / tiler->buckets.count * (turn->number + 1);
    return job_progress(tiler->job, (cofi_progress){"compressing", "ratings", done, tiler->rows},
                        error);
}

static void summarise(const tiler *tiler, cofi_store_info *info)
{
    sums_describe(&tiler->sums, info);
    info->duplicates += tiler->repeats;
    /* An input that has its own mark for unrated means its zeros. */
    if (info->unrated == 0 && sums_have_suspect_zeros(&tiler->sums))
        job_notice(tiler->job, "0 is the commonest rating, and far from the rest: if it means "
                               "unrated, give --missing 0");
    else if (info->unrated == 0 && sums_have_suspect_minus_ones(&tiler->sums))
        job_notice(tiler->job, "-1 lies apart from the other ratings: if it means unrated, give "
                               "--missing -1");
}

bool tiler_finish(tiler *tiler, const job *job, int threads, id_writer *ids[SIDES],
                  store_record *record, cofi_error *error)
{
    size_t tiles = grid_tiles(tiler->buckets.grid);
    tiler->job = job;
    tiler->ids = ids;
    tiler->builders = allocate((size_t)threads, sizeof *tiler->builders, error);
    if (!tiler->builders)
        return false;
    bool ok = discount_erased(tiler, error) &&
              (tiler->packs[USERS] = pack_create(tiler->folder, "csr", error)) &&
              (tiler->packs[ITEMS] = pack_create(tiler->folder, "csc", error)) &&
              pipeline_run((pipeline){NULL, build_bucket, write_bucket, tiler},
                           tiler->buckets.count, threads, error) &&
              pack_finish(tiler->packs[USERS], tiles, &record->tiles[USERS], error) &&
              pack_finish(tiler->packs[ITEMS], tiles, &record->tiles[ITEMS], error);
    for (int lane = 0; lane < threads; lane++)
        bucket_builder_free(&tiler->builders[lane]);
    free(tiler->builders);
    if (ok)
        summarise(tiler, &record->info);
    return ok;
}
