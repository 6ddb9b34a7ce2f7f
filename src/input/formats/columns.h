/* Which column is the user, the item, the rating and the time. */
#ifndef INPUT_FORMATS_COLUMNS_H
#define INPUT_FORMATS_COLUMNS_H

#include "input/formats/formats.h"

/* Fills in the columns and the description, from the header, the width and the sample. */
bool columns_choose(layout *layout, const beginning *start, cofi_error *error);

/* What a copy calls the rating column: its own name where that says more, as "plays" does. */
cofi_text columns_value_name(const layout *layout);

#endif
