/* Works out which column of a feature table holds the ids, and which hold the features. */
#ifndef INPUT_FEATURE_COLUMNS_H
#define INPUT_FEATURE_COLUMNS_H

#include "input/rating.h"
#include "input/row_file.h"

typedef struct {
    side side; /* of the ids; the caller sets it, and a header may change it */
    size_t id, width;
    bool skipped[SAMPLE_COLUMNS]; /* the ids, text, biases and row numbers */
} feature_columns;

/* Sets the file's separator too, and leaves it at the first row of data. */
bool feature_columns_find(feature_columns *columns, row_file *file, cofi_error *error);

static inline bool holds_feature(const feature_columns *columns, size_t column)
{
    return column >= SAMPLE_COLUMNS || !columns->skipped[column];
}

/* As rating_parse, with true and yes for 1, and false and no for 0. */
rating_kind feature_parse(cofi_text cell, bool commas_are_points, float *value);

#endif
