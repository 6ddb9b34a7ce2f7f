#include "input/titles.h"

#include "input/formats/columns.h"
#include "input/rating.h"

#include <inttypes.h>

typedef struct {
    lines source;
    uint64_t line;
    size_t id, title;
    size_t width; /* a title in the last column takes the rest of its line */
    title_sink *sink;
    void *context;
} title_file;

static bool is_year(cofi_text cell)
{
    return cell.size == 4 && (is_number(cell) || memcmp(cell.bytes, "NULL", 4) == 0);
}

/* Returns whether the row is a header. */
static bool find_named_columns(title_file *file, const cells *first)
{
    size_t id = NO_COLUMN, title = NO_COLUMN;
    for (size_t i = 0; i < first->count && i < first->capacity; i++) {
        cofi_text name = first->cell[i];
        if (is_number(name))
            return false;
        if (name_is_among(name, " title name movietitle booktitle productname itemname "))
            title = title == NO_COLUMN ? i : title;
        else if (id == NO_COLUMN &&
                 (name_is_among(name, " id ") || columns_know(&(cofi_input){0}, name)))
            id = i;
    }
    file->id = id != NO_COLUMN ? id : title == 0;
    file->title = title != NO_COLUMN ? title : file->id == 0;
    return id != NO_COLUMN || title != NO_COLUMN;
}

static void study(title_file *file, sample *sample, cofi_text *text)
{
    /* In "1 Usual Suspects, The", the first blank comes before any other separator. */
    size_t digits = strspn(text->bytes, "0123456789");
    bool by_blank = digits && text->bytes[digits] == ' ' &&
                    !strchr(",;|:\t", text->bytes[digits + strspn(text->bytes + digits, " ")]);
    separator *separator = &file->source.separator;
    *separator = ' ';
    if (!by_blank)
        *separator = sample_choose_separator(sample, *text);
    sample_split(sample, *text, *separator);
    file->width = sample->row[0].count;
    if (find_named_columns(file, &sample->row[0])) {
        *text = (cofi_text){text->bytes + sample->first_end, text->size - sample->first_end};
        file->line++;
        return;
    }
    for (size_t i = 1; i < sample->count; i++)
        file->width = sample->row[i].count < file->width ? sample->row[i].count : file->width;
    file->id = 0;
    file->title = *separator != ' ' && file->width > 2 && sample_mostly(sample, 0, 1, is_year)
                      ? 2
                      : 1; /* as Netflix has it */
    file->width = *separator == ' ' ? 2 : file->width;
}

static bool take_row(title_file *file, const cells *row, const char *next, cofi_error *error)
{
    if (row->count <= file->id || row->count <= file->title || file->id >= row->capacity ||
        file->title >= row->capacity)
        return true;
    cofi_text id = row->cell[file->id], title = row->cell[file->title];
    if (file->title > file->id && file->title + 1 == file->width && row->count > file->width) {
        title.bytes -= title.bytes[-1] == '"';
        title = take_line(&(cofi_text){title.bytes, (size_t)(next - title.bytes)});
    }
    if (title.size > COFI_MAX_ID_BYTES)
        return fail(error, COFI_BAD_INPUT, "%s:%" PRIu64 ": the title is longer than %d bytes",
                    file->source.name, file->line, COFI_MAX_ID_BYTES);
    return id.size == 0 || title.size == 0 || file->sink(file->context, id, title, error);
}

static bool take_piece(title_file *file, buffer *piece, cells *row, cofi_error *error)
{
    char *at = piece->data, *limit = at + piece->size;
    if (limit[-1] != '\n')
        return fail(error, COFI_BAD_INPUT, "%s:%" PRIu64 ": the line is longer than %d bytes",
                    file->source.name, file->line, COFI_MAX_LINE_BYTES);
    for (; at < limit; file->line += 1 + row->breaks) {
        at = cells_split(at, limit, file->source.separator, row);
        if (!take_row(file, row, at, error))
            return false;
    }
    return true;
}

bool titles_read(const location *where, const char *encoding, const job *job, title_sink *sink,
                 void *context, cofi_error *error)
{
    title_file file = {.sink = sink, .context = context};
    buffer piece = {0};
    cofi_text text;
    sample *sample = allocate(1, sizeof *sample, error);
    bool ok = sample &&
              lines_open(&file.source, where, encoding ? encoding : "UTF-8", job, 0, error) &&
              sample_start(&file.source, &piece, &text, &file.line, error);
    if (ok) {
        study(&file, sample, &text);
        ok = lines_put_back(&file.source, text, error);
    }
    while (ok && (ok = lines_next(&file.source, &piece, error)) && piece.size)
        ok = take_piece(&file, &piece, &sample->row[0], error);
    lines_close(&file.source);
    buffer_free(&piece);
    free(sample);
    return ok;
}
