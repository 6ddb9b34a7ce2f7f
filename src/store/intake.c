#include "store/intake.h"

typedef struct {
    size_t number[SIDES]; /* in each census */
    size_t input;         /* that its last rows are from */
    row_counts counts;    /* up to its end */
    bool is_skipped;
} batch;

static size_t batch_count(const intake *intake)
{
    return intake->batches.size / sizeof(batch);
}

static bool take_rows(void *context, const stamped_entry *entries, size_t count, bool stamped,
                      cofi_error *error)
{
    intake *intake = context;
    survey_values(&intake->values, entries, count);
    return row_spool_add(&intake->rows, entries, count, stamped, error);
}

static bool read_batch(intake *intake, reader *reader, cofi_error *error)
{
    if (!reader_read_batch(reader, UINT64_MAX, take_rows, intake, error))
        return false;
    batch read = {{census_batches(intake->census[USERS]), census_batches(intake->census[ITEMS])},
                  reader_input(reader),
                  reader_counts(reader)};
    return census_add_batch(intake->census[USERS], reader, error) &&
           census_add_batch(intake->census[ITEMS], reader, error) &&
           buffer_append(&intake->batches, &read, sizeof read, error);
}

static void skip_batch(intake *intake, batch *skipped)
{
    row_counts before = skipped == intake->batches.data ? (row_counts){0} : skipped[-1].counts;
    skipped->is_skipped = true;
    intake->counts.rows -= skipped->counts.rows - before.rows;
    intake->counts.unrated -= skipped->counts.unrated - before.unrated;
    intake->counts.bad -= skipped->counts.bad - before.bad;
    for (side side = USERS; side <= ITEMS; side++)
        census_skip_batch(intake->census[side], skipped->number[side]);
}

/* A pipe can be read only once, so an input is found to be known only after it has been read. */
static bool enter_inputs(intake *intake, const reader *reader, const job *job, cofi_error *error)
{
    batch *next = intake->batches.data, *end = next + batch_count(intake);
    intake->counts = reader_counts(reader);
    intake->replays = intake->counts.rows > 0;
    for (size_t i = 0; i <= intake->input->more_count; i++) {
        const char *path = input_path(intake->input, i);
        bool is_new;
        if (!ledger_add(&intake->ledger, reader_digest(reader, i), &is_new, error))
            return false;
        bool skips = intake->base && !is_new;
        intake->replays &= skips && !ledger_is_last(&intake->ledger, reader_digest(reader, i));
        if (skips)
            job_notice(job, "skipping %s, whose content has already been merged",
                       strcmp(path, "-") == 0 ? "standard input" : path);
        for (; next < end && next->input == i; next++)
            if (skips)
                skip_batch(intake, next);
    }
    return true;
}

bool intake_read(intake *intake, folder *folder, const job *job, cofi_error *error)
{
    allowance granted;
    reader *reader = NULL;
    bool ok = job_plan(job, reader_memory(), reader_lane_memory(), &granted, error) &&
              (reader = reader_open(intake->input, READ_TO_STORE, job, granted, error)) &&
              (intake->rows.spool = spool_create(folder, 1, SIZE_MAX, error));
    if (ok && intake->base) {
        reader_keep_inputs_apart(reader);
        reader_expect_scale(reader, &intake->base->record.info);
    }
    while (ok && !reader_finished(reader))
        ok = read_batch(intake, reader, error);
    ok = ok && enter_inputs(intake, reader, job, error);
    reader_close(reader);
    memory_trim();
    return ok;
}

bool intake_sort(intake *intake, tiler *tiler, const job *job, int threads, cofi_error *error)
{
    const batch *batches = intake->batches.data;
    buffer places[SIDES] = {0};
    bool ok = true;
    intake->rows.mixes_dates = intake->counts.time_forms == TIMES_MIXED;
    for (size_t i = 0; ok && i < batch_count(intake); i++) {
        batch next = batches[i];
        ok = next.is_skipped ? row_spool_skip(&intake->rows, next.counts.rows, error)
                             : census_places(intake->census[USERS], next.number[USERS],
                                             &places[USERS], error) &&
                                   census_places(intake->census[ITEMS], next.number[ITEMS],
                                                 &places[ITEMS], error) &&
                                   row_spool_sort(&intake->rows, next.counts.rows, places, tiler,
                                                  job, threads, error);
    }
    buffer_free(&places[USERS]);
    buffer_free(&places[ITEMS]);
    row_spool_free(&intake->rows);
    return ok;
}

void intake_free(intake *intake)
{
    ledger_free(&intake->ledger);
    row_spool_free(&intake->rows);
    buffer_free(&intake->batches);
}
