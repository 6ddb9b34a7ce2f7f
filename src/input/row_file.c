#include "input/row_file.h"

size_t row_file_memory(void)
{
    return STREAM_BYTES + 2 * (size_t)PIECE_BYTES + sizeof(sample);
}

static void skip_preamble(row_file *file)
{
    for (cofi_text rest = file->text; rest.size; row_file_skip_to(file, rest.bytes)) {
        cofi_text line = take_line(&rest);
        if (line_declares_separator(line))
            file->source.separator = line_declares_separator(line);
        else if (!starts_comment(line.bytes) && !line_is_blank(line.bytes))
            return;
    }
}

bool row_file_open(row_file *file, const location *where, const char *encoding, const job *job,
                   cofi_error *error)
{
    *file = (row_file){.sample = allocate(1, sizeof(sample), error)};
    if (!file->sample || !lines_open(&file->source, where, encoding, job, 0, error) ||
        !sample_start(&file->source, &file->piece, &file->text, &file->line, error))
        return false;
    skip_preamble(file);
    return true;
}

void row_file_close(row_file *file)
{
    lines_close(&file->source);
    buffer_free(&file->piece);
    free(file->sample);
}

void row_file_skip_title(row_file *file, header_test *is_header, const void *context)
{
    file->line +=
        sample_skip_title(file->sample, &file->text, file->source.separator, is_header, context);
}

void row_file_skip_to(row_file *file, const char *next)
{
    for (; file->text.size && file->text.bytes < next; file->line++)
        take_line(&file->text);
}

void row_file_skip_row(row_file *file)
{
    row_file_skip_to(file, file->text.bytes + file->sample->first_end);
}

static bool read_piece(row_file *file, cells *row, cells_visitor *visit, void *context,
                       cofi_error *error)
{
    if (!lines_check_piece(&file->piece, error))
        return row_file_blame(file, error);
    char *at = file->piece.data, *limit = at + file->piece.size;
    for (; at < limit; file->line += 1 + row->breaks) {
        bool is_comment = starts_comment(at);
        at = cells_split(at, limit, file->source.separator, row);
        file->text = (cofi_text){at, (size_t)(limit - at)};
        if (!is_comment && !cells_are_blank(row, 0) && !visit(context, row, error))
            return false;
    }
    return true;
}

bool row_file_read(row_file *file, cells row, cells_visitor *visit, void *context,
                   cofi_error *error)
{
    /* The first piece was cut without the separator, so it may end inside a quoted cell. */
    bool ok = lines_put_back(&file->source, file->text, error);
    while (ok && (ok = lines_next(&file->source, &file->piece, error)) && file->piece.size)
        ok = read_piece(file, &row, visit, context, error);
    return ok;
}

bool row_file_blame(const row_file *file, cofi_error *error)
{
    return lines_blame(&file->source, file->line, error);
}
