/* Matrix Market coordinate files. Rows are users, and ids count from 1. */
#include "input/formats/formats.h"
#include "input/parser.h"

#include <inttypes.h>
#include <stdio.h>

static const char banner[] = "%%MatrixMarket";

bool is_matrix_market(cofi_text text)
{
    return text_starts_with_word(text, banner);
}

static bool parse_whole(cofi_text cell, uint64_t *number)
{
    bool digits = cell.size > 0 && cell.size < 19;
    *number = 0;
    for (size_t i = 0; digits && i < cell.size; i++) {
        digits = cell.bytes[i] >= '0' && cell.bytes[i] <= '9';
        *number = *number * 10 + (uint64_t)(cell.bytes[i] - '0');
    }
    return digits;
}

PARSER_INLINE bool parse_row(parser *parser, const layout *layout, const char lead[2],
                             cofi_error *error)
{
    cells *row = &parser->row;
    if (lead[0] == '%' || (row->count == 1 && cells_are_blank(row, 0)))
        return true;
    parser->report.listed++;
    if (row->count != layout->width)
        return cells_refuse_width(row, layout->width, error);
    for (side side = USERS; side <= ITEMS; side++) {
        cofi_text *id = &row->cell[side];
        uint64_t number;
        if (!parse_whole(*id, &number) || number < 1 || number > layout->declared[side])
            return fail(error, COFI_BAD_INPUT, "the %s is not from 1 to %" PRIu64,
                        side == USERS ? "row" : "column", layout->declared[side]);
        while (*id->bytes == '0')
            *id = text_after(*id, 1);
    }
    const cofi_text *cell = row->cell, *rating = layout->column[RATING_COLUMN] == NO_COLUMN
                                                     ? NULL
                                                     : &cell[RATING_COLUMN];
    return parser_add(parser, layout, cell[USERS], cell[ITEMS], rating, NULL, error) &&
           (!layout->mirrored || same_text(cell[USERS], cell[ITEMS]) ||
            parser_add(parser, layout, cell[ITEMS], cell[USERS], rating, NULL, error));
}

static bool parse(parser *parser, const layout *layout, cofi_error *error)
{
    return parser_each_row(parser, layout, parse_row, error);
}

static bool is_word(const cells *row, size_t i, const char *word)
{
    return text_is_word(cell_at(row, i), word);
}

bool matrix_market_study(layout *layout, beginning *start, cofi_error *error)
{
    const cells *row = &start->sample->row[0];
    sample_split(start->sample, start->text, layout->separator = ' ');
    bool pattern = is_word(row, 3, "pattern");
    layout->mirrored = is_word(row, 4, "symmetric");
    if (!is_word(row, 2, "coordinate") || is_word(row, 3, "complex") ||
        !(layout->mirrored || is_word(row, 4, "general")))
        return fail(error, COFI_BAD_INPUT,
                    "%s: of Matrix Market files, cofi reads real coordinate ones that are general "
                    "or symmetric",
                    start->name);

    while (start->text.size && (*start->text.bytes == '%' ||
                                start->text.bytes[strspn(start->text.bytes, " \t\r")] == '\n'))
        skip_line(layout, start);
    sample_split(start->sample, start->text, ' ');
    if (start->text.size == 0 || row->count != 3 ||
        !parse_whole(row->cell[0], &layout->declared[USERS]) ||
        !parse_whole(row->cell[1], &layout->declared[ITEMS]) ||
        !parse_whole(row->cell[2], &layout->declared_rows) ||
        (layout->mirrored && layout->declared[USERS] != layout->declared[ITEMS]))
        return fail(error, COFI_BAD_INPUT,
                    "%s:%" PRIu64 ": expected the numbers of rows, columns and entries",
                    start->name, layout->first_line);
    if (layout->declared[USERS] > COFI_MAX_IDS || layout->declared[ITEMS] > COFI_MAX_IDS)
        return fail(error, COFI_BAD_INPUT, "%s declares more than %u rows or columns", start->name,
                    COFI_MAX_IDS);
    skip_line(layout, start);

    layout->parse = parse;
    layout->width = pattern ? 2 : 3;
    layout->column[RATING_COLUMN] =
        pattern || role_is_none(layout->input, RATING_COLUMN) ? NO_COLUMN : RATING_COLUMN;
    bool swapped = layout->input->transpose;
    snprintf(layout->description, sizeof layout->description,
             "a matrix of %" PRIu64 " users and %" PRIu64 " items (--transpose swaps them)",
             layout->declared[swapped], layout->declared[!swapped]);
    return true;
}
