#include "input/titles.h"

#include "base/format.h"
#include "input/headings.h"
#include "input/rating.h"
#include "input/row_file.h"

typedef struct {
    size_t id, title;
} title_columns;

typedef struct {
    row_file rows;
    title_columns column;
    size_t width; /* a title in the last column takes the rest of its line */
    title_sink *sink;
    void *context;
} title_file;

static bool is_year(cofi_text cell)
{
    return cell.size == 4 && (is_number(cell) || memcmp(cell.bytes, "NULL", 4) == 0);
}

/* Each is NO_COLUMN unless the row is a header that names it. */
static title_columns named_columns(const cells *row)
{
    title_columns found = {NO_COLUMN, NO_COLUMN};
    bool is_header = false;
    for (size_t i = row_has_number(row) ? 0 : smaller(row->count, row->capacity); i-- > 0;) {
        cofi_text name = row->cell[i];
        if (name_is_among(name, " title name movietitle booktitle productname itemname "))
            found.title = i;
        else if (name_is(name, "id") || name_suits(name, ITEMS) || name_suits(name, USERS))
            found.id = i;
        else
            is_header |= name_is_known(&(cofi_input){0}, name);
    }
    /* A rating or a time shows that this is a header, but is not the id. */
    if (is_header && found.id == NO_COLUMN)
        found.id = found.title == 0;
    return found;
}

static bool names_both(const void *context, const sample *sample)
{
    (void)context;
    title_columns named = named_columns(&sample->row[0]);
    return sample->separator != ' ' && named.id != NO_COLUMN && named.title != NO_COLUMN;
}

/* In "1 Usual Suspects, The", the first blank comes before any other separator. */
static bool is_divided_by_blank(const char *line)
{
    const char *blank = line + strspn(line, "0123456789");
    return blank > line && *blank == ' ' && !strchr(",;|:\t", blank[strspn(blank, " ")]);
}

static void study(title_file *file)
{
    row_file *rows = &file->rows;
    sample *sample = rows->sample;
    separator *separator = &rows->source.separator;
    row_file_skip_title(rows, names_both, NULL);
    if (!*separator && is_divided_by_blank(rows->text.bytes))
        *separator = ' ';
    *separator = sample_choose_separator(sample, rows->text, *separator);

    file->width = sample->row[0].count;
    title_columns named = named_columns(&sample->row[0]);
    if (named.id != NO_COLUMN || named.title != NO_COLUMN) {
        file->column.id = named.id != NO_COLUMN ? named.id : named.title == 0;
        file->column.title = named.title != NO_COLUMN ? named.title : named.id == 0;
        row_file_skip_row(rows);
        return;
    }
    for (size_t i = 1; i < sample->count; i++)
        file->width = smaller(file->width, sample->row[i].count);
    file->width = *separator == ' ' ? 2 : file->width;
    bool has_years = file->width > 2 && sample_mostly(sample, 0, 1, is_year); /* as Netflix does */
    file->column = (title_columns){0, has_years ? 2 : 1};
}

static bool take_row(void *context, const cells *row, cofi_error *error)
{
    const title_file *file = context;
    title_columns column = file->column;
    cofi_text id = csv_without_guard(cell_at(row, column.id)), title = cell_at(row, column.title);
    if (column.title > column.id && column.title + 1 == file->width && row->count > file->width &&
        !cells_are_blank(row, file->width)) {
        const char *start = row->cell[column.title].bytes;
        start -= start[-1] == '"';
        title = take_line(&(cofi_text){start, (size_t)(file->rows.text.bytes - start)});
    }
    if (title.size > COFI_MAX_ID_BYTES) {
        error_set(error, COFI_BAD_INPUT, "the title is longer than %d bytes", COFI_MAX_ID_BYTES);
        return row_file_blame(&file->rows, error);
    }
    return id.size == 0 || title.size == 0 || file->sink(file->context, id, title, error);
}

bool titles_read(const location *where, const char *encoding, const job *job, title_sink *sink,
                 void *context, cofi_error *error)
{
    title_file file = {.sink = sink, .context = context};
    row_file *rows = &file.rows;
    bool ok = row_file_open(rows, where, encoding ? encoding : "UTF-8", job, error) &&
              (rows->text.size || refuse_empty_file(&rows->source, error));
    if (ok)
        study(&file);
    ok = ok && row_file_read(rows, rows->sample->row[0], take_row, &file, error);
    row_file_close(rows);
    return ok;
}
