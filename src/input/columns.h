/* Which column is the user, the item and the rating. */
#ifndef INPUT_COLUMNS_H
#define INPUT_COLUMNS_H

#include "input/layout.h"

/* Whether a cell is a name that headers use for these, or one that the caller gave. */
bool columns_know(const cofi_input *input, cofi_text name);

/* Fills `layout->column` from the first row, and from the rest of the layout. */
bool columns_choose(const cofi_input *input, const char *path, const cells *first, layout *layout,
                    cofi_error *error);

#endif
