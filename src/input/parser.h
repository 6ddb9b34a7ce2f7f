/* Turns a piece of text into entries, on one thread. A format supplies the rows. */
#ifndef INPUT_PARSER_H
#define INPUT_PARSER_H

#include "input/id_run.h"
#include "input/largest.h"
#include "input/layout.h"
#include "input/rating.h"
#include "input/stamp.h"
#include "input/verbatim.h"

/* The densest text is a wide table's "1,1,1". */
enum { PIECE_MOST_ROWS = PIECE_BYTES / 2 + 1, PIECE_DECLARED_IDS = 32 * 1024 };

/* Rows are split a group ahead of their lookups, so that the cache misses overlap. */
enum { GROUP_ROWS = 32 };

typedef struct {
    cofi_text id[SIDES];
    uint64_t hash[SIDES];
    float rating;
    double stamp;
} split_row;

typedef enum { PIECE_OF_TEXT, PIECE_OF_TABLE, PIECE_OF_IDS } piece_kind;

/* Text, a range of a table's rows, or a range of the numbers that a matrix declares as ids. */
typedef struct {
    piece_kind kind;
    uint64_t first, count;
    side side; /* of the ids */
} piece;

typedef struct {
    uint64_t lines; /* after a failure, up to the bad one */
    uint64_t unrated, bad;
    uint64_t commented;   /* comments that have the shape of a row */
    uint64_t listed;      /* rows that count against a declared number */
    uint64_t fingerprint; /* of a table's rows, for a store */
    largest_ratings largest;
    unsigned time_forms;       /* of all its rows together */
    bool stamped, has_origins; /* an origin's line counts from the start of the piece */
    uint64_t first_bad_line;
    cofi_error first_bad; /* the cause alone: the reader knows the file and the line */
} piece_report;

struct parser {
    /* Ids are numbered `first_number + step * n`, so that parsers never share a number. */
    dictionary ids[SIDES];
    uint32_t first_number, step;
    id_memo memos[SIDES]; /* for a table */

    piece piece;                 /* for the caller to fill */
    buffer text;                 /* likewise */
    char carried[CARRIED_BYTES]; /* Netflix: the item that the piece starts in */
    cofi_text item;              /* and the one under way */
    buffer entries;              /* stamped_entry */
    buffer verbatim;             /* for each entry, when copying */
    piece_report report;

    buffer cell_room;
    cells row;
    split_row group[GROUP_ROWS];
    size_t grouped;
};

/* A failure is in `report.first_bad`. */
bool parser_parse(parser *parser, const layout *layout);

void parser_forget_ids(parser *parser);
void parser_free(parser *parser);

/* The rest is for formats. */

bool parser_declare(parser *parser, side side, cofi_text id, cofi_error *error);
bool parser_flush(parser *parser, cofi_error *error);

/* Notes a failed row, and returns whether to go on. */
bool parser_skip_row(parser *parser, const layout *layout, const cofi_error *cause);

/* What parser_add does with a cell that is not plainly a rating. */
bool parser_pass_over(parser *parser, const layout *layout, cofi_text rating, rating_kind kind,
                      cofi_error *error);

/* For a rating outside the layout's range. */
bool parser_refuse_scale(cofi_text rating, cofi_error *error);

#define PARSER_INLINE static inline __attribute__((always_inline))

/* Counts a row for this id, and returns its number. */
PARSER_INLINE uint32_t parser_count(const parser *parser, id_slot *slot)
{
    slot->count++;
    return parser->first_number + parser->step * slot->number;
}

/* The row's `time`, or its origin where that may be needed. If `timed`, times decide repeats. */
PARSER_INLINE double parser_stamp(parser *parser, const layout *layout, bool timed, double time)
{
    if (!timed &&
        (layout->reading != READ_TO_STORE || layout->input->duplicates != COFI_DUPLICATES_ERROR))
        return time;
    parser->report.stamped = true;
    if (!isnan(time))
        return time;
    parser->report.has_origins = true;
    return stamp_from((origin){0, parser->report.lines});
}

/* Without a rating cell, the row is one interaction. The ids last until the next flush. */
PARSER_INLINE bool parser_add(parser *parser, const layout *layout, cofi_text user, cofi_text item,
                              const cofi_text *rating, const cofi_text *time, cofi_error *error)
{
    split_row *row = &parser->group[parser->grouped];
    row->id[layout->input->transpose] = user;
    row->id[!layout->input->transpose] = item;
    for (side side = USERS; side <= ITEMS; side++) {
        if (row->id[side].size - 1 >= COFI_MAX_ID_BYTES)
            return cell_check_id(row->id[side], side, error);
        row->hash[side] = id_hash(row->id[side]);
        dictionary_prefetch(&parser->ids[side], row->hash[side]);
    }

    row->rating = 1;
    if (rating && layout->reading != READ_PAIRS) {
        rating_kind kind = rating_parse(*rating, layout->separator == ';', &row->rating);
        if (kind != RATING_GIVEN || row->rating == layout->missing)
            return parser_pass_over(parser, layout, *rating, kind, error);
        if (!rating_is_within(layout->range, row->rating))
            return parser_refuse_scale(*rating, error);
        largest_add(&parser->report.largest, row->rating, (origin){.line = parser->report.lines});
    }

    bool timed = time && layout->reading == READ_TO_STORE &&
                 layout->input->duplicates == COFI_DUPLICATES_LATEST;
    row->stamp = parser_stamp(parser, layout, timed,
                              timed ? time_parse(*time, layout->date_order) : NO_STAMP);
    if (is_copying(layout->reading) &&
        !verbatim_keep(&parser->verbatim, layout, rating, time, &row->stamp, error))
        return false;
    if (time && !isnan(row->stamp))
        parser->report.time_forms |= time_form(*time, row->stamp);
    return ++parser->grouped < GROUP_ROWS || parser_flush(parser, error);
}

/* Gets the row's cells in `parser->row`, and the first two bytes of its line. */
typedef bool row_parser(parser *parser, const layout *layout, const char lead[2],
                        cofi_error *error);

/* A format's whole `parse`, inlined so that `parse_row` is too. */
PARSER_INLINE bool parser_each_row(parser *parser, const layout *layout, row_parser *parse_row,
                                   cofi_error *error)
{
    char *at = parser->text.data, *limit = at + parser->text.size;
    while (at < limit) {
        const char lead[2] = {at[0], at[1]};
        parser->report.lines++;
        at = cells_split(at, limit, layout->separator, &parser->row);
        if (!parse_row(parser, layout, lead, error) && !parser_skip_row(parser, layout, error))
            return false;
        parser->report.lines += parser->row.breaks;
    }
    return true;
}

#endif
