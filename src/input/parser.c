#include "input/parser.h"

#include "base/arithmetic.h"
#include "input/rating.h"

/* Rows are split a group ahead of their lookups, so that the cache misses overlap. */
enum { GROUP_ROWS = 32, QUOTED_BYTES = 40 };

typedef struct {
    cofi_text id[SIDES];
    uint64_t hash[SIDES];
    float rating;
} split_row;

static bool refuse_rating(cofi_text cell, rating_kind kind, cofi_error *error)
{
    return fail(error, COFI_BAD_INPUT, "rating \"%.*s\" is %s",
                (int)smaller(cell.size, QUOTED_BYTES), cell.bytes,
                kind == RATING_TOO_LARGE ? "beyond the limit of 1e30" : "not a number");
}

static bool refuse_shape(const cells *row, const layout *layout, cofi_error *error)
{
    if (row->open_quote)
        return fail(error, COFI_BAD_INPUT, "a quote is not closed on this line");
    return fail(error, COFI_BAD_INPUT, "the row has %zu column%s, and the first row has %zu",
                row->count, row->count == 1 ? "" : "s", layout->width);
}

static bool refuse_id(cofi_text id, side side, cofi_error *error)
{
    const char *name = side == USERS ? "user" : "item";
    if (id.size == 0)
        return fail(error, COFI_BAD_INPUT, "the %s id is empty", name);
    return fail(error, COFI_BAD_INPUT, "the %s id is longer than %d bytes", name,
                COFI_MAX_ID_BYTES);
}

/* Adds the parser's current row to the group, unless it is blank or unrated. */
static inline bool take_row(parser *parser, const layout *layout, split_row *group, size_t *count,
                            cofi_error *error)
{
    const cells *row = &parser->row;
    split_row *taken = &group[*count];
    if (row->count != layout->width || row->open_quote)
        return cells_are_blank(row) || refuse_shape(row, layout, error);

    for (side side = USERS; side <= ITEMS; side++) {
        cofi_text id = taken->id[side] = row->cell[layout->column[side]];
        if (id.size == 0 || id.size > COFI_MAX_ID_BYTES)
            return cells_are_blank(row) || refuse_id(id, side, error);
        taken->hash[side] = id_hash(id);
        dictionary_prefetch(&parser->ids[side], taken->hash[side]);
    }

    rating_kind kind = RATING_GIVEN;
    taken->rating = 0;
    if (layout->with_ratings)
        kind = rating_parse(row->cell[layout->column[RATING_COLUMN]], &taken->rating);
    if (kind != RATING_GIVEN && kind != RATING_MISSING)
        return refuse_rating(row->cell[layout->column[RATING_COLUMN]], kind, error);
    parser->unrated += kind == RATING_MISSING;
    *count += kind == RATING_GIVEN;
    return true;
}

static bool number_group(parser *parser, const split_row *group, size_t count, cofi_error *error)
{
    entry *entries = buffer_extend(&parser->entries, count * sizeof(entry), error);
    if (!entries)
        return false;
    for (size_t i = 0; i < count; i++) {
        for (side side = USERS; side <= ITEMS; side++) {
            id_slot *slot =
                dictionary_add(&parser->ids[side], group[i].hash[side], group[i].id[side], error);
            if (!slot)
                return false;
            slot->count++;
            entries[i].of[side] = parser->first_number + parser->step * slot->number;
        }
        entries[i].rating = group[i].rating;
    }
    return true;
}

bool parser_parse(parser *parser, const layout *layout, cofi_error *error)
{
    char *at = parser->text.data, *end = at + parser->text.size;
    parser->entries.size = parser->lines = parser->unrated = 0;
    if (end[-1] != '\n') {
        parser->lines = 1;
        return fail(error, COFI_BAD_INPUT, "the line is longer than %d bytes", COFI_MAX_LINE_BYTES);
    }
    while (at < end) {
        split_row group[GROUP_ROWS];
        size_t count = 0;
        if (!dictionary_reserve(&parser->ids[USERS], GROUP_ROWS, error) ||
            !dictionary_reserve(&parser->ids[ITEMS], GROUP_ROWS, error))
            return false;
        while (at < end && count < GROUP_ROWS) {
            parser->lines++;
            at = cells_split(at, layout->separator, &parser->row);
            if (!take_row(parser, layout, group, &count, error))
                return false;
        }
        if (!number_group(parser, group, count, error))
            return false;
    }
    return true;
}

void parser_free(parser *parser)
{
    dictionary_free(&parser->ids[USERS]);
    dictionary_free(&parser->ids[ITEMS]);
    buffer_free(&parser->text);
    buffer_free(&parser->entries);
}
