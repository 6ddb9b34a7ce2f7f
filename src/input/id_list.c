#include "input/id_list.h"

#include "base/format.h"
#include "input/dictionary.h"
#include "input/headings.h"
#include "input/rating.h"
#include "input/row_file.h"

typedef struct {
    row_file rows;
    side side;
    size_t column;
    id_sink *sink;
    void *context;
} id_file;

size_t id_list_memory(const cofi_ids *list)
{
    return list->path ? row_file_memory() : 0;
}

static bool is_table_of_numbered_rows(const sample *sample)
{
    for (size_t i = 0; i < sample->count; i++)
        if (sample->row[i].count != sample->row[0].count || !is_number(sample->row[i].cell[0]))
            return false;
    return sample->count > 1;
}

/* The column that a header names best as the ids. Beside blanks, "Game" may well be a title. */
static size_t named_column(const cells *row, side side)
{
    size_t count = smaller(row->count, row->capacity), plain = NO_COLUMN, likely = NO_COLUMN;
    bool has_blanks = false;
    for (size_t i = 0; i < count; i++) {
        cofi_text name = row->cell[i];
        if (name_is_sure(name, side))
            return i;
        if (name_is_among(name, " id ids "))
            plain = smaller(plain, i);
        else if (name_is_likely(name, side))
            likely = smaller(likely, i);
        has_blanks |=
            memchr(name.bytes, ' ', name.size) || (i > 0 && name.size && name.bytes[-1] == ' ');
    }
    return plain != NO_COLUMN || has_blanks ? plain : likely;
}

/* Below other lines, a lone "user" may be one more id, unless numbers follow it. */
static bool is_surely_header(const void *context, const sample *sample)
{
    const id_file *file = context;
    return named_column(&sample->row[0], file->side) != NO_COLUMN &&
           (sample->row[0].count > 1 ? sample->separator != ' '
                                     : sample_mostly(sample, 1, 0, is_number));
}

/* Ids and titles may hold commas and blanks, so a line is one cell unless it is in a table. */
static void study(id_file *file)
{
    row_file *rows = &file->rows;
    sample *sample = rows->sample;
    row_file_skip_title(rows, is_surely_header, file);
    cofi_text text = rows->text;
    while (text.size && *text.bytes == '#')
        take_line(&text);
    if (sample_choose_separator(sample, text, rows->source.separator) == ' ')
        sample_split(sample, text, '\t');

    size_t named = sample->count ? named_column(&sample->row[0], file->side) : NO_COLUMN;
    bool is_table =
        named != NO_COLUMN ? sample->row[0].count > 1 : is_table_of_numbered_rows(sample);
    rows->source.separator = (separator)(is_table ? sample->separator : '\t');
    if (named != NO_COLUMN) {
        file->column = named;
        row_file_skip_to(rows, text.bytes + sample->first_end);
    }
}

static bool take_row(void *context, const cells *row, cofi_error *error)
{
    const id_file *file = context;
    cofi_text id = csv_without_guard(cell_at(row, file->column));
    return id.size == 0 ||
           ((cell_check_id(id, file->side, error) || row_file_blame(&file->rows, error)) &&
            file->sink(file->context, id, error));
}

static bool read_file(id_file *file, const char *path, const job *job, cofi_error *error)
{
    location where;
    row_file *rows = &file->rows;
    bool ok = locate(path, &where, NULL, error) && row_file_open(rows, &where, NULL, job, error);
    if (ok)
        study(file);
    ok = ok && row_file_read(rows, (cells){rows->sample->cells[0], SAMPLE_COLUMNS}, take_row, file,
                             error);
    row_file_close(rows);
    return ok;
}

bool id_list_read(const cofi_ids *list, side side, const job *job, id_sink *sink, void *context,
                  cofi_error *error)
{
    char copy[COFI_MAX_ID_BYTES + ID_SLACK] = "";
    for (const cofi_text *id = list->ids; id && id < list->ids + list->count; id++)
        if (!cell_check_id(*id, side, error) ||
            !sink(context, (cofi_text){memcpy(copy, id->bytes, id->size), id->size}, error))
            return false;
    id_file file = {.side = side, .sink = sink, .context = context};
    return !list->path || read_file(&file, list->path, job, error);
}
