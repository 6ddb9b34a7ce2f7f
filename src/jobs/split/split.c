/*
 * A split has three phases, each within the budget:
 *
 *     read     spool each row twice: as a line in the transcript, and as a note in the logbook
 *     choose   gather the notes into pairs, find the cut, and record which rows are tested
 *     write    deal the lines out to the two files
 */
#include <cofi/split.h>

#include "base/arithmetic.h"
#include "input/reader.h"
#include "jobs/split/cut.h"
#include "jobs/split/paths.h"
#include "jobs/split/roster.h"
#include "jobs/split/transcript.h"

static const double usual_test_fraction = 0.1;
static const size_t most_note_buffers = 33 * MIB; /* more gains nothing */

typedef struct {
    const cofi_input *input;
    cofi_split_options options;
    double after;
    job job;
    folder *scratch;
    cofi_output *outputs[SETS];

    size_t note_buffers;
    reader *reader;
    uint64_t most_ids[SIDES];
    transcript *transcript;
    logbook logbook;
    cut cut;
    roster rosters[SIDES];
    verdicts *verdicts;
    cofi_split_summary summary;
} split;

const char *const *cofi_split_order_names(void)
{
    static const char *const names[] = {"usual", "random", "time", NULL};
    return names;
}

cofi_split_options cofi_split_defaults(void)
{
    return (cofi_split_options){.test_fraction = NAN, .seed = 1};
}

static bool check_options(split *split, cofi_error *error)
{
    cofi_split_options *options = &split->options;
    if (options->by == COFI_SPLIT_USUAL)
        options->by = options->after ? COFI_SPLIT_TIME : COFI_SPLIT_RANDOM;
    if ((unsigned)options->by > COFI_SPLIT_TIME)
        return fail(error, COFI_BAD_ARGUMENT, "--by takes random or time");
    if (!isnan(options->test_fraction) + (options->leave_out != 0) + (options->after != NULL) > 1)
        return fail(error, COFI_BAD_ARGUMENT,
                    "give only one of --test-fraction, --leave-out and --after");
    if (options->test_fraction <= 0 || options->test_fraction >= 1)
        return fail(error, COFI_BAD_ARGUMENT,
                    "--test-fraction must be between 0 and 1, such as 0.2");
    if (options->leave_out < 0 || options->leave_out > COFI_MAX_LEAVE_OUT)
        return fail(error, COFI_BAD_ARGUMENT, "--leave-out must be from 1 to %d",
                    COFI_MAX_LEAVE_OUT);
    if (!options->after)
        return true;
    if (options->by != COFI_SPLIT_TIME)
        return fail(error, COFI_BAD_ARGUMENT, "--after goes with --by time");
    split->after =
        time_parse_any((cofi_text){options->after, strlen(options->after)}, ORDER_UNKNOWN);
    return !isnan(split->after) ||
           fail(error, COFI_BAD_ARGUMENT,
                "--after takes a number or a date such as 2024-01-31, not \"%s\"", options->after);
}

static size_t reading_lane_memory(void)
{
    return reader_lane_memory() + verbatim_memory();
}

/* Refuses a budget that is too small before anything is read. Choosing needs less than reading. */
static bool plan(split *split, cofi_error *error)
{
    allowance granted;
    split->job.held += transcript_memory() + logbook_memory();
    if (!job_plan(&split->job, reader_memory() + reading_lane_memory(), 0, &granted, error))
        return false;
    size_t more = smaller(granted.spare / 2, most_note_buffers - logbook_memory());
    split->note_buffers = logbook_memory() + more;
    split->job.held += more;
    return true;
}

/* The reader's hash has only 56 bits for a long id, and here no text tells two ids apart. */
static uint64_t fingerprint(cofi_text id)
{
    return id.size > SHORT_ID_BYTES ? XXH3_64bits(id.bytes, id.size) : id_hash(id);
}

static bool take_rows(void *context, const stamped_entry *entries, size_t count, bool stamped,
                      cofi_error *error)
{
    (void)stamped;
    split *split = context;
    const char *kept = reader_verbatim(split->reader);
    bool by_time = split->options.by == COFI_SPLIT_TIME;
    bool ok = transcript_take_columns(split->transcript, reader_inputs(split->reader), error);
    for (size_t i = 0; ok && i < count; i++) {
        const cofi_text id[SIDES] = {reader_id(split->reader, USERS, entries[i].entry.of[USERS]),
                                     reader_id(split->reader, ITEMS, entries[i].entry.of[ITEMS])};
        ok = transcript_add(split->transcript, id, verbatim_next(&kept), error) &&
             logbook_add(&split->logbook,
                         (uint64_t[]){fingerprint(id[USERS]), fingerprint(id[ITEMS])},
                         by_time ? ordered_time(entries[i].stamp) : 0, error);
    }
    return ok;
}

static bool read_batches(split *split, cofi_error *error)
{
    while (!reader_finished(split->reader)) {
        if (!reader_read_batch(split->reader, UINT64_MAX, take_rows, split, error))
            return false;
        for (side side = USERS; side <= ITEMS; side++)
            split->most_ids[side] += reader_number_limit(split->reader, side);
    }
    split->summary.unrated = reader_counts(split->reader).unrated;
    split->summary.bad_rows = reader_counts(split->reader).bad;
    return true;
}

static bool read_phase(split *split, cofi_error *error)
{
    reading reading = split->options.by == COFI_SPLIT_TIME ? READ_TO_COPY_TIMED : READ_TO_COPY;
    split->logbook = (logbook){&split->job, random_mix((uint64_t)split->options.seed),
                               (size_t)split->options.leave_out};
    allowance granted;
    bool ok = job_plan(&split->job, reader_memory(), reading_lane_memory(), &granted, error) &&
              (split->transcript = transcript_create(split->scratch, error)) &&
              logbook_open(&split->logbook, split->scratch, split->note_buffers, error) &&
              (split->reader = reader_open(split->input, reading, &split->job, granted, error)) &&
              read_batches(split, error);
    reader_close(split->reader);
    memory_trim();
    return ok;
}

static bool find_cut(split *split, cofi_error *error)
{
    const cofi_split_options *options = &split->options;
    /* The logbook itself drops the pairs that are not left out. */
    if (options->leave_out)
        return cut_from(&split->cut, 0, error);
    if (options->after)
        return cut_from(&split->cut, rank_at(ordered_time(split->after) + 1, 0), error);
    double fraction = isnan(options->test_fraction) ? usual_test_fraction : options->test_fraction;
    return cut_for_rows(&split->cut, &split->logbook,
                        (uint64_t)llround(fraction * (double)split->logbook.rows), error);
}

static bool judge_group(split *split, const slice *slice, const note_group *group,
                        cofi_error *error)
{
    uint64_t tested[GROUP_NOTES];
    size_t count = 0;
    for (size_t i = 0; i < group->count; i++)
        for (side side = USERS; side <= ITEMS; side++)
            roster_prefetch(&split->rosters[side], group->rows[i].id[side]);
    for (size_t i = 0; i < group->count; i++) {
        const pair *pair = pair_table_find(&slice->pairs, group->pairs[i]);
        bool is_tested = pair && cut_takes(&split->cut, pair);
        for (side side = USERS; side <= ITEMS; side++)
            roster_add(&split->rosters[side], group->rows[i].id[side], !is_tested);
        tested[count] = group->rows[i].number;
        count += is_tested;
    }
    return verdicts_add(split->verdicts, tested, count, error);
}

static bool judge_slice(void *split, slice *slice, cofi_error *error)
{
    note_group group;
    bool ok = true;
    for (slice_rewind(slice); ok && slice->cursor.left;)
        ok = slice_read(slice, &group, error) && judge_group(split, slice, &group, error);
    return ok;
}

static bool prepare_choice(split *split, cofi_error *error)
{
    size_t shared = verdicts_memory(split->logbook.rows) + (size_t)SIDES * ROSTER_LEAST_BYTES,
           per_lane = logbook_lane_memory() + cut_lane_memory();
    allowance granted;
    if (!job_plan(&split->job, shared + per_lane, 0, &granted, error))
        return false;
    size_t roster_memory = granted.spare / 3;
    for (side side = USERS; side <= ITEMS; side++) {
        if (!roster_create(&split->rosters[side], split->most_ids[side], roster_memory, error))
            return false;
        shared += split->rosters[side].capacity * sizeof(uint64_t) - ROSTER_LEAST_BYTES;
    }
    return job_plan(&split->job, shared, per_lane, &granted, error) &&
           (split->verdicts = verdicts_create(split->scratch, split->logbook.rows, error)) &&
           logbook_start_gathering(&split->logbook, granted, error);
}

static bool choose_phase(split *split, cofi_error *error)
{
    cofi_split_summary *summary = &split->summary;
    if (!prepare_choice(split, error) || !find_cut(split, error) ||
        !logbook_visit(&split->logbook, 0, ~(rank)0, judge_slice, split, error))
        return false;
    logbook_close(&split->logbook);
    summary->unseen_counted =
        roster_count_untrained(&split->rosters[USERS], &summary->unseen_users) &&
        roster_count_untrained(&split->rosters[ITEMS], &summary->unseen_items);
    return true;
}

/* Whatever can fail for want of space does so before either file has its name. */
static bool write_phase(split *split, cofi_error *error)
{
    cofi_output **outputs = split->outputs;
    uint64_t rows[SETS] = {0};
    if (!transcript_deal(split->transcript, split->verdicts, &split->job, outputs, rows, error) ||
        cofi_output_sync(outputs[TEST], error) != COFI_OK ||
        cofi_output_commit(outputs[TRAIN], error) != COFI_OK ||
        cofi_output_commit(outputs[TEST], error) != COFI_OK)
        return false;
    split->summary.train_rows = rows[TRAIN];
    split->summary.test_rows = rows[TEST];
    if (!rows[TRAIN] || !rows[TEST])
        job_notice(&split->job, "the %s set is empty", rows[TEST] ? "training" : "test");
    return true;
}

static void split_free(split *split)
{
    verdicts_close(split->verdicts);
    roster_free(&split->rosters[USERS]);
    roster_free(&split->rosters[ITEMS]);
    buffer_free(&split->cut.bands);
    logbook_close(&split->logbook);
    transcript_close(split->transcript);
    cofi_output_close(split->outputs[TRAIN]);
    cofi_output_close(split->outputs[TEST]);
    folder_close(split->scratch);
}

cofi_status cofi_split(const cofi_input *ratings, const char *train, const char *test,
                       const cofi_split_options *options, cofi_split_summary *summary,
                       cofi_error *error)
{
    split split = {.input = ratings, .options = options ? *options : cofi_split_defaults()};
    bool ok = check_options(&split, error) &&
              job_begin(&split.job, &split.options.runtime, error) && plan(&split, error) &&
              check_split_paths(ratings, train, test, error) &&
              cofi_output_open(train, &split.outputs[TRAIN], error) == COFI_OK &&
              cofi_output_open(test, &split.outputs[TEST], error) == COFI_OK &&
              (split.scratch = folder_temporary(error)) && read_phase(&split, error) &&
              choose_phase(&split, error) && write_phase(&split, error);
    split_free(&split);
    if (ok && summary)
        *summary = split.summary;
    return status_of(ok, error);
}
