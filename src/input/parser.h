/* Turns a piece of delimited text into entries. One parser serves one thread. */
#ifndef INPUT_PARSER_H
#define INPUT_PARSER_H

#include "input/dictionary.h"
#include "input/layout.h"

/* The shortest row is "a,b\n". */
enum { PIECE_MOST_ROWS = PIECE_BYTES / 4 + 1 };

typedef struct {
    /* Ids are numbered `first_number + step * n`, so that parsers never share a number. */
    dictionary ids[SIDES];
    uint32_t first_number, step;

    buffer text; /* for the caller to fill */
    buffer entries;
    uint64_t lines, unrated; /* in the piece; after a failure, `lines` ends at the bad one */
    cells row;
} parser;

/* A message of COFI_BAD_INPUT gives the cause alone: the caller knows the file and the line. */
bool parser_parse(parser *parser, const layout *layout, cofi_error *error);

void parser_free(parser *parser);

#endif
