/* Works out, from the first lines of a text file, how to read the rest. */
#ifndef INPUT_LAYOUT_H
#define INPUT_LAYOUT_H

#include "input/cells.h"
#include "input/entry.h"
#include "input/lines.h"

enum { RATING_COLUMN = SIDES, ROLES };

typedef struct {
    separator separator;
    size_t width;         /* cells in each row */
    size_t column[ROLES]; /* of the user, the item and the rating */
    bool with_ratings;
    uint64_t first_line; /* the number of the line that `source` gives next */
    bool has_header;
} layout;

/* Leaves `source` at the first row of data. Without `with_ratings`, no rating column is sought. */
bool layout_find(lines *source, const cofi_input *input, bool with_ratings, layout *found,
                 cofi_error *error);

#endif
