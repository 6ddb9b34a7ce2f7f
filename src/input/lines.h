/* Cuts a file or a pipe into pieces of whole rows, in one pass. */
#ifndef INPUT_LINES_H
#define INPUT_LINES_H

#include "base/checksum.h"
#include "input/bytes/stream.h"
#include "input/cells.h"
#include "input/locate.h"

/* A piece holds at most this much, and is followed by LINES_SLACK line feeds or later bytes. */
enum { PIECE_BYTES = COFI_MAX_LINE_BYTES + 1, LINES_SLACK = SCAN_BYTES };

/* All zeros is a closed one. */
typedef struct {
    const char *name;
    stream *stream;
    separator separator;  /* once this is set, no piece ends inside a quoted cell */
    buffer rest;          /* read, and not yet handed out */
    XXH3_state_t *digest; /* optional: takes in all that is read */
    bool begun, ended, bare_returns;
} lines;

/* `where` outlives the lines. `room` is as for a stream_request. */
bool lines_open(lines *source, const location *where, const char *encoding, const job *job,
                size_t room, cofi_error *error);
bool lines_begin_digest(lines *source, cofi_error *error);
void lines_close(lines *source);

/*
 * The piece is empty at the end of the input. Otherwise it ends in a line feed, whatever the file
 * uses, unless its one line is too long. A byte-order mark is left out.
 */
bool lines_next(lines *source, buffer *piece, cofi_error *error);

/* Fails on a piece whose line is too long, with the cause alone. */
bool lines_check_piece(const buffer *piece, cofi_error *error);

/* Puts the file and the line in front of the cause in `error`, and returns false. */
bool lines_blame(const lines *source, uint64_t line, cofi_error *error);

/* Makes the end of the last piece the start of the next. */
bool lines_put_back(lines *source, cofi_text text, cofi_error *error);

/* Takes the first line off `text`, and returns it without its line end. */
cofi_text take_line(cofi_text *text);

#endif
