/* A MATLAB file with Y and R, items by users, as Matrix Market text. */
#include "input/bytes/mat_file.h"
#include "input/bytes/stream.h"

#include <cofi/format.h>

#include <stdio.h>

typedef struct {
    stream head;
    mat_file *file;
    const matrix *ratings, *rated;
    matrix_cursor cell; /* of R */
    char line[128], *at;
} matlab;

static ssize_t read_as_text(stream *self, char *bytes, size_t size, cofi_error *error)
{
    (void)error;
    matlab *source = (matlab *)self;
    size_t done = 0;
    for (; done < size; bytes[done++] = *source->at++) {
        if (*source->at)
            continue;
        if (!matrix_next_nonzero(source->rated, &source->cell))
            break;
        size_t item = source->cell.row, user = source->cell.column;
        char *end = stpcpy(cofi_format_whole(source->at = source->line, user + 1), " ");
        end = stpcpy(cofi_format_whole(end, item + 1), " ");
        stpcpy(cofi_format_float(end, (float)matrix_cell(source->ratings, item, user)), "\n");
    }
    return (ssize_t)done;
}

static void release(stream *self)
{
    mat_file_close(((matlab *)self)->file);
}

static bool load(matlab *source, const char *variable, const matrix **loaded, cofi_error *error)
{
    return mat_file_load(source->file, variable, loaded, error) &&
           (*loaded || fail(error, COFI_BAD_INPUT,
                            "%s has no real matrix %s: it needs Y, the ratings, and R, which is 1 "
                            "where there is one",
                            source->head.name, variable));
}

static bool open_file(matlab *source, const stream_request *request, cofi_error *error)
{
    source->file = mat_file_open(request->path, request->name, request->room, error);
    if (!source->file || !load(source, "Y", &source->ratings, error) ||
        !load(source, "R", &source->rated, error))
        return false;
    source->head.memory = mat_file_memory(source->file);
    size_t items = matrix_rows(source->rated), users = matrix_columns(source->rated), count = 0;
    if (matrix_rows(source->ratings) != items || matrix_columns(source->ratings) != users)
        return fail(error, COFI_BAD_INPUT, "%s: Y and R differ in size", request->name);

    for (matrix_cursor cell = {0}; matrix_next_nonzero(source->rated, &cell);)
        count++;
    snprintf(source->at = source->line, sizeof source->line,
             "%%%%MatrixMarket matrix coordinate real general\n%zu %zu %zu\n", users, items, count);
    return true;
}

stream *matlab_stream(const stream_request *request, cofi_error *error)
{
    matlab *source =
        stream_new(sizeof *source, (stream){read_as_text, release, .name = request->name}, error);
    if (source && !open_file(source, request, error)) {
        stream_close(&source->head);
        return NULL;
    }
    return (stream *)source;
}
