/* Columns in memory, whose roles are chosen as if they were the header and first rows of a file. */
#include "base/arithmetic.h"
#include "input/column.h"
#include "input/formats/columns.h"
#include "input/formats/table_rows.h"

_Static_assert(COFI_TELLING_ROWS + 1 == SAMPLE_ROWS, "a sample is the header and those rows");

static bool check_table(const cofi_input *input, const char *name, cofi_error *error)
{
    const cofi_table *table = input->table;
    if (input->path || input->wide)
        return fail(error, COFI_BAD_ARGUMENT,
                    "%s is in memory, so it has no path and is not --wide", name);
    if (table->column_count == 0 || table->rows == 0)
        return fail(error, COFI_BAD_INPUT, "%s is empty", name);
    if (table->column_count > COFI_MAX_COLUMNS)
        return fail(error, COFI_BAD_INPUT, "%s has more than %d columns", name, COFI_MAX_COLUMNS);
    if (table->users > COFI_MAX_IDS || table->items > COFI_MAX_IDS)
        return fail(error, COFI_BAD_INPUT, "%s declares more than %u rows or columns", name,
                    COFI_MAX_IDS);
    bool ok = true;
    for (size_t i = 0; ok && i < table->column_count; i++)
        ok = column_check(&table->columns[i], error);
    return ok;
}

static bool name_columns(layout *layout, const cofi_table *table, cofi_error *error)
{
    bool named = false;
    for (size_t i = 0; i < table->column_count; i++)
        named |= table->columns[i].name != NULL;
    cofi_text *header = buffer_resize(&layout->header, table->column_count * sizeof *header, error);
    for (size_t i = 0; header && i < table->column_count; i++) {
        const char *name = table->columns[i].name;
        if (!name)
            name = !named && table->column_count <= ROLES ? role_name((int)i) : "";
        header[i] = as_text(name);
    }
    return header;
}

/* Fractions say nothing of a column's role, and in text they could pass for thousands. */
static void take_sample(sample *sample, const layout *layout, char (*room)[SPELLING_BYTES])
{
    const cofi_table *table = layout->input->table;
    size_t rows = smaller(table->rows, COFI_TELLING_ROWS);
    sample->count = 1 + rows;
    for (size_t row = 0; row < sample->count; row++)
        sample->row[row] = (cells){sample->cells[row], SAMPLE_COLUMNS, layout->width};
    memcpy(sample->cells[0], layout->header.data, layout->header.size);
    for (size_t column = 0; column < layout->width; column++) {
        value_run run;
        column_read(&table->columns[column], 0, rows, &run);
        for (size_t row = 0; row < rows; row++) {
            if (run.kind == VALUES_REAL)
                run.values[row].real = trunc(run.values[row].real);
            sample->cells[1 + row][column] = run_text(&run, row, *room++);
        }
    }
}

static bool has_guessed(const layout *layout)
{
    const cofi_text *header = layout->header.data;
    for (int role = 0; role < ROLES; role++)
        if (layout->column[role] != NO_COLUMN &&
            !name_is_known(layout->input, header[layout->column[role]]))
            return true;
    return false;
}

bool table_study(layout *layout, beginning *start, cofi_error *error)
{
    const cofi_table *table = layout->input->table;
    layout->width = table->column_count;
    char(*room)[SPELLING_BYTES] = NULL;
    bool ok = check_table(layout->input, start->name, error) &&
              name_columns(layout, table, error) &&
              (room = allocate(COFI_TELLING_ROWS * layout->width, sizeof *room, error));
    if (ok)
        take_sample(start->sample, layout, room);
    ok = ok && columns_choose(layout, start, error);
    free(room);
    if (!ok)
        return false;
    layout->parse = table_parse;
    layout->first_line = 1;
    layout->piece_rows = table_piece_rows(layout);
    layout->declared[USERS] = table->users;
    layout->declared[ITEMS] = table->items;
    if (!has_guessed(layout))
        *layout->description = '\0';
    return true;
}

/* Where the columns cannot be told, the message may rest on any of them. */
void cofi_table_needs(const cofi_input *input, bool *needed)
{
    static const reading readings[] = {READ_PAIRS, READ_NEWCOMERS, READ_TO_COPY};
    size_t count = input->table->column_count;
    memset(needed, false, count);
    for (size_t i = 0; i < COUNT_OF(readings); i++) {
        layout layout = {0};
        if (!layout_find_in_table(&layout, input, readings[i], &(cofi_error){0}))
            memset(needed, true, count);
        else
            for (int role = 0; role < ROLES; role++)
                if (layout.column[role] != NO_COLUMN)
                    needed[layout.column[role]] = true;
        layout_free(&layout);
    }
}
