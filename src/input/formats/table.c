/* Columns in memory. A piece is a range of their rows. */
#include "base/arithmetic.h"
#include "input/formats/columns.h"
#include "input/parser.h"

/* A piece is kept smaller than one of text, which leaves its lane room for the memos. */
enum { MOST_PIECE_ROWS = 16 * 1024 };
_Static_assert((size_t)MEMO_BYTES *SIDES <=
                   (PIECE_MOST_ROWS - MOST_PIECE_ROWS) * sizeof(stamped_entry),
               "the budget of a lane covers them");
_Static_assert(COFI_TELLING_ROWS + 1 == SAMPLE_ROWS, "a sample is the header and those rows");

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
                        side == USERS ? "user" : "item", (int)id[side].size, id[side].bytes);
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
        !(fabsf(rating) <= LARGEST_RATING) || rating == layout->missing)
        return add_as_text(parser, layout, rows, i, error);

    id_slot *user = id_run_slot(&rows->ids[USERS], i, error),
            *item = user ? id_run_slot(&rows->ids[ITEMS], i, error) : NULL;
    stamped_entry *added = item ? buffer_extend(&parser->entries, sizeof *added, error) : NULL;
    if (!added)
        return false;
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
    bool as_text = is_copying(layout->reading) || rows->of[RATING_COLUMN].kind == VALUES_TEXT ||
                   rows->of[TIME_COLUMN].kind == VALUES_TEXT;
    for (size_t i = 0; i < rows->count; i++) {
        parser->report.lines++;
        bool added = as_text ? add_as_text(parser, layout, rows, i, error)
                             : add_row(parser, layout, rows, i, error);
        if (!added && !parser_skip_row(parser, layout, error))
            return false;
    }
    if (layout->reading == READ_TO_STORE)
        parser->report.fingerprint += fingerprint(layout, rows);
    return true;
}

static bool parse(parser *parser, const layout *layout, cofi_error *error)
{
    size_t end = parser->piece.first + parser->piece.count;
    bool ok = true;
    for (row_run rows = {parser->piece.first}; ok && rows.first < end; rows.first += rows.count) {
        rows.count = smaller(RUN_VALUES, end - rows.first);
        ok = parse_run(parser, layout, &rows, error);
    }
    return ok;
}

static bool check_table(const cofi_input *input, const char *name, cofi_error *error)
{
    const cofi_table *table = input->table;
    if (input->path || input->wide)
        return fail(error, COFI_BAD_ARGUMENT,
                    "%s is in memory, so it has no path and is not --wide", name);
    if (table->column_count == 0 || table->rows == 0)
        return fail(error, COFI_BAD_INPUT, "%s is empty", name);
    if (table->column_count > COFI_MAX_COLUMNS)
        return fail(error, COFI_BAD_INPUT, "%s has more than %d columns", name, COFI_MAX_COLUMNS);
    if (table->users > COFI_MAX_IDS || table->items > COFI_MAX_IDS)
        return fail(error, COFI_BAD_INPUT, "%s declares more than %u rows or columns", name,
                    COFI_MAX_IDS);
    bool ok = true;
    for (size_t i = 0; ok && i < table->column_count; i++)
        ok = column_check(&table->columns[i], error);
    return ok;
}

static bool name_columns(layout *layout, const cofi_table *table, cofi_error *error)
{
    static const char *const usual[ROLES] = {"user", "item", "rating", "time"};
    bool named = false;
    for (size_t i = 0; i < table->column_count; i++)
        named |= table->columns[i].name != NULL;
    cofi_text *header = buffer_resize(&layout->header, table->column_count * sizeof *header, error);
    for (size_t i = 0; header && i < table->column_count; i++) {
        const char *name = table->columns[i].name;
        if (!name)
            name = !named && table->column_count <= ROLES ? usual[i] : "";
        header[i] = (cofi_text){name, strlen(name)};
    }
    return header;
}

/* Fractions say nothing of a column's role, and in text they could pass for thousands. */
static void take_sample(sample *sample, const layout *layout, char (*room)[SPELLING_BYTES])
{
    const cofi_table *table = layout->input->table;
    size_t rows = smaller(table->rows, COFI_TELLING_ROWS);
    sample->count = 1 + rows;
    for (size_t row = 0; row < sample->count; row++)
        sample->row[row] = (cells){sample->cells[row], SAMPLE_COLUMNS, layout->width};
    memcpy(sample->cells[0], layout->header.data, layout->header.size);
    for (size_t column = 0; column < layout->width; column++) {
        value_run run;
        column_read(&table->columns[column], 0, rows, &run);
        for (size_t row = 0; row < rows; row++) {
            if (run.kind == VALUES_REAL)
                run.values[row].real = trunc(run.values[row].real);
            sample->cells[1 + row][column] = run_text(&run, row, *room++);
        }
    }
}

/* A piece holds no more than one of text could, so the same budget covers it. */
static size_t piece_rows(const layout *layout)
{
    size_t row_bytes = strlen(LONE_USER);
    for (int role = 0; role < (is_copying(layout->reading) ? ROLES : SIDES); role++)
        if (column_for(layout, role))
            row_bytes += 2 + smaller(column_widest(column_for(layout, role)), COFI_MAX_ID_BYTES);
    return smaller(PIECE_BYTES / row_bytes, MOST_PIECE_ROWS);
}

static bool has_guessed(const layout *layout)
{
    const cofi_text *header = layout->header.data;
    for (int role = 0; role < ROLES; role++)
        if (layout->column[role] != NO_COLUMN &&
            !columns_know(layout->input, header[layout->column[role]]))
            return true;
    return false;
}

bool table_study(layout *layout, beginning *start, cofi_error *error)
{
    const cofi_table *table = layout->input->table;
    layout->width = table->column_count;
    char(*room)[SPELLING_BYTES] = NULL;
    bool ok = check_table(layout->input, start->name, error) &&
              name_columns(layout, table, error) &&
              (room = allocate(COFI_TELLING_ROWS * layout->width, sizeof *room, error));
    if (ok)
        take_sample(start->sample, layout, room);
    ok = ok && columns_choose(layout, start, error);
    free(room);
    if (!ok)
        return false;
    layout->parse = parse;
    layout->first_line = 1;
    layout->piece_rows = piece_rows(layout);
    layout->declared[USERS] = table->users;
    layout->declared[ITEMS] = table->items;
    if (!has_guessed(layout))
        *layout->description = '\0';
    return true;
}

/* Where the columns cannot be told, the message may rest on any of them. */
void cofi_table_needs(const cofi_input *input, bool *needed)
{
    static const reading readings[] = {READ_PAIRS, READ_NEWCOMERS, READ_TO_COPY};
    size_t count = input->table->column_count;
    memset(needed, false, count);
    for (size_t i = 0; i < COUNT_OF(readings); i++) {
        layout layout = {0};
        if (!layout_find_in_table(&layout, input, readings[i], &(cofi_error){0}))
            memset(needed, true, count);
        else
            for (int role = 0; role < ROLES; role++)
                if (layout.column[role] != NO_COLUMN)
                    needed[layout.column[role]] = true;
        layout_free(&layout);
    }
}
