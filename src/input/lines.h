/* Cuts a file or a pipe into pieces of whole lines, in one pass. */
#ifndef INPUT_LINES_H
#define INPUT_LINES_H

#include "base/file.h"
#include "base/job.h"
#include "base/memory.h"

#include <cofi/store.h>

/* A piece holds at most this much, and is followed by LINES_SLACK readable bytes. */
enum { PIECE_BYTES = COFI_MAX_LINE_BYTES + 1, LINES_SLACK = 16 };

typedef struct {
    const job *job;
    file *file;
    uint64_t done, total; /* bytes; the total is 0 for a pipe */
    buffer rest;          /* read, and not yet handed out */
    bool ended;
} lines;

bool lines_open(lines *source, const char *path, const job *job, cofi_error *error);
void lines_close(lines *source);

/*
 * The piece is empty at the end of the input. Otherwise it ends in a line feed, unless its one
 * line is too long.
 */
bool lines_next(lines *source, buffer *piece, cofi_error *error);

/* Makes `size` bytes of the last piece the start of the next. */
bool lines_put_back(lines *source, const char *bytes, size_t size, cofi_error *error);

#endif
