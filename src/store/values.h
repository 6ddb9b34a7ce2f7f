/* Decides what the values of the rows are, once they have all been read. */
#ifndef STORE_VALUES_H
#define STORE_VALUES_H

#include "store/intake.h"

/* Fails where the values are in doubt, or are not what the store that they join holds. */
bool values_are_counts(const intake *intake, bool *counts, cofi_error *error);

#endif
