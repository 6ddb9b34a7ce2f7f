/* Parses columns in memory, once their roles are known. A piece is a range of their rows. */
#ifndef INPUT_FORMATS_TABLE_ROWS_H
#define INPUT_FORMATS_TABLE_ROWS_H

#include "input/layout.h"

bool table_parse(parser *parser, const layout *layout, cofi_error *error);

/* A piece holds no more than one of text could, so the same budget covers it. */
size_t table_piece_rows(const layout *layout);

#endif
