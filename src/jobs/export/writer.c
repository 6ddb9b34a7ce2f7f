#include "jobs/export/writer.h"

#include "base/memory.h"

#include <cofi/format.h>

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

writer *writer_open(const char *path, cofi_error *error)
{
    writer *out = allocate(1, sizeof *out, error);
    if (out && cofi_output_open(path, &out->output, error) == COFI_OK) {
        out->on_terminal = strcmp(path, "-") == 0 && isatty(STDOUT_FILENO);
        return out;
    }
    free(out);
    return NULL;
}

void writer_close(writer *out)
{
    if (out)
        cofi_output_close(out->output);
    free(out);
}

bool writer_flush(writer *out, cofi_error *error)
{
    size_t size = out->used;
    out->used = 0;
    return cofi_output_write(out->output, out->bytes, size, error) == COFI_OK;
}

bool writer_put(writer *out, const void *bytes, size_t size, cofi_error *error)
{
    return writer_keep(out, mempcpy(writer_end(out), bytes, size), error);
}

bool writer_print(writer *out, cofi_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(writer_end(out), MOST_LINE_BYTES, format, arguments);
    va_end(arguments);
    return writer_keep(out, writer_end(out) + size, error);
}

char *put_text(const writer *out, char *at, cofi_text text)
{
    char *end = cofi_format_csv(at, text);
    if (out->on_terminal)
        cofi_make_printable(at, (size_t)(end - at));
    *end = ',';
    return end + 1;
}

char *put_whole(char *at, uint64_t number, char separator)
{
    at = cofi_format_whole(at, number);
    *at = separator;
    return at + 1;
}

char *put_floats(char *at, const float *values, size_t count, char separator)
{
    for (size_t i = 0; i < count; i++) {
        at = cofi_format_float(at, values[i]);
        *at++ = separator;
    }
    return at;
}
