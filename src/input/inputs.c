#include "input/inputs.h"

#include "base/arithmetic.h"

#include <cofi/table.h>

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

static const double usual_bad_percent = 1;

const char *input_path(const cofi_input *input, size_t i)
{
    if (i == 0 && input->table)
        return table_name(input);
    return i == 0 ? input->path : i <= input->more_count ? input->more_paths[i - 1] : NULL;
}

static bool can_read(const char *path, cofi_error *error)
{
    return !path || strcmp(path, "-") == 0 || access(path, R_OK) == 0 ||
           fail_errno(error, "cannot open %s", path);
}

bool inputs_check_paths(const cofi_input *input, cofi_error *error)
{
    bool ok = can_read(input->names, error);
    for (size_t i = input->table ? 1 : 0; ok && i <= input->more_count; i++)
        ok = can_read(input_path(input, i), error);
    return ok;
}

static bool is_in_table(const inputs *inputs)
{
    return inputs->input->table && inputs->opened == 1;
}

static bool check_file(const inputs *inputs, cofi_error *error)
{
    const layout *layout = &inputs->layout;
    return inputs->listed == layout->declared_rows ||
           fail(error, COFI_BAD_INPUT,
                "%s declares %" PRIu64 " entries and has %" PRIu64 ": is it truncated?",
                inputs->where.name, layout->declared_rows, inputs->listed);
}

static bool keep_digest(inputs *inputs, cofi_error *error)
{
    if (inputs->reading != READ_TO_STORE || inputs->opened == 0)
        return true;
    uint64_t table[] = {inputs->fingerprint, inputs->taken, inputs->declared[USERS],
                        inputs->declared[ITEMS]};
    XXH128_hash_t digest = is_in_table(inputs) ? XXH3_128bits(table, sizeof table)
                                               : XXH3_128bits_digest(inputs->source.digest);
    return buffer_append(&inputs->digests, &digest, sizeof digest, error);
}

static bool check_all(const inputs *inputs, cofi_error *error)
{
    row_counts counts = inputs->counts;
    double allowed =
        inputs->input->most_bad_percent > 0 ? inputs->input->most_bad_percent : usual_bad_percent;
    double percent =
        100 * (double)counts.bad / (double)larger(counts.rows + counts.unrated + counts.bad, 1);
    if (percent > allowed)
        return fail(error, COFI_BAD_INPUT,
                    "%.3g%% of the rows are bad, which is over %g%% (--max-bad-rows raises that); "
                    "the first is %.800s",
                    percent, allowed, inputs->first_bad.message);
    if (inputs->reading == READ_TO_COPY_TIMED && counts.time_forms == TIMES_MIXED)
        return fail(error, COFI_BAD_INPUT,
                    "%s: the times mix dates such as 2024-01-31 with numbers such as 20240131: "
                    "write them all one way",
                    inputs->where.name);
    if (counts.commented)
        job_notice(inputs->job,
                   "skipped %" PRIu64
                   " rows that start with # as comments (a quoted id is never one)",
                   counts.commented);
    if (counts.bad)
        job_notice(inputs->job, "skipped %" PRIu64 " bad rows; the first is %s", counts.bad,
                   inputs->first_bad.message);
    bool adds_nothing = inputs->scale && inputs->reading == READ_TO_STORE && counts.bad == 0;
    return counts.rows > 0 || adds_nothing ||
           fail(error, COFI_BAD_INPUT, "%s has %s", inputs->where.name,
                counts.unrated || counts.bad ? "no ratings: every row is unrated"
                                             : "a header and no rows");
}

static bool open_table(inputs *inputs, cofi_error *error)
{
    snprintf(inputs->where.name, sizeof inputs->where.name, "%s", table_name(inputs->input));
    return layout_find_in_table(&inputs->layout, inputs->input, inputs->reading, error);
}

static bool open_file(inputs *inputs, const char *path, size_t room, cofi_error *error)
{
    const cofi_input *input = inputs->input;
    return locate(path, &inputs->where, NULL, error) &&
           lines_open(&inputs->source, &inputs->where, input->encoding, inputs->job, room, error) &&
           (inputs->reading != READ_TO_STORE || lines_begin_digest(&inputs->source, error)) &&
           layout_find(&inputs->layout, &inputs->source, input, inputs->reading, error);
}

bool inputs_advance(inputs *inputs, size_t room, bool *finished, cofi_error *error)
{
    const cofi_input *input = inputs->input;
    const char *path = input_path(input, inputs->opened);
    if (input->more_count >= MOST_INPUTS || (unsigned)input->duplicates > COFI_DUPLICATES_ERROR ||
        (unsigned)input->values > COFI_VALUES_COUNTS)
        return fail(error, COFI_BAD_ARGUMENT,
                    "there are more than %d inputs, or no such rule for duplicates or values",
                    MOST_INPUTS);
    if (!check_file(inputs, error) || !keep_digest(inputs, error))
        return false;
    lines_close(&inputs->source);
    *finished = !path;
    if (!path)
        return check_all(inputs, error);

    char before[sizeof inputs->layout.description];
    memcpy(before, inputs->layout.description, sizeof before);
    inputs->opened++;
    if (!(is_in_table(inputs) ? open_table(inputs, error) : open_file(inputs, path, room, error)))
        return false;
    if (inputs->reading == READ_RATINGS && inputs->layout.column[RATING_COLUMN] == NO_COLUMN &&
        !input->rating_column)
        return fail(error, COFI_BAD_INPUT,
                    "%s has no ratings to compare with (--rating-column none counts each row as 1)",
                    inputs->where.name);
    if (inputs->reading == READ_TO_COPY_TIMED && inputs->layout.column[TIME_COLUMN] == NO_COLUMN)
        return fail(error, COFI_BAD_INPUT, "%s has no time column (--time-column names one)",
                    inputs->where.name);
    if (inputs->scale)
        inputs->layout.range = rating_range_of(inputs->scale);
    inputs->counts.lacks_users |= inputs->layout.column[USERS] == NO_COLUMN;
    inputs->counts.lacks_ratings |= inputs->layout.column[RATING_COLUMN] == NO_COLUMN;
    inputs->counts.has_ratings |=
        inputs->layout.column[RATING_COLUMN] != NO_COLUMN && !inputs->layout.names_counts;
    inputs->line = inputs->layout.first_line - 1;
    inputs->listed = inputs->declared[USERS] = inputs->declared[ITEMS] = 0;
    if (strcmp(before, inputs->layout.description) != 0)
        job_notice(inputs->job, "%s: %s", inputs->where.name, inputs->layout.description);
    return true;
}

static bool take_rows(inputs *inputs, parser *parser, bool *ended, cofi_error *error)
{
    uint64_t first = inputs->taken, rows = inputs->input->table->rows;
    parser->piece =
        (piece){PIECE_OF_TABLE, first, smaller(inputs->layout.piece_rows, rows - first)};
    inputs->taken += parser->piece.count;
    *ended = first == rows;
    return *ended ||
           job_progress(inputs->job, (cofi_progress){"reading", "rows", first, rows}, error);
}

static bool take_text(inputs *inputs, parser *parser, bool *ended, cofi_error *error)
{
    parser->piece = (piece){PIECE_OF_TEXT};
    if (!lines_next(&inputs->source, &parser->text, error))
        return false;
    *ended = parser->text.size == 0;
    if (!*ended && inputs->layout.prepare)
        inputs->layout.prepare(&inputs->layout, parser);
    return true;
}

/* The rows of a matrix count from 0 in memory, and from 1 in a file. */
static bool take_declared(inputs *inputs, parser *parser, bool *ended, cofi_error *error)
{
    for (side side = USERS; *ended && inputs->reading == READ_TO_STORE && side <= ITEMS; side++) {
        uint64_t done = inputs->declared[side];
        parser->piece = (piece){PIECE_OF_IDS, done + !is_in_table(inputs),
                                smaller(PIECE_DECLARED_IDS, inputs->layout.declared[side] - done),
                                inputs->input->transpose ? other_side(side) : side};
        inputs->declared[side] += parser->piece.count;
        *ended = parser->piece.count == 0;
    }
    return job_progress(inputs->job, (cofi_progress){"reading", "bytes"}, error);
}

bool inputs_take(inputs *inputs, parser *parser, bool *ended, cofi_error *error)
{
    return (is_in_table(inputs) ? take_rows : take_text)(inputs, parser, ended, error) &&
           (!*ended || take_declared(inputs, parser, ended, error));
}

static const char *advice(const inputs *inputs, const piece_report *report)
{
    const layout *layout = &inputs->layout;
    if (report->bad == 0 || report->first_bad.status != COFI_BAD_INPUT ||
        inputs->input->skip_bad_rows)
        return "";
    bool maybe_header = !layout->header.data && inputs->line + report->first_bad_line == 1;
    return maybe_header ? " (if this is a header, --rating-column names the rating; "
                          "--skip-bad-rows skips such rows)"
                        : " (--skip-bad-rows skips such rows)";
}

static void note_largest(inputs *inputs, const piece_report *report)
{
    largest_ratings *all = &inputs->counts.largest, piece = report->largest;
    piece.where = (origin){inputs->opened - 1, piece.where.line + inputs->line};
    largest_add(all, piece.first, piece.where);
    largest_add(all, piece.second, piece.where);
}

bool inputs_count(inputs *inputs, parser *parser, bool parsed, cofi_error *error)
{
    const piece_report *report = &parser->report;
    if (!parsed || (report->bad && inputs->counts.bad == 0))
        error_set(parsed ? &inputs->first_bad : error, report->first_bad.status,
                  "%.400s:%" PRIu64 ": %.400s%s", inputs->where.name,
                  inputs->line + report->first_bad_line, report->first_bad.message,
                  advice(inputs, report));

    stamped_entry *entries = parser->entries.data;
    size_t count = parser->entries.size / sizeof *entries;
    for (size_t i = 0; parsed && report->has_origins && i < count; i++)
        if (origin_of(entries[i].stamp).line)
            entries[i].stamp = stamp_from(
                (origin){inputs->opened - 1, inputs->line + origin_of(entries[i].stamp).line});
    note_largest(inputs, report);
    inputs->line += report->lines;
    inputs->listed += report->listed;
    inputs->fingerprint += report->fingerprint;
    inputs->counts.rows += count;
    inputs->counts.unrated += report->unrated;
    inputs->counts.commented += report->commented;
    inputs->counts.bad += report->bad;
    inputs->counts.time_forms |= report->time_forms;
    return parsed;
}

void inputs_close(inputs *inputs)
{
    lines_close(&inputs->source);
    layout_free(&inputs->layout);
    buffer_free(&inputs->digests);
}
