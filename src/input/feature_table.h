/* Delimited text with a row for each id: its features, and any text such as a title. */
#ifndef INPUT_FEATURE_TABLE_H
#define INPUT_FEATURE_TABLE_H

#include "input/locate.h"
#include "input/parameters.h"

typedef struct feature_table feature_table;

/* As parameters_open and parameters_read. `where` outlives the table. */
feature_table *feature_table_open(const location *where, side usual_side, const job *job,
                                  parameter_shape *shape, cofi_error *error);
bool feature_table_read(feature_table *table, row_sink *sink, void *context, cofi_error *error);
void feature_table_close(feature_table *table);

#endif
