#include "input/id_list.h"

#include "input/formats/columns.h"
#include "input/parser.h"

#include <inttypes.h>

enum { MOST_TITLE_LINES = 10 };

typedef struct {
    lines source;
    uint64_t line, first_row; /* the line after any header */
    side side;
    size_t column;
    id_sink *sink;
    void *context;
} id_file;

size_t id_list_memory(const cofi_ids *list)
{
    return list->path ? STREAM_BYTES + 3 * (size_t)PIECE_BYTES : 0;
}

static bool is_table_of_numbered_rows(const sample *sample)
{
    for (size_t i = 0; i < sample->count; i++)
        if (sample->row[i].count != sample->row[0].count || !is_number(sample->row[i].cell[0]))
            return false;
    return sample->count > 1;
}

/* In a line with blanks, a word such as "Game" may well start a title. */
static bool find_header(id_file *file, sample *sample, cofi_text line)
{
    separator separator = sample_choose_separator(sample, line);
    const cells *row = &sample->row[0];
    size_t column = columns_find_ids(row, file->side, memchr(line.bytes, ' ', line.size));
    if (column == NO_COLUMN || (separator == ' ' && row->count > 1))
        return false;
    file->column = column;
    file->source.separator = (char)(row->count > 1 ? separator : '\t');
    return true;
}

/* Ids and titles may hold commas and blanks, so a line is one cell unless this is surely a table.
 */
static void study(id_file *file, sample *sample, cofi_text text)
{
    cofi_text rest = text;
    for (uint64_t line = file->line; rest.size && line < file->line + MOST_TITLE_LINES; line++) {
        cofi_text from = rest;
        if (is_number(take_line(&rest)))
            break;
        if (find_header(file, sample, (cofi_text){from.bytes, from.size - rest.size}) &&
            (line == file->line || sample->row[0].count > 1 ||
             strncmp(text.bytes, "sep=", 4) == 0)) {
            file->first_row = line + 1;
            return;
        }
    }
    separator separator = sample_choose_separator(sample, text);
    if (separator != ' ' && is_table_of_numbered_rows(sample))
        file->source.separator = separator;
}

static bool take_piece(id_file *file, buffer *piece, cells *row, cofi_error *error)
{
    char *at = piece->data, *limit = at + piece->size;
    if (limit[-1] != '\n')
        return fail(error, COFI_BAD_INPUT, "%s:%" PRIu64 ": the line is longer than %d bytes",
                    file->source.name, file->line, COFI_MAX_LINE_BYTES);
    for (; at < limit; file->line += 1 + row->breaks) {
        bool is_comment = at[0] == '#' && at[1] == ' ';
        at = cells_split(at, limit, file->source.separator, row);
        cofi_text id = file->column < row->count ? row->cell[file->column] : (cofi_text){0};
        if (is_comment || id.size == 0 || file->line < file->first_row)
            continue;
        if (id.size > COFI_MAX_ID_BYTES)
            return fail(error, COFI_BAD_INPUT, "%s:%" PRIu64 ": the id is longer than %d bytes",
                        file->source.name, file->line, COFI_MAX_ID_BYTES);
        if (!file->sink(file->context, id, error))
            return false;
    }
    return true;
}

static bool read_file(id_file *file, const char *path, const job *job, cofi_error *error)
{
    location where;
    buffer piece = {0};
    sample *sample = allocate(1, sizeof *sample, error);
    bool ok = sample && locate(path, &where, NULL, error) &&
              lines_open(&file->source, &where, NULL, job, 0, error) &&
              lines_next(&file->source, &piece, error);
    file->source.separator = '\t';
    cofi_text text = {piece.data, piece.size};
    for (; ok && text.size && strchr("\n\r#", *text.bytes); file->line++)
        take_line(&text);
    if (ok && text.size && text.bytes[text.size - 1] == '\n')
        study(file, sample, text);
    cells row = {ok ? sample->cells[0] : NULL, SAMPLE_COLUMNS};
    for (file->line = 1; ok && piece.size;)
        ok = take_piece(file, &piece, &row, error) && lines_next(&file->source, &piece, error);
    lines_close(&file->source);
    buffer_free(&piece);
    free(sample);
    return ok;
}

bool id_list_read(const cofi_ids *list, side side, const job *job, id_sink *sink, void *context,
                  cofi_error *error)
{
    char copy[COFI_MAX_ID_BYTES + ID_SLACK] = "";
    for (const cofi_text *id = list->ids; id && id < list->ids + list->count; id++)
        if (!parser_check_id(*id, side, error) ||
            !sink(context, (cofi_text){memcpy(copy, id->bytes, id->size), id->size}, error))
            return false;
    id_file file = {.line = 1, .side = side, .sink = sink, .context = context};
    return !list->path || read_file(&file, list->path, job, error);
}
