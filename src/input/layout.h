/* How the rows of one input are read, as worked out from its first lines. */
#ifndef INPUT_LAYOUT_H
#define INPUT_LAYOUT_H

#include "input/date.h"
#include "input/dictionary.h"
#include "input/headings.h"
#include "input/lines.h"
#include "input/rating.h"

enum { CARRIED_BYTES = 32 }; /* for the item that a Netflix piece starts in */

/* What the caller needs of each row. */
typedef enum {
    READ_PAIRS,
    READ_RATINGS,
    READ_ANY,           /* the ratings, or 1 for each row where there are none */
    READ_NEWCOMERS,     /* likewise, and without a column of users every row is LONE_USER's */
    READ_TO_STORE,      /* also the stamps, and the ids that are declared but not rated */
    READ_TO_COPY,       /* as READ_ANY, and the text of each rating and time */
    READ_TO_COPY_TIMED, /* also the stamps, and a row without a time is bad */
} reading;

static inline bool is_copying(reading reading)
{
    return reading == READ_TO_COPY || reading == READ_TO_COPY_TIMED;
}

#define LONE_USER "new"

static inline cofi_text lone_user(void)
{
    static const char id[sizeof LONE_USER + ID_SLACK] = LONE_USER;
    return (cofi_text){id, strlen(LONE_USER)};
}

/* What messages call the input's table. */
const char *table_name(const cofi_input *input);

typedef struct parser parser;
typedef struct layout layout;

struct layout {
    const cofi_input *input;
    reading reading;
    float missing; /* the number that `input->missing` is, or NaN */
    rating_range range;
    date_order date_order;

    /* Of the format. `prepare` is optional, and sees each piece in order before it is parsed. */
    bool (*parse)(parser *parser, const layout *layout, cofi_error *error);
    void (*prepare)(layout *layout, parser *parser);
    char description[512];
    uint64_t first_line; /* the number of the line that comes next */

    separator separator;
    size_t width;       /* cells in the first row */
    size_t least_width; /* without those at its end that are empty and unused */
    size_t column[ROLES];
    buffer header_text, header; /* its cells, as cofi_text; empty when there is none */
    bool names_counts;          /* as the values in its rating column */
    bool hash_is_comment;       /* even where no blank follows it */

    uint64_t declared[SIDES], declared_rows; /* of a matrix */
    size_t piece_rows;                       /* of a table in memory; 0 for text */
    bool mirrored;
    bool rows_are_users;      /* of a wide table, as its corner cell says */
    char item[CARRIED_BYTES]; /* Netflix: whose ratings the next piece starts with */
};

/* Leaves `source` at the first row of data. */
bool layout_find(layout *layout, lines *source, const cofi_input *input, reading reading,
                 cofi_error *error);
bool layout_find_in_table(layout *layout, const cofi_input *input, reading reading,
                          cofi_error *error);
void layout_free(layout *layout);

#endif
