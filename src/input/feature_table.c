#include "input/feature_table.h"

#include "base/format.h"
#include "input/feature_columns.h"

#include <cofi/settings.h>

enum { MOST_CELLS = SAMPLE_COLUMNS + COFI_MAX_RANK };

struct feature_table {
    row_file rows;
    feature_columns columns;
    row_sink *sink;
    void *context;
    cofi_text cells[MOST_CELLS + 1];
    float values[COFI_MAX_RANK];
};

static bool count_features(const feature_table *table, const job *job, int *rank, cofi_error *error)
{
    const feature_columns *columns = &table->columns;
    const char *name = table->rows.source.name;
    size_t count = 0, first = SIZE_MAX;
    for (size_t i = 0; i < columns->width; i++)
        if (holds_feature(columns, i) && count++ == 0)
            first = i;
    if (count == 0)
        return fail(error, COFI_BAD_INPUT, "%s has no features: a row is an id and then numbers",
                    name);
    if (count > COFI_MAX_RANK)
        return fail(error, COFI_BAD_INPUT, "%s has more than %d features", name, COFI_MAX_RANK);
    size_t ignored = columns->width - 1 - count;
    if (ignored || columns->id)
        job_notice(
            job,
            "%s: ids are in column %zu and features start in column %zu, with %zu of the %zu "
            "columns ignored",
            name, columns->id + 1, first + 1, ignored, columns->width);
    *rank = (int)count;
    return true;
}

feature_table *feature_table_open(const location *where, side usual_side, const job *job,
                                  parameter_shape *shape, cofi_error *error)
{
    feature_table *table = allocate(1, sizeof *table, error);
    if (!table)
        return NULL;
    table->columns.side = usual_side;
    *shape = (parameter_shape){.memory = sizeof *table + row_file_memory()};
    if (!row_file_open(&table->rows, where, NULL, job, error) ||
        !feature_columns_find(&table->columns, &table->rows, error) ||
        !count_features(table, job, &shape->rank, error)) {
        feature_table_close(table);
        return NULL;
    }
    shape->has[table->columns.side] = true;
    return table;
}

void feature_table_close(feature_table *table)
{
    if (table)
        row_file_close(&table->rows);
    free(table);
}

static bool parse_row(feature_table *table, const cells *row, cofi_error *error)
{
    const feature_columns *columns = &table->columns;
    if (row->open_quote || row->count < columns->width || row->count > row->capacity ||
        !cells_are_blank(row, columns->width))
        return cells_refuse_width(row, columns->width, error);

    float *value = table->values;
    for (size_t i = 0; i < columns->width; i++) {
        if (!holds_feature(columns, i))
            continue;
        cofi_text cell = row->cell[i];
        rating_kind kind = feature_parse(cell, table->rows.source.separator == ';', value++);
        if (kind != RATING_GIVEN)
            return fail(error, COFI_BAD_INPUT, "feature \"%.*s\" in column %zu %s",
                        (int)smaller(cell.size, QUOTED_CELL_BYTES), cell.bytes, i + 1,
                        kind == RATING_MISSING ? "is missing: every feature needs a number"
                                               : rating_complaint(kind));
    }
    row->cell[columns->id] = csv_without_guard(row->cell[columns->id]);
    return cell_check_id(row->cell[columns->id], columns->side, error);
}

static bool take_row(void *context, const cells *row, cofi_error *error)
{
    feature_table *table = context;
    return (parse_row(table, row, error) || row_file_blame(&table->rows, error)) &&
           table->sink(table->context, table->columns.side, row->cell[table->columns.id],
                       table->values, 0, error);
}

bool feature_table_read(feature_table *table, row_sink *sink, void *context, cofi_error *error)
{
    table->sink = sink;
    table->context = context;
    return row_file_read(&table->rows, (cells){table->cells, MOST_CELLS}, take_row, table, error);
}
