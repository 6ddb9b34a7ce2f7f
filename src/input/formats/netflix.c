/* The Netflix Prize layout: a line "ITEM:", and then that item's rows of user, rating and date. */
#include "input/formats/formats.h"
#include "input/parser.h"

#include <stdio.h>

/* The item's digits, or nothing if the line is not an item's. */
static cofi_text item_in(cofi_text line)
{
    size_t digits = strspn(line.bytes, "0123456789");
    bool is_item =
        digits + 1 == line.size && line.bytes[digits] == ':' && digits + ID_SLACK < CARRIED_BYTES;
    return (cofi_text){line.bytes, is_item ? digits : 0};
}

bool is_netflix(cofi_text text)
{
    return item_in(take_line(&text)).size;
}

/* Tells the parser which item its piece starts in, and notes the one that it ends in. */
static void prepare(layout *layout, parser *parser)
{
    const char *text = parser->text.data, *end = text + parser->text.size;
    memcpy(parser->carried, layout->item, sizeof layout->item);
    for (const char *colon = end; (colon = memrchr(text, ':', (size_t)(colon - text)));) {
        const char *before = memrchr(text, '\n', (size_t)(colon - text));
        colon = before ? before + 1 : text;
        cofi_text item = item_in(take_line(&(cofi_text){colon, (size_t)(end - colon)}));
        if (item.size) {
            snprintf(layout->item, sizeof layout->item, "%.*s", (int)item.size, item.bytes);
            return;
        }
    }
}

PARSER_INLINE bool parse_row(parser *parser, const layout *layout, const char lead[2],
                             cofi_error *error)
{
    const cells *row = &parser->row;
    const cofi_text *cell = row->cell;
    if (row->count == 1 && *cell->bytes == lead[0] && item_in(*cell).size) {
        parser->item = item_in(*cell);
        return true;
    }
    if (row->count > layout->width || (row->count < 2 && layout->reading != READ_PAIRS))
        return cells_are_blank(row, 0) || cells_refuse_width(row, layout->width, error);
    const cofi_text *rating = layout->column[RATING_COLUMN] == NO_COLUMN ? NULL : &cell[1];
    return cells_are_blank(row, 0) || parser_add(parser, layout, cell[0], parser->item, rating,
                                                 row->count > 2 ? &cell[2] : NULL, error);
}

static bool parse(parser *parser, const layout *layout, cofi_error *error)
{
    parser->item = as_text(parser->carried);
    return parser_each_row(parser, layout, parse_row, error);
}

bool netflix_study(layout *layout, beginning *start, cofi_error *error)
{
    (void)error;
    sample_split(start->sample, start->text, ',');
    if (sample_mostly(start->sample, 1, 2, looks_like_time) &&
        !role_is_none(layout->input, TIME_COLUMN))
        layout->column[TIME_COLUMN] = 2;
    if (role_is_none(layout->input, RATING_COLUMN))
        layout->column[RATING_COLUMN] = NO_COLUMN;
    layout->parse = parse;
    layout->prepare = prepare;
    layout->separator = ',';
    layout->width = 3;
    snprintf(layout->description, sizeof layout->description, "the Netflix Prize layout");
    return true;
}
