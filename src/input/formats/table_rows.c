#include "input/formats/table_rows.h"

#include "base/arithmetic.h"
#include "input/parser.h"

/* A piece is kept smaller than one of text, which leaves its lane room for the memos. */
enum { MOST_PIECE_ROWS = 16 * 1024 };
_Static_assert((size_t)MEMO_BYTES *SIDES <=
                   (PIECE_MOST_ROWS - MOST_PIECE_ROWS) * sizeof(stamped_entry),
               "the budget of a lane covers them");

typedef struct {
    size_t first, count;
    value_run of[ROLES];
    id_run ids[SIDES];
} row_run;

static const cofi_column *column_for(const layout *layout, int role)
{
    size_t column = layout->column[role];
    return column == NO_COLUMN ? NULL : &layout->input->table->columns[column];
}

/* Whatever is not plainly a row is judged, and reported, as it is in a file. */
static bool add_as_text(parser *parser, const layout *layout, row_run *rows, size_t i,
                        cofi_error *error)
{
    const cofi_text id[SIDES] = {id_run_text(&rows->ids[USERS], i),
                                 id_run_text(&rows->ids[ITEMS], i)};
    for (side side = USERS; side <= ITEMS; side++)
        if (run_is_inexact(&rows->of[side], i))
            return fail(error, COFI_BAD_INPUT,
                        "the %s id %.*s is not a whole number that its type holds exactly",
                        role_name(side), (int)id[side].size, id[side].bytes);
    const value_run *ratings = &rows->of[RATING_COLUMN], *times = &rows->of[TIME_COLUMN];
    char rating_room[SPELLING_BYTES], time_room[SPELLING_BYTES];
    cofi_text rating = run_text(ratings, i, rating_room), time = run_text(times, i, time_room);
    return parser_add(parser, layout, id[USERS], id[ITEMS], ratings->column ? &rating : NULL,
                      times->column ? &time : NULL, error) &&
           parser_flush(parser, error);
}

PARSER_INLINE bool add_row(parser *parser, const layout *layout, row_run *rows, size_t i,
                           cofi_error *error)
{
    const value_run *ratings = &rows->of[RATING_COLUMN], *times = &rows->of[TIME_COLUMN];
    float rating = ratings->column ? (float)run_number(ratings, i) + 0.0F : 1; /* never -0 */
    if (!rows->ids[USERS].hashes.values[i].natural || !rows->ids[ITEMS].hashes.values[i].natural ||
        !rating_is_within(layout->range, rating) || rating == layout->missing)
        return add_as_text(parser, layout, rows, i, error);

    id_slot *user = id_run_slot(&rows->ids[USERS], i, error),
            *item = user ? id_run_slot(&rows->ids[ITEMS], i, error) : NULL;
    stamped_entry *added = item ? buffer_extend(&parser->entries, sizeof *added, error) : NULL;
    if (!added)
        return false;
    largest_add(&parser->report.largest, rating, (origin){.line = parser->report.lines});
    double time = run_number(times, i);
    added->entry.of[layout->input->transpose] = parser_count(parser, user);
    added->entry.of[!layout->input->transpose] = parser_count(parser, item);
    added->entry.rating = rating;
    added->stamp =
        parser_stamp(parser, layout, times->column, isfinite(time) ? in_seconds(time) : NO_STAMP);
    return true;
}

static bool check_labels(parser *parser, const value_run *run, size_t count, cofi_error *error)
{
    for (size_t i = 0; run->kind == VALUES_TEXT && i < count; i++)
        if (run_lacks_label(run, i)) {
            parser->report.lines += i + 1;
            return fail(error, COFI_BAD_ARGUMENT,
                        "the value is past the last of its column's %zu labels",
                        run->column->label_count);
        }
    return true;
}

/* Every column counts, as all the text of a file does. */
static uint64_t fingerprint(const layout *layout, const row_run *rows)
{
    const cofi_table *table = layout->input->table;
    uint64_t sum = 0;
    for (size_t column = 0; column < table->column_count; column++) {
        value_run read;
        const value_run *run = NULL;
        for (int role = 0; role < ROLES; role++)
            if (layout->column[role] == column)
                run = role < SIDES ? &rows->ids[role].hashes : &rows->of[role];
        if (!run)
            column_read(&table->columns[column], rows->first, rows->count, &read);
        sum += run_fingerprint(run ? run : &read, rows->count, column * table->rows + rows->first);
    }
    return sum;
}

static bool find_ids(parser *parser, const layout *layout, row_run *rows, side column,
                     cofi_error *error)
{
    side side = layout->input->transpose ? other_side(column) : column;
    id_run *run = &rows->ids[column];
    run->values = &rows->of[column];
    run->ids = &parser->ids[side];
    run->memo = &parser->memos[side];
    /* With the room that a flush asks for, so that none of them moves the slots. */
    return dictionary_reserve(run->ids, RUN_VALUES + GROUP_ROWS + 1, error) &&
           id_run_find(run, rows->count, layout->input->table->rows, error);
}

static bool parse_run(parser *parser, const layout *layout, row_run *rows, cofi_error *error)
{
    bool ok = true;
    for (int role = 0; ok && role < ROLES; role++) {
        column_read(column_for(layout, role), rows->first, rows->count, &rows->of[role]);
        ok = check_labels(parser, &rows->of[role], rows->count, error) &&
             (role >= SIDES || find_ids(parser, layout, rows, (side)role, error));
    }
    if (!ok)
        return parser_skip_row(parser, layout, error);
    bool are_text = is_copying(layout->reading) || rows->of[RATING_COLUMN].kind == VALUES_TEXT ||
                    rows->of[TIME_COLUMN].kind == VALUES_TEXT;
    for (size_t i = 0; i < rows->count; i++) {
        parser->report.lines++;
        bool added = are_text ? add_as_text(parser, layout, rows, i, error)
                              : add_row(parser, layout, rows, i, error);
        if (!added && !parser_skip_row(parser, layout, error))
            return false;
    }
    if (layout->reading == READ_TO_STORE)
        parser->report.fingerprint += fingerprint(layout, rows);
    return true;
}

bool table_parse(parser *parser, const layout *layout, cofi_error *error)
{
    size_t end = parser->piece.first + parser->piece.count;
    bool ok = true;
    for (row_run rows = {parser->piece.first}; ok && rows.first < end; rows.first += rows.count) {
        rows.count = smaller(RUN_VALUES, end - rows.first);
        ok = parse_run(parser, layout, &rows, error);
    }
    return ok;
}

size_t table_piece_rows(const layout *layout)
{
    size_t row_bytes = strlen(LONE_USER);
    for (int role = 0; role < (is_copying(layout->reading) ? ROLES : SIDES); role++)
        if (column_for(layout, role))
            row_bytes += 2 + smaller(column_widest(column_for(layout, role)), COFI_MAX_ID_BYTES);
    return smaller(PIECE_BYTES / row_bytes, MOST_PIECE_ROWS);
}
