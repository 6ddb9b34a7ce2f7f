/* Which column is the user, the item, the rating and the time. */
#ifndef INPUT_FORMATS_COLUMNS_H
#define INPUT_FORMATS_COLUMNS_H

#include "input/formats/formats.h"

/* Whether a cell is a name that headers use for these, or one that the caller gave. */
bool columns_know(const cofi_input *input, cofi_text name);

/* Whether `name` is one of `words`, as in " userid uid ", whatever its case and punctuation. */
bool name_is_among(cofi_text name, const char *words);

/* The column of a row that a header would name as the ids of `side`, or NO_COLUMN. With `says_id`,
 * "movieId" counts and "movie" does not. */
size_t columns_find_ids(const cells *row, side side, bool says_id);

/* Fills in the columns and the description, from the header, the width and the sample. */
bool columns_choose(layout *layout, const beginning *start, cofi_error *error);

/* What a copy calls the rating column: its own name where that says more, as "plays" does. */
cofi_text columns_value_name(const layout *layout);

#endif
