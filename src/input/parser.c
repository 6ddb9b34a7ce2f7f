#include "input/parser.h"

#include "base/arithmetic.h"

enum { SPARE_CELLS = 64 };

bool parser_pass_over(parser *parser, const layout *layout, cofi_text rating, rating_kind kind,
                      cofi_error *error)
{
    const char *missing = layout->input->missing;
    if (kind == RATING_GIVEN || kind == RATING_MISSING ||
        (missing && same_text(rating, as_text(missing)))) {
        parser->report.unrated++;
        return true;
    }
    return fail(error, COFI_BAD_INPUT, "rating \"%.*s\" %s",
                (int)smaller(rating.size, QUOTED_CELL_BYTES), rating.bytes, rating_complaint(kind));
}

bool parser_refuse_scale(cofi_text rating, cofi_error *error)
{
    int size = (int)smaller(rating.size, QUOTED_CELL_BYTES);
    return fail(error, COFI_BAD_INPUT,
                "rating \"%.*s\" is far off the scale of the model's ratings (--missing %.*s takes "
                "it for unrated)",
                size, rating.bytes, size, rating.bytes);
}

bool parser_skip_row(parser *parser, const layout *layout, const cofi_error *cause)
{
    piece_report *report = &parser->report;
    bool skipped = layout->input->skip_bad_rows && cause->status == COFI_BAD_INPUT;
    if (report->bad++ == 0 || !skipped) {
        report->first_bad = *cause;
        report->first_bad_line = report->lines;
    }
    return skipped;
}

static bool make_room(parser *parser, cofi_error *error)
{
    return dictionary_reserve(&parser->ids[USERS], GROUP_ROWS + 1, error) &&
           dictionary_reserve(&parser->ids[ITEMS], GROUP_ROWS + 1, error);
}

bool parser_flush(parser *parser, cofi_error *error)
{
    size_t count = parser->grouped;
    stamped_entry *entries = buffer_extend(&parser->entries, count * sizeof *entries, error);
    if (!entries)
        return false;
    for (size_t i = 0; i < count; i++) {
        const split_row *row = &parser->group[i];
        for (side side = USERS; side <= ITEMS; side++) {
            id_slot *slot =
                dictionary_add(&parser->ids[side], row->hash[side], row->id[side], error);
            if (!slot)
                return false;
            entries[i].entry.of[side] = parser_count(parser, slot);
        }
        entries[i].entry.rating = row->rating;
        entries[i].stamp = row->stamp;
    }
    parser->grouped = 0;
    return make_room(parser, error);
}

bool parser_declare(parser *parser, side side, cofi_text id, cofi_error *error)
{
    return cell_check_id(id, side, error) &&
           dictionary_add(&parser->ids[side], id_hash(id), id, error) && make_room(parser, error);
}

static bool ready_text(parser *parser, const layout *layout, cofi_error *error)
{
    size_t capacity = layout->width + SPARE_CELLS;
    if (!lines_check_piece(&parser->text, error)) {
        parser->report.first_bad_line = 1;
        return false;
    }
    parser->row = (cells){
        buffer_resize(&parser->cell_room, (capacity + 1) * sizeof(cofi_text), error), capacity};
    return parser->row.cell;
}

static bool declare_range(parser *parser, piece range, cofi_error *error)
{
    bool ok = true;
    for (uint64_t i = 0; ok && i < range.count; i++) {
        char digits[SPELLING_BYTES] = "";
        ok = parser_declare(parser, range.side, spell_natural(range.first + i, digits), error);
    }
    return ok;
}

bool parser_parse(parser *parser, const layout *layout)
{
    cofi_error *failure = &parser->report.first_bad, cause;
    parser->entries.size = parser->verbatim.size = parser->grouped = 0;
    parser->report = (piece_report){0};
    if (!make_room(parser, failure))
        return false;
    if (parser->piece.kind == PIECE_OF_IDS)
        return declare_range(parser, parser->piece, failure);
    return (parser->piece.kind == PIECE_OF_TABLE || ready_text(parser, layout, failure)) &&
           layout->parse(parser, layout, &cause) && parser_flush(parser, failure);
}

void parser_forget_ids(parser *parser)
{
    for (side side = USERS; side <= ITEMS; side++) {
        dictionary_free(&parser->ids[side]);
        buffer_free(&parser->memos[side].slots);
        parser->memos[side].capacity = 0;
    }
}

void parser_free(parser *parser)
{
    parser_forget_ids(parser);
    buffer_free(&parser->text);
    buffer_free(&parser->entries);
    buffer_free(&parser->verbatim);
    buffer_free(&parser->cell_room);
}
