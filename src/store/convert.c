/*
 * Conversion is an external sort in four phases, each within the budget:
 *
 *     read    spool the ratings under the reader's numbers, and hand each batch's ids to a census
 *     place   count the ids, choose the grid, and give each id a place
 *     sort    read the spool again, with places for numbers, into the tiler's buckets
 *     write   build and compress the tiles, and then finish the id tables
 */
#include "store/convert.h"

#include "base/arithmetic.h"
#include "base/manifest.h"
#include "base/pipeline.h"
#include "store/census.h"
#include "store/row_spool.h"
#include "store/title_table.h"

/* Buffers beyond these sizes gain nothing, and cost a small job time. */
static const size_t most_id_buffers = 4 * MIB, most_rating_buffers = 64 * MIB;

typedef struct {
    folder *folder;
    const cofi_input *input;
    job job;
    store_record *record;
    size_t id_buffers; /* the spare of each census and each id writer */

    row_spool read;
    buffer batch_ends; /* in rows, as uint64_t */
    uint64_t ids[SIDES];
    grid grid;
    census *census[SIDES];
    id_writer *tables[SIDES];
    tiler *tiler;
    int tiler_threads;
} conversion;

/* Refuses a budget that is too small for any conversion, before anything is read. */
static bool plan(conversion *conversion, cofi_error *error)
{
    enum { USUAL_BLOCKS = 1024 };
    size_t lasting = SIDES * (census_memory() + id_writer_memory(USUAL_BLOCKS));
    size_t for_grid = 5 * MIB,
           per_thread = larger(reader_memory() + reader_lane_memory(), tiler_thread_memory());
    allowance granted;
    if (!job_plan(&conversion->job, lasting + for_grid + per_thread, 0, &granted, error))
        return false;
    conversion->id_buffers = smaller(granted.spare / 32, most_id_buffers);
    conversion->job.held +=
        SIDES * (census_memory() + 2 * conversion->id_buffers) + 2 * (size_t)SPOOL_MOST_CHUNK;
    return true;
}

static bool read_batches(conversion *conversion, reader *reader, cofi_error *error)
{
    while (!reader_finished(reader)) {
        if (!reader_read_batch(reader, UINT64_MAX, row_spool_add, &conversion->read, error) ||
            !census_add_batch(conversion->census[USERS], reader, error) ||
            !census_add_batch(conversion->census[ITEMS], reader, error))
            return false;
        if (!buffer_append(&conversion->batch_ends, &conversion->read.rows, sizeof(uint64_t),
                           error))
            return false;
    }
    conversion->record->info.unrated = reader_counts(reader).unrated;
    conversion->record->info.bad_rows = reader_counts(reader).bad;
    return true;
}

static bool read_phase(conversion *conversion, cofi_error *error)
{
    folder *folder = conversion->folder;
    allowance granted;
    reader *reader = NULL;
    bool ok =
        job_plan(&conversion->job, reader_memory(), reader_lane_memory(), &granted, error) &&
        (reader =
             reader_open(conversion->input, READ_TO_STORE, &conversion->job, granted, error)) &&
        (conversion->read.spool = spool_create(folder, 1, SIZE_MAX, error)) &&
        (conversion->census[USERS] = census_create(folder, USERS, conversion->id_buffers, error)) &&
        (conversion->census[ITEMS] = census_create(folder, ITEMS, conversion->id_buffers, error)) &&
        read_batches(conversion, reader, error);
    reader_close(reader);
    memory_trim();
    return ok;
}

static bool count_side(void *context, turn *turn, cofi_error *error)
{
    conversion *conversion = context;
    return census_count(conversion->census[turn->number], &conversion->job,
                        &conversion->ids[turn->number], error);
}

static bool place_side(void *context, turn *turn, cofi_error *error)
{
    conversion *conversion = context;
    side side = turn->number == USERS ? USERS : ITEMS;
    uint32_t blocks = conversion->grid.blocks[side];
    conversion->tables[side] =
        id_writer_create(conversion->folder, side, blocks, conversion->id_buffers, error);
    return conversion->tables[side] &&
           census_place(conversion->census[side], blocks, conversion->tables[side], error);
}

static bool on_both_sides(conversion *conversion, pipeline_stage *work, cofi_error *error)
{
    int threads = (int)smaller((uint64_t)conversion->job.runtime.threads, SIDES);
    return job_progress(&conversion->job, (cofi_progress){"sorting ids", "ids", 0, 0}, error) &&
           pipeline_run((pipeline){NULL, work, NULL, conversion}, SIDES, threads, error);
}

static bool place_phase(conversion *conversion, cofi_error *error)
{
    if (!on_both_sides(conversion, count_side, error))
        return false;
    const uint64_t *ids = conversion->ids;
    grid grid = conversion->grid = grid_choose(ids[USERS], ids[ITEMS], conversion->read.rows);
    cofi_store_info *info = &conversion->record->info;
    info->users = ids[USERS];
    info->items = ids[ITEMS];
    info->user_blocks = grid.blocks[USERS];
    info->item_blocks = grid.blocks[ITEMS];
    conversion->job.held +=
        id_writer_memory(grid.blocks[USERS]) + id_writer_memory(grid.blocks[ITEMS]);
    bool ok = on_both_sides(conversion, place_side, error);
    memory_trim();
    return ok;
}

/* A batch's places take a tenth of what its dictionaries did, and a piece far less than a tile. */
static bool sort_phase(conversion *conversion, cofi_error *error)
{
    uint64_t rows = conversion->read.rows;
    allowance granted;
    if (!job_plan(&conversion->job, tiler_memory(conversion->grid, rows), tiler_thread_memory(),
                  &granted, error))
        return false;
    conversion->tiler_threads = granted.threads;
    conversion->tiler =
        tiler_create(conversion->folder, conversion->grid, rows, conversion->read.stamped,
                     conversion->input, smaller(granted.spare * 3 / 4, most_rating_buffers), error);

    const uint64_t *ends = conversion->batch_ends.data;
    buffer places[SIDES] = {0};
    bool ok = conversion->tiler;
    for (size_t i = 0; ok && i < conversion->batch_ends.size / sizeof *ends; i++)
        ok = census_places(conversion->census[USERS], i, &places[USERS], error) &&
             census_places(conversion->census[ITEMS], i, &places[ITEMS], error) &&
             row_spool_sort(&conversion->read, ends[i], places, conversion->tiler, &conversion->job,
                            granted.threads, error);
    buffer_free(&places[USERS]);
    buffer_free(&places[ITEMS]);
    row_spool_free(&conversion->read);
    return ok;
}

static bool finish_side(void *context, turn *turn, cofi_error *error)
{
    conversion *conversion = context;
    return id_writer_finish(conversion->tables[turn->number],
                            &conversion->record->ids[turn->number], error);
}

static bool write_phase(conversion *conversion, cofi_error *error)
{
    if (!tiler_finish(conversion->tiler, &conversion->job, conversion->tiler_threads,
                      conversion->tables, conversion->record, error))
        return false;
    tiler_close(conversion->tiler);
    conversion->tiler = NULL;
    memory_trim();
    size_t need = id_writer_finish_memory(conversion->tables[USERS]) +
                  id_writer_finish_memory(conversion->tables[ITEMS]);
    allowance granted;
    return job_plan(&conversion->job, need, 0, &granted, error) &&
           on_both_sides(conversion, finish_side, error);
}

bool input_is_store(const cofi_input *input)
{
    cofi_error ignored;
    folder_kind kind = FOLDER_OTHER;
    file *folder = file_open(NULL, input->path, O_RDONLY | O_DIRECTORY, &ignored);
    bool is_ours = folder && (!manifest_kind(folder, &kind, &ignored) || kind != FOLDER_OTHER);
    file_close(folder);
    return is_ours && input->more_count == 0;
}

bool convert_into(folder *folder, const cofi_input *ratings, const job *job, store_record *record,
                  cofi_error *error)
{
    conversion conversion = {.folder = folder, .input = ratings, .job = *job, .record = record};
    *record = (store_record){0};
    bool ok = plan(&conversion, error) && inputs_check_paths(ratings, error) &&
              read_phase(&conversion, error) && place_phase(&conversion, error) &&
              sort_phase(&conversion, error) && write_phase(&conversion, error);
    row_spool_free(&conversion.read);
    buffer_free(&conversion.batch_ends);
    tiler_close(conversion.tiler);
    for (side side = USERS; side <= ITEMS; side++) {
        census_close(conversion.census[side]);
        id_writer_close(conversion.tables[side]);
    }
    memory_trim();
    return ok && title_table_write(folder, ratings, job, record, error);
}

cofi_status cofi_convert(const cofi_input *ratings, const char *path,
                         const cofi_convert_options *options, cofi_store_info *info,
                         cofi_error *error)
{
    cofi_convert_options chosen = options ? *options : (cofi_convert_options){0};
    job job;
    store_record record;
    folder *folder = NULL;
    bool ok = job_begin(&job, &chosen.runtime, error) &&
              (folder = folder_open(path, FOLDER_STORE, error)) &&
              (chosen.force || !folder_was_taken(folder) ||
               fail(error, COFI_EXISTS, "%s already exists (--force replaces it)", path)) &&
              convert_into(folder, ratings, &job, &record, error) &&
              folder_commit(folder, fields_to_json(store_record_fields, &record), error);
    folder_close(folder);
    if (ok && info)
        *info = store_describe(&record);
    return status_of(ok, error);
}
