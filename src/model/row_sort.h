/*
 * An external sort for importing rows that do not fit in one batch. As they come, each batch would
 * read every page of the id table and map every block. So the rows are grouped by the hash of their
 * id before they are looked up, and by their block before they are put in place.
 */
#ifndef MODEL_ROW_SORT_H
#define MODEL_ROW_SORT_H

#include "model/model.h"

typedef struct row_sort row_sort;

/* What a sort holds at least, beside a little for each block. */
enum { ROW_SORT_BYTES = 1536 * 1024 };

row_sort *row_sort_create(factor_shape to, folder *folder, size_t spare, cofi_error *error);
void row_sort_close(row_sort *sort);

/* First. Rows with the same id stay in order. */
row_sink row_sort_add;
bool row_sort_by_hash(row_sort *sort, row_sink *sink, void *context, cofi_error *error);

/* Then. A row's values are its factors, and then its bias. */
bool row_sort_place(row_sort *sort, side side, place to, const float *values, cofi_error *error);

typedef void placed_row_sink(void *context, side side, factor_block block, size_t row,
                             const float *values);
bool row_sort_by_block(row_sort *sort, const factors *to, placed_row_sink *sink, void *context,
                       cofi_error *error);

#endif
