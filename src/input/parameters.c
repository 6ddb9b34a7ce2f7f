#include "input/parameters.h"

#include "base/file.h"
#include "input/bytes/mat_file.h"
#include "input/dictionary.h"
#include "input/feature_table.h"

#include <cofi/settings.h>

#include <math.h>
#include <stdio.h>

static const char *const row_variables[SIDES] = {[USERS] = "Theta", [ITEMS] = "X"};
static const char *const id_variables[SIDES] = {[USERS] = "user_ids", [ITEMS] = "item_ids"};
static const char *const bias_variables[SIDES] = {[USERS] = "user_bias", [ITEMS] = "item_bias"};

/* Either a table or a MATLAB file. */
struct parameters {
    location where;
    feature_table *table;
    mat_file *file;
    const matrix *rows[SIDES], *ids[SIDES], *biases[SIDES]; /* each is optional */
};

static bool is_mat_file(const char *path)
{
    char start[16];
    return file_peek(path, start, sizeof start) &&
           mat_file_starts((cofi_text){start, sizeof start});
}

static bool load_column(parameters *parameters, const char *variable, size_t rows,
                        const matrix **column, cofi_error *error)
{
    return !mat_file_has(parameters->file, variable) ||
           (mat_file_load(parameters->file, variable, column, error) &&
            ((*column && matrix_columns(*column) == 1 && matrix_rows(*column) == rows) ||
             fail(error, COFI_BAD_INPUT,
                  "%s: %s is not a column of %zu numbers (a CSV table can hold ids that are text)",
                  parameters->where.name, variable, rows)));
}

static bool load_side(parameters *parameters, side side, parameter_shape *shape, cofi_error *error)
{
    const char *name = parameters->where.name, *variable = row_variables[side];
    if (!mat_file_has(parameters->file, variable))
        return true;
    if (!mat_file_load(parameters->file, variable, &parameters->rows[side], error))
        return false;
    size_t rank = parameters->rows[side] ? matrix_columns(parameters->rows[side]) : 0;
    if (rank < 1 || rank > COFI_MAX_RANK)
        return fail(error, COFI_BAD_INPUT, "%s: %s is not a real matrix of 1 to %d columns", name,
                    variable, COFI_MAX_RANK);
    if (shape->rank && (size_t)shape->rank != rank)
        return fail(error, COFI_BAD_INPUT,
                    "%s: Theta has %d columns and X has %zu, but each needs one for each feature",
                    name, shape->rank, rank);
    shape->rank = (int)rank;
    shape->has[side] = true;
    size_t rows = matrix_rows(parameters->rows[side]);
    return load_column(parameters, id_variables[side], rows, &parameters->ids[side], error) &&
           load_column(parameters, bias_variables[side], rows, &parameters->biases[side], error);
}

static bool load_matrices(parameters *parameters, size_t room, parameter_shape *shape,
                          cofi_error *error)
{
    const location *where = &parameters->where;
    const matrix *mean = NULL;
    if (!(parameters->file = mat_file_open(where->path, where->name, room, error)) ||
        !load_side(parameters, USERS, shape, error) ||
        !load_side(parameters, ITEMS, shape, error) ||
        !load_column(parameters, "global_mean", 1, &mean, error))
        return false;
    shape->mean = mean ? matrix_cell(mean, 0, 0) : 0;
    shape->memory = mat_file_memory(parameters->file);
    return shape->rank ||
           fail(error, COFI_BAD_INPUT,
                "%s has neither X, with a row for each item, nor Theta, with one for each user",
                where->name);
}

parameters *parameters_open(const char *path, side table_side, const job *job, size_t room,
                            parameter_shape *shape, cofi_error *error)
{
    parameters *opened = allocate(1, sizeof *opened, error);
    *shape = (parameter_shape){0};
    bool ok = opened && locate(path, &opened->where, NULL, error);
    if (ok && is_mat_file(opened->where.path))
        ok = load_matrices(opened, room, shape, error);
    else if (ok)
        ok = (opened->table = feature_table_open(&opened->where, table_side, job, shape, error));
    if (ok)
        return opened;
    parameters_close(opened);
    return NULL;
}

void parameters_close(parameters *parameters)
{
    if (!parameters)
        return;
    feature_table_close(parameters->table);
    mat_file_close(parameters->file);
    free(parameters);
}

static bool read_side(const parameters *parameters, side side, row_sink *sink, void *context,
                      cofi_error *error)
{
    const matrix *rows = parameters->rows[side], *ids = parameters->ids[side];
    float values[COFI_MAX_RANK];
    char id[32 + ID_SLACK] = "";
    for (size_t row = 0; rows && row < matrix_rows(rows); row++) {
        for (size_t column = 0; column < matrix_columns(rows); column++)
            if (!isfinite(values[column] = (float)matrix_cell(rows, row, column)))
                return fail(error, COFI_BAD_INPUT, "%s: %s(%zu, %zu) is not a finite 32-bit number",
                            parameters->where.name, row_variables[side], row + 1, column + 1);
        int size = sprintf(id, "%.17g", ids ? matrix_cell(ids, row, 0) : (double)row + 1);
        float bias =
            parameters->biases[side] ? (float)matrix_cell(parameters->biases[side], row, 0) : 0;
        if (!sink(context, side, (cofi_text){id, (size_t)size}, values, bias, error))
            return false;
    }
    return true;
}

bool parameters_read(parameters *parameters, row_sink *sink, void *context, cofi_error *error)
{
    return parameters->table ? feature_table_read(parameters->table, sink, context, error)
                             : read_side(parameters, USERS, sink, context, error) &&
                                   read_side(parameters, ITEMS, sink, context, error);
}
