/* A table with a row for each item and a column for each user, whom the header names. */
#include "input/formats/formats.h"
#include "input/parser.h"

#include <stdio.h>

static bool declare(parser *parser, const layout *layout, side side, cofi_text id,
                    cofi_error *error)
{
    return layout->reading != READ_TO_STORE ||
           parser_declare(
               parser, layout->input->transpose != layout->rows_are_users ? other_side(side) : side,
               id, error);
}

PARSER_INLINE bool parse_row(parser *parser, const layout *layout, const char lead[2],
                             cofi_error *error)
{
    const cells *row = &parser->row;
    if (cells_are_blank(row, 0) || starts_comment(lead))
        return true;
    /* Where blanks divide the cells, those that are too many are words of the item's name. */
    size_t extra =
        layout->separator == ' ' && row->count > layout->width ? row->count - layout->width : 0;
    if (row->count - extra != layout->width || row->count > row->capacity || row->open_quote)
        return cells_refuse_width(row, layout->width, error);

    const cofi_text *users = layout->header.data, *cell = row->cell + extra;
    cofi_text item = {row->cell->bytes, (size_t)(cell->bytes + cell->size - row->cell->bytes)};
    bool ok = declare(parser, layout, ITEMS, item, error);
    for (size_t i = 1; ok && i < layout->width; i++)
        ok = layout->rows_are_users
                 ? parser_add(parser, layout, item, users[i], &cell[i], NULL, error)
                 : parser_add(parser, layout, users[i], item, &cell[i], NULL, error);
    return ok;
}

static bool parse(parser *parser, const layout *layout, cofi_error *error)
{
    const cofi_text *users = layout->header.data;
    for (size_t i = 1; i < layout->width; i++)
        if (!declare(parser, layout, USERS, users[i], error)) {
            parser->report.first_bad = *error;
            return false;
        }
    return parser_each_row(parser, layout, parse_row, error);
}

bool wide_study(layout *layout, beginning *start, cofi_error *error)
{
    sample *sample = start->sample;
    layout->separator = sample_choose_separator(sample, start->text, layout->separator);
    layout->parse = parse;
    layout->width = sample->row[0].count;
    if (layout->width < 2)
        return fail(error, COFI_BAD_INPUT,
                    "%s: a wide table starts with a corner cell and then the users", start->name);
    if (!take_header(layout, start, error))
        return false;
    for (size_t i = 1; i < layout->width; i++)
        if (((const cofi_text *)layout->header.data)[i].size - 1 >= COFI_MAX_ID_BYTES)
            return fail(error, COFI_BAD_INPUT,
                        "%s: the name of column %zu is empty, or longer than %d bytes", start->name,
                        i + 1, COFI_MAX_ID_BYTES);
    /* With --transpose, the caller has already said what such a corner does. */
    cofi_text corner = *(const cofi_text *)layout->header.data;
    layout->rows_are_users = !layout->input->transpose && name_is_sure(corner, USERS);
    snprintf(layout->description, sizeof layout->description,
             "a table of %zu %s (--transpose swaps users and items)", layout->width - 1,
             layout->input->transpose || layout->rows_are_users ? "items" : "users");
    return true;
}
