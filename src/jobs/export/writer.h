/* A cofi_output behind a buffer that is formatted into directly. */
#ifndef JOBS_EXPORT_WRITER_H
#define JOBS_EXPORT_WRITER_H

#include "base/error.h"

#include <cofi/output.h>

enum { WRITER_BYTES = 64 * 1024 };

/* The longest line: two cells of text and a row of numbers. */
enum { MOST_LINE_BYTES = WRITER_BYTES / 2 };

typedef struct {
    cofi_output *output;
    bool on_terminal;
    size_t used;
    char bytes[WRITER_BYTES];
} writer;

writer *writer_open(const char *path, cofi_error *error);
void writer_close(writer *out);

bool writer_flush(writer *out, cofi_error *error);

/* There is always room here for MOST_LINE_BYTES. */
static inline char *writer_end(writer *out)
{
    return out->bytes + out->used;
}

/* Keeps what was put between writer_end and `end`. */
static inline bool writer_keep(writer *out, const char *end, cofi_error *error)
{
    out->used = (size_t)(end - out->bytes);
    return out->used <= WRITER_BYTES - MOST_LINE_BYTES || writer_flush(out, error);
}

/* Keeps it as a line, with a line feed in place of its last separator. */
static inline bool writer_keep_line(writer *out, char *end, cofi_error *error)
{
    end[-1] = '\n';
    return writer_keep(out, end, error);
}

/* Each of these takes up to MOST_LINE_BYTES. */
bool writer_put(writer *out, const void *bytes, size_t size, cofi_error *error);
PRINTF_LIKE(3) bool writer_print(writer *out, cofi_error *error, const char *format, ...);

/* These put a separator after each value, and return the end. Text is a CSV cell. */
char *put_text(const writer *out, char *at, cofi_text text);
char *put_whole(char *at, uint64_t number, char separator);
char *put_floats(char *at, const float *values, size_t count, char separator);

#endif
