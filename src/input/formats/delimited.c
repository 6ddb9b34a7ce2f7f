/* A row for each rating, with or without a header. */
#include "base/format.h"
#include "input/formats/columns.h"
#include "input/parser.h"

#include <ctype.h>
#include <inttypes.h>

static const cofi_text *cell_of(const parser *parser, const layout *layout, int role)
{
    return layout->column[role] == NO_COLUMN ? NULL : &parser->row.cell[layout->column[role]];
}

/* Files that were joined end to end have their header again in the middle. */
static bool repeats_header(const cells *row, const layout *layout)
{
    const cofi_text *header = layout->header.data;
    size_t item = layout->column[ITEMS],
           user = layout->column[USERS] == NO_COLUMN ? item : layout->column[USERS];
    return header && same_text(row->cell[user], header[user]) &&
           same_text(row->cell[item], header[item]);
}

/* Spreadsheets end some rows, the first among them, with empty cells. */
static bool differs_by_padding(const cells *row, const layout *layout)
{
    return row->count >= layout->least_width && row->count <= row->capacity &&
           cells_are_blank(row, layout->width);
}

static size_t least_width(const layout *layout, const cells *first)
{
    size_t width = first->count;
    while (width > 0 && first->cell[width - 1].size == 0)
        width--;
    for (int role = 0; role < ROLES; role++)
        if (layout->column[role] != NO_COLUMN && layout->column[role] >= width)
            width = layout->column[role] + 1;
    return width;
}

/* Ids that cofi has guarded from spreadsheets read back as they were. */
PARSER_INLINE cofi_text id_in(cofi_text cell)
{
    return *cell.bytes == '\'' ? csv_without_guard(cell) : cell;
}

PARSER_INLINE bool take_row(parser *parser, const layout *layout, const cofi_text *user,
                            const char lead[2], cofi_error *error)
{
    const cells *row = &parser->row;
    if (lead[0] == '#' &&
        (lead[1] == ' ' || layout->hash_is_comment || row->count != layout->width)) {
        parser->report.commented += row->count == layout->width;
        return true;
    }
    if (row->open_quote || (row->count != layout->width && !differs_by_padding(row, layout)))
        return cells_are_blank(row, 0) || cells_refuse_width(row, layout->width, error);
    if (layout->column[RATING_COLUMN] == NO_COLUMN && repeats_header(row, layout))
        return true;
    return parser_add(parser, layout, id_in(*user), id_in(*cell_of(parser, layout, ITEMS)),
                      cell_of(parser, layout, RATING_COLUMN), cell_of(parser, layout, TIME_COLUMN),
                      error) ||
           (error->status == COFI_BAD_INPUT &&
            (cells_are_blank(row, 0) || repeats_header(row, layout)));
}

PARSER_INLINE bool parse_row(parser *parser, const layout *layout, const char lead[2],
                             cofi_error *error)
{
    return take_row(parser, layout, cell_of(parser, layout, USERS), lead, error);
}

static bool parse(parser *parser, const layout *layout, cofi_error *error)
{
    return parser_each_row(parser, layout, parse_row, error);
}

/* People type titles, with their commas, and no quotes: the first cell takes what is too much. */
static void join_title(cells *row, size_t width)
{
    if (row->count <= width || row->count > row->capacity || cells_are_blank(row, width))
        return;
    size_t extra = row->count - width;
    row->cell[0].size =
        (size_t)(row->cell[extra].bytes + row->cell[extra].size - row->cell[0].bytes);
    memmove(row->cell + 1, row->cell + 1 + extra, (width - 1) * sizeof *row->cell);
    row->count = width;
}

PARSER_INLINE bool parse_lone_row(parser *parser, const layout *layout, const char lead[2],
                                  cofi_error *error)
{
    cofi_text user = lone_user();
    if (layout->column[ITEMS] == 0 && lead[0] != '"')
        join_title(&parser->row, layout->width);
    return take_row(parser, layout, &user, lead, error);
}

static bool parse_lone_user(parser *parser, const layout *layout, cofi_error *error)
{
    return parser_each_row(parser, layout, parse_lone_row, error);
}

static separator split(const layout *layout, sample *sample, cofi_text text)
{
    return sample_choose_separator(sample, text, layout->separator);
}

static size_t known_names(const layout *layout, const cells *row)
{
    size_t known = 0;
    for (size_t i = 0; i < row->count && i < row->capacity; i++)
        known += name_is_known(layout->input, row->cell[i]);
    return row_has_number(row) ? 0 : known;
}

/* Whether a first line such as "#tag,x,4" is a row like those after it. */
static bool starts_with_data(const layout *layout, const beginning *start)
{
    const sample *sample = start->sample;
    return split(layout, start->sample, start->text) != ' ' &&
           !sample_mostly(sample, 1, 0, is_number) &&
           (sample->count == 1 || sample->row[1].count == sample->row[0].count);
}

/* Passes over "sep=;" and comments. numpy.savetxt writes its header as a comment. */
static void skip_preamble(layout *layout, beginning *start)
{
    while (start->text.size) {
        cofi_text rest = start->text, line = take_line(&rest);
        cofi_text after_hash = {line.bytes + 1, (size_t)(rest.bytes - line.bytes) - 1};
        if (line_declares_separator(line)) {
            layout->separator = line_declares_separator(line);
        } else if (line.size && *line.bytes == '#') {
            split(layout, start->sample, after_hash);
            const cells *row = &start->sample->row[0];
            if (known_names(layout, row) >= SIDES && known_names(layout, row) + 1 >= row->count) {
                start->text = text_after(start->text, 1);
                return;
            }
            if (!starts_comment(line.bytes) && starts_with_data(layout, start))
                return;
        } else if (!line_is_blank(line.bytes)) {
            return;
        }
        skip_line(layout, start);
    }
}

/* Between blanks, the words of a title may well be such names. */
static bool names_two_columns(const void *layout, const sample *sample)
{
    size_t known = known_names(layout, &sample->row[0]);
    return known >= SIDES &&
           (sample->separator != ' ' || known + 1 >= row_filled_cells(&sample->row[0]));
}

/* A word with a digit in it, as an ISBN may be, is an id like the numbers below. */
static bool is_word_above_numbers(const sample *sample, size_t column)
{
    cofi_text word = cell_at(&sample->row[0], column);
    bool found = word.size > 0 && sample->count > 2;
    for (size_t i = 0; i < word.size; i++)
        found &= !isdigit((unsigned char)word.bytes[i]);
    for (size_t i = 1; i < sample->count; i++)
        found &= is_number(cell_at(&sample->row[i], column));
    return found;
}

/* A row of words is no header by that alone: it may be a row whose rating is bad. */
static bool starts_with_header(const layout *layout, const sample *sample)
{
    if (row_has_number(&sample->row[0]))
        return false;
    if (known_names(layout, &sample->row[0]) > 0 ||
        (sample_mostly(sample, 1, 0, is_number) && sample_mostly(sample, 1, 1, is_number)))
        return true;
    /* A newcomer may give one item by its title and the others by their ids. */
    return layout->reading != READ_NEWCOMERS &&
           (is_word_above_numbers(sample, 0) || is_word_above_numbers(sample, 1));
}

/* A newcomer's file may be titles alone, or titles and ratings, with blanks and commas in them. */
static void allow_for_titles(layout *layout, beginning *start)
{
    sample *sample = start->sample;
    bool ragged = false, rated = true;
    for (const cells *row = sample->row; row < sample->row + sample->count; row++) {
        ragged |= row->count != layout->width;
        rated &= is_number(cell_at(row, row->count - 1));
    }
    if (known_names(layout, &sample->row[0]) == layout->width ||
        !(ragged || (layout->separator == ' ' && layout->width > 1 &&
                     !sample_mostly(sample, 0, 1, is_number))))
        return;
    layout->width = rated ? 2 : 1;
    if (!rated)
        sample_split(sample, start->text, layout->separator = '\t');
    for (size_t i = 0; i < sample->count; i++)
        join_title(&sample->row[i], layout->width);
}

bool delimited_study(layout *layout, beginning *start, cofi_error *error)
{
    const sample *sample = start->sample;
    skip_preamble(layout, start);
    layout->first_line += sample_skip_title(start->sample, &start->text, layout->separator,
                                            names_two_columns, layout);
    if (start->text.size == 0)
        return fail(error, COFI_BAD_INPUT, "%s has no rows in its first %d bytes", start->name,
                    COFI_MAX_LINE_BYTES);
    layout->separator = split(layout, start->sample, start->text);
    layout->width = sample->row[0].count;
    if (layout->reading == READ_NEWCOMERS && !layout->input->user_column)
        allow_for_titles(layout, start);
    if (layout->width > COFI_MAX_COLUMNS)
        return fail(
            error, COFI_BAD_INPUT,
            "%s:%" PRIu64
            ": the row has more than %d columns (--wide reads a table with a column for each user)",
            start->name, layout->first_line, COFI_MAX_COLUMNS);

    cofi_text rest = start->text;
    if (!layout->input->rating_column && same_text(take_line(&rest), as_text("0,1,2")))
        return fail(error, COFI_BAD_INPUT,
                    "%s: the first row, 0,1,2, could be the header that pandas writes: remove it, "
                    "or give --rating-column 3 if it is a rating",
                    start->name);
    bool has_header = starts_with_header(layout, sample);
    layout->hash_is_comment = sample_mostly(sample, has_header, 0, is_number);
    if ((has_header && !take_header(layout, start, error)) || !columns_choose(layout, start, error))
        return false;
    layout->parse = layout->column[USERS] == NO_COLUMN ? parse_lone_user : parse;
    layout->least_width = least_width(layout, &sample->row[0]);
    return true;
}
