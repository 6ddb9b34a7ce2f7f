/*
 * Conversion is an external sort in four phases, each within the budget:
 *
 *     read    spool the ratings under the reader's numbers, and hand each batch's ids to a census
 *     place   count the ids, choose the grid, and give each id a place
 *     sort    read the spool again, with places for numbers, into the tiler's buckets
 *     write   build and compress the tiles, and then finish the id tables
 *
 * A base's ids join the census. If its grid still suits, its rows keep their places and the new
 * ratings are spliced into its tiles. Otherwise its ratings are sorted again, ahead of the new.
 */
#include "store/convert.h"

#include "base/arithmetic.h"
#include "base/pipeline.h"
#include "store/intake.h"
#include "store/stored_rows.h"
#include "store/title_table.h"
#include "store/values.h"

#include <inttypes.h>

/* Buffers beyond these sizes gain nothing, and cost a small job time. */
static const size_t most_id_buffers = 4 * MIB, most_rating_buffers = 64 * MIB;

/* Appended rows are not dealt by their counts, so only this share of the ratings may come so. */
static const double most_appended = 0.2;

typedef struct {
    folder *folder;
    cofi_input input;
    store_base base; /* whose store may be NULL */
    job job;
    store_record *record;
    size_t id_buffers; /* the spare of each census and each id writer */
    bool sums_counts;  /* since no rule for duplicates was given */
    bool ignores_stamps;

    intake intake;
    census *census[SIDES];
    census_totals totals[SIDES];
    tiler_request tiling; /* has a base when rows keep their places */
    id_writer *tables[SIDES];
    tiler *tiler;
    int tiler_threads;
} conversion;

/* For each thread, from the sort on. */
static size_t tiling_memory(const store *base)
{
    return larger(tiler_thread_memory(base), base ? stored_rows_memory(base) : 0);
}

/* Refuses a budget that is too small for any conversion, before anything is read. */
static bool plan(conversion *conversion, cofi_error *error)
{
    enum { USUAL_BLOCKS = 1024 };
    const store *base = conversion->base.store;
    size_t lasting = SIDES * (census_memory() + id_writer_memory(USUAL_BLOCKS));
    size_t for_grid = 5 * MIB,
           per_thread = larger(reader_memory() + reader_lane_memory(), tiling_memory(base));
    conversion->job.held += ledger_memory(base, conversion->input.more_count + 1);
    if (base)
        conversion->job.held +=
            spool_least_memory((size_t)base->grid.blocks[USERS] + base->grid.blocks[ITEMS]);
    allowance granted;
    if (!job_plan(&conversion->job, lasting + for_grid + per_thread, 0, &granted, error))
        return false;
    conversion->id_buffers = smaller(granted.spare / 32, most_id_buffers);
    conversion->job.held +=
        SIDES * (census_memory() + 2 * conversion->id_buffers) + 2 * (size_t)SPOOL_MOST_CHUNK;
    return true;
}

static bool open_census(conversion *conversion, side side, cofi_error *error)
{
    const store *base = conversion->base.store;
    const cofi_ids *erased = &conversion->base.erased[side];
    census *census = conversion->census[side] =
        census_create(conversion->folder, side, conversion->id_buffers, error);
    if (!census || !base)
        return census;
    size_t need = id_list_memory(erased);
    allowance unused;
    return id_block_memory(base, side, &need, error) &&
           job_plan(&conversion->job, need, 0, &unused, error) &&
           census_add_store(census, base, error) &&
           id_list_read(erased, side, &conversion->job, census_erase, census, error);
}

static bool read_phase(conversion *conversion, cofi_error *error)
{
    const store *base = conversion->base.store;
    intake *intake = &conversion->intake;
    *intake = (struct intake){&conversion->input, conversion->census, base};
    return open_census(conversion, USERS, error) && open_census(conversion, ITEMS, error) &&
           (!base || ledger_read(&intake->ledger, base, error)) &&
           ((base && !input_is_given(&conversion->input)) ||
            intake_read(intake, conversion->folder, &conversion->job, error));
}

static bool count_side(void *context, turn *turn, cofi_error *error)
{
    conversion *conversion = context;
    return census_count(conversion->census[turn->number], &conversion->job,
                        &conversion->totals[turn->number], error);
}

static bool place_side(void *context, turn *turn, cofi_error *error)
{
    conversion *conversion = context;
    side side = turn->number == USERS ? USERS : ITEMS;
    uint32_t blocks = conversion->tiling.grid.blocks[side];
    conversion->tables[side] =
        id_writer_create(conversion->folder, side, blocks, conversion->id_buffers, error);
    return conversion->tables[side] &&
           census_place(conversion->census[side], blocks, conversion->tiling.base,
                        conversion->tables[side], error);
}

static bool on_both_sides(conversion *conversion, pipeline_stage *work, cofi_error *error)
{
    int threads = (int)smaller((uint64_t)conversion->job.runtime.threads, SIDES);
    return job_progress(&conversion->job, (cofi_progress){"sorting ids", "ids", 0, 0}, error) &&
           pipeline_run((pipeline){NULL, work, NULL, conversion}, SIDES, threads, error);
}

static void report_erased(const conversion *conversion, side side)
{
    census_totals totals = conversion->totals[side];
    if (id_list_is_given(&conversion->base.erased[side]))
        job_notice(&conversion->job, "removing %" PRIu64 " of the %" PRIu64 " %s listed%s",
                   totals.erased, totals.erased + totals.not_found, side_name(side),
                   totals.not_found ? ": the others are not there" : "");
}

/* Erasing leaves gaps among the rows. */
static bool must_deal(const conversion *conversion)
{
    return conversion->base.must_rebuild || conversion->totals[USERS].erased ||
           conversion->totals[ITEMS].erased;
}

static bool can_append(const conversion *conversion, const uint64_t ids[SIDES], uint64_t rows)
{
    const store *base = conversion->base.store;
    uint64_t appended = base->record.history.appended + conversion->intake.counts.rows;
    return !must_deal(conversion) && (double)appended <= most_appended * (double)rows &&
           base->most_ratings <= HEAVY_TILE_RATINGS && grid_suits(base->grid, ids, rows) &&
           store_is_dealt(base);
}

static bool refuse_empty(cofi_error *error)
{
    return fail(error, COFI_BAD_INPUT, "removing those ids would leave no ratings");
}

static bool choose_grid(conversion *conversion, cofi_error *error)
{
    const store *base = conversion->base.store;
    const census_totals *totals = conversion->totals;
    const uint64_t ids[SIDES] = {totals[USERS].ids, totals[ITEMS].ids};
    uint64_t rows = conversion->intake.counts.rows + (base ? base->record.info.ratings : 0);
    uint64_t erased = larger(totals[USERS].erased_ratings, totals[ITEMS].erased_ratings);
    if (erased >= rows || !ids[USERS] || !ids[ITEMS])
        return refuse_empty(error);

    tiler_request *tiling = &conversion->tiling;
    *tiling = (tiler_request){grid_choose(ids[USERS], ids[ITEMS], rows - erased), rows - erased,
                              conversion->intake.rows.stamped && !conversion->ignores_stamps,
                              &conversion->input};
    if (base && can_append(conversion, ids, rows))
        tiling->base = base;
    if (base)
        tiling->grid = tiling->base ? base->grid : grid_with_room(tiling->grid, ids);
    return true;
}

static bool place_phase(conversion *conversion, cofi_error *error)
{
    if (!choose_grid(conversion, error))
        return false;
    grid grid = conversion->tiling.grid;
    cofi_store_info *info = &conversion->record->info;
    info->users = conversion->totals[USERS].ids;
    info->items = conversion->totals[ITEMS].ids;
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
    const store *base = conversion->base.store;
    const job *job = &conversion->job;
    tiler_request tiling = conversion->tiling;
    allowance granted;
    if (!job_plan(job, tiler_memory(tiling.grid, tiling.rows), tiling_memory(base), &granted,
                  error))
        return false;
    size_t spare = smaller(granted.spare * 3 / 4, most_rating_buffers);
    tiler *tiler = conversion->tiler = tiler_create(conversion->folder, tiling, spare, error);
    conversion->tiler_threads = granted.threads;
    bool ok = tiler &&
              (!base || tiling.base ||
               stored_rows_sort(base, conversion->census, tiler, job, granted.threads, error)) &&
              intake_sort(&conversion->intake, tiler, job, granted.threads, error);
    memory_trim();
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
    if (conversion->record->info.ratings == 0)
        return refuse_empty(error);
    tiler_close(conversion->tiler);
    conversion->tiler = NULL;
    memory_trim();
    size_t need = id_writer_finish_memory(conversion->tables[USERS]) +
                  id_writer_finish_memory(conversion->tables[ITEMS]);
    allowance granted;
    return job_plan(&conversion->job, need, 0, &granted, error) &&
           on_both_sides(conversion, finish_side, error);
}

static bool write_history(const conversion *conversion, cofi_error *error)
{
    const store *base = conversion->base.store;
    store_record *record = conversion->record, before = base ? base->record : (store_record){0};
    record->info.most_item_ratings = id_writer_most_ratings(conversion->tables[ITEMS]);
    record->info.duplicates += before.info.duplicates;
    record->info.unrated += before.info.unrated;
    record->info.bad_rows = before.info.bad_rows + conversion->intake.counts.bad;
    if (conversion->tiling.base)
        record->history.appended =
            before.history.appended + record->info.ratings - before.info.ratings;
    return ledger_write(&conversion->intake.ledger, conversion->folder, &record->history.ledger,
                        error);
}

static bool judge_values(conversion *conversion, cofi_error *error)
{
    const store *base = conversion->base.store;
    intake *intake = &conversion->intake;
    bool counts;
    if (!values_are_counts(intake, &counts, error))
        return false;
    conversion->record->info.counts = counts;
    conversion->record->info.unrated = intake->counts.unrated;
    if (counts && conversion->sums_counts) {
        conversion->input.duplicates = COFI_DUPLICATES_SUM;
        conversion->ignores_stamps = true;
    }
    return counts || !intake->counts.lacks_ratings || conversion->input.rating_column ||
           fail(error, COFI_BAD_INPUT,
                "an input has no ratings, and would join %s that does (--rating-column none counts "
                "each row as 1)",
                base ? "a model" : "another");
}

static bool write_ratings(conversion *conversion, cofi_error *error)
{
    if (!judge_values(conversion, error))
        return false;
    if (conversion->intake.replays && !must_deal(conversion))
        return fail(
            error, COFI_BAD_INPUT,
            "%s was already merged, before later updates, so this may be a retry or a change "
            "back: to merge it again, make it differ, as a time column would",
            input_path(&conversion->input, 0));
    report_erased(conversion, USERS);
    report_erased(conversion, ITEMS);
    if (conversion->base.store && conversion->intake.counts.rows == 0 && !must_deal(conversion))
        return store_share(conversion->base.store, conversion->folder, conversion->record, error);
    return place_phase(conversion, error) && sort_phase(conversion, error) &&
           write_phase(conversion, error) && write_history(conversion, error);
}

bool convert_onto(folder *folder, const cofi_input *ratings, store_base base, const job *job,
                  store_record *record, uint64_t *added, cofi_error *error)
{
    conversion conversion = {folder, *ratings, base, *job, record};
    if (base.store && input_is_given(ratings))
        reading_record_apply(&base.store->record.reading, &conversion.input, job);
    conversion.sums_counts = conversion.input.duplicates == COFI_DUPLICATES_USUAL;
    if (conversion.sums_counts)
        conversion.input.duplicates = COFI_DUPLICATES_LATEST;
    *record =
        (store_record){.reading = base.store ? base.store->record.reading : (reading_record){0}};
    for (size_t i = 0; !ratings->table && input_path(ratings, i); i++)
        folder_keep_as_private_as(folder, input_path(ratings, i));
    bool ok = (base.store || reading_record_of(ratings, &record->reading, error)) &&
              plan(&conversion, error) && inputs_check_paths(ratings, error) &&
              read_phase(&conversion, error) && on_both_sides(&conversion, count_side, error) &&
              write_ratings(&conversion, error);
    *added = conversion.intake.counts.rows;
    intake_free(&conversion.intake);
    tiler_close(conversion.tiler);
    for (side side = USERS; side <= ITEMS; side++) {
        census_close(conversion.census[side]);
        id_writer_close(conversion.tables[side]);
    }
    memory_trim();
    return ok && title_table_write(folder, ratings, base.store, job, record, error);
}

bool convert_into(folder *folder, const cofi_input *ratings, const job *job, store_record *record,
                  cofi_error *error)
{
    uint64_t added;
    return convert_onto(folder, ratings, (store_base){0}, job, record, &added, error);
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
