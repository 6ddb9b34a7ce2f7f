/* A model as a MATLAB file. Its matrices go column by column, so a spool transposes the rows. */
#include "jobs/export/export.h"

#include "base/arithmetic.h"
#include "base/spool.h"
#include "jobs/export/mat_format.h"

#include <stdio.h>

/* The buckets: what the file takes as it is, and then a column of floats for each of the rest. */
enum { ID_BUCKET, BIAS_BUCKET, FACTOR_BUCKETS };
enum { PIECE_VALUES = 2048 };

static const char try_npy[] = "--format npy has no such limit";

typedef struct {
    export *export;
    writer *out;
    size_t rank, stride;
    scorer scorer;

    side side;
    spool *columns;
    spool_cursor cursor;

    float *items, *item_biases; /* all of them, for the predictions alone */
    size_t item_count;
} mat_writing;

static bool put_doubles(writer *out, const float *values, size_t count, cofi_error *error)
{
    char *at = writer_end(out);
    for (size_t i = 0; i < count; i++)
        at = mempcpy(at, &(double){values[i]}, sizeof(double));
    return writer_keep(out, at, error);
}

static bool begin_matrix(writer *out, const char *name, uint64_t rows, uint64_t columns,
                         cofi_error *error)
{
    return writer_keep(out, mat_begin_matrix(writer_end(out), name, rows, columns), error);
}

static bool check_size(const char *name, double bytes, const char *advice, cofi_error *error)
{
    return bytes <= (double)MAT_MOST_BYTES ||
           fail(error, COFI_BAD_ARGUMENT,
                "%s would take %.1fG, and a variable of a MATLAB file holds 2G (%s)", name,
                bytes / (1024 * MIB), advice);
}

static bool spool_row(void *context, const model_row *row, cofi_error *error)
{
    mat_writing *mat = context;
    char id[MAT_CELL_BYTES];
    char *end = mat->export->numbers[mat->side].ids_serve
                    ? mempcpy(id, &(double){(double)row->number}, sizeof(double))
                    : mat_put_cell(id, row->id);
    bool ok = spool_append(mat->columns, ID_BUCKET, id, (size_t)(end - id), error) &&
              spool_append(mat->columns, BIAS_BUCKET, &row->bias, sizeof(float), error);
    for (size_t k = 0; ok && k < mat->rank; k++)
        ok = spool_append(mat->columns, FACTOR_BUCKETS + k, &row->factors[k], sizeof(float), error);
    if (mat->items && mat->side == ITEMS) {
        memcpy(mat->items + mat->item_count * mat->stride, row->factors, mat->rank * sizeof(float));
        mat->item_biases[mat->item_count++] = row->bias;
    }
    return ok;
}

static bool copy_bucket(mat_writing *mat, size_t bucket, cofi_error *error)
{
    float piece[PIECE_VALUES];
    bool ok = job_progress(
        &mat->export->job,
        (cofi_progress){"writing", "columns", bucket, FACTOR_BUCKETS + mat->rank}, error);
    for (spool_rewind(&mat->cursor, mat->columns, bucket); ok && mat->cursor.left;) {
        size_t size = smaller(mat->cursor.left, sizeof piece);
        ok = spool_read(&mat->cursor, piece, size, error) &&
             (bucket == ID_BUCKET ? writer_put(mat->out, piece, size, error)
                                  : put_doubles(mat->out, piece, size / sizeof *piece, error));
    }
    return ok;
}

static bool write_columns(mat_writing *mat, cofi_error *error)
{
    writer *out = mat->out;
    uint64_t rows = store_members(mat->export->store, mat->side);
    uint64_t id_bytes = spool_size(mat->columns, ID_BUCKET);
    char ids[16], biases[16];
    snprintf(ids, sizeof ids, "%s_ids", role_name(mat->side));
    snprintf(biases, sizeof biases, "%s_bias", role_name(mat->side));
    bool ok =
        check_size(ids, (double)id_bytes, try_npy, error) &&
        (mat->export->numbers[mat->side].ids_serve
             ? begin_matrix(out, ids, rows, 1, error)
             : writer_keep(out, mat_begin_cells(writer_end(out), ids, rows, id_bytes), error)) &&
        copy_bucket(mat, ID_BUCKET, error) && begin_matrix(out, biases, rows, 1, error) &&
        copy_bucket(mat, BIAS_BUCKET, error) &&
        begin_matrix(out, matrix_name(mat->side), rows, mat->rank, error);
    for (size_t k = 0; ok && k < mat->rank; k++)
        ok = copy_bucket(mat, FACTOR_BUCKETS + k, error);
    return ok;
}

static bool write_side(mat_writing *mat, side side, cofi_error *error)
{
    size_t buckets = FACTOR_BUCKETS + mat->rank;
    folder *scratch = folder_temporary(error);
    mat->side = side;
    mat->columns = scratch
                       ? spool_create(scratch, buckets,
                                      spool_least_memory(buckets) + mat->export->spare / 2, error)
                       : NULL;
    bool ok = mat->columns && number_ids(mat->export, side, 0, error) &&
              visit_rows(mat->export, side, spool_row, mat, error) && write_columns(mat, error);
    spool_cursor_free(&mat->cursor);
    spool_close(mat->columns);
    folder_close(scratch);
    return ok;
}

static bool write_predictions(void *context, const model_row *user, cofi_error *error)
{
    const mat_writing *mat = context;
    const scorer *scorer = &mat->scorer;
    bool ok = true;
    for (size_t item = 0; ok && item < mat->item_count; item++) {
        float score =
            scorer->mean + user->bias + mat->item_biases[item] +
            scorer->kernels->dot(user->factors, mat->items + item * mat->stride, mat->stride);
        ok = put_doubles(mat->out, &(float){scorer_finish(scorer, score)}, 1, error);
    }
    return ok;
}

static bool check_sizes(const mat_writing *mat, cofi_error *error)
{
    const store *store = mat->export->store;
    double column = (double)store_members(store, ITEMS) * sizeof(double);
    bool ok = !mat->export->options.predictions ||
              check_size("Y", column * (double)store_members(store, USERS),
                         "without --predictions, X * Theta' gives any part of it", error);
    for (side side = USERS; ok && side <= ITEMS; side++)
        ok = check_size(matrix_name(side),
                        (double)(store_members(store, side) * mat->rank * sizeof(double)), try_npy,
                        error);
    return ok;
}

static bool write_variables(mat_writing *mat, cofi_error *error)
{
    writer *out = mat->out;
    return writer_keep(out, mat_put_header(writer_end(out)), error) &&
           write_side(mat, ITEMS, error) && write_side(mat, USERS, error) &&
           begin_matrix(out, "global_mean", 1, 1, error) &&
           put_doubles(out, &mat->scorer.mean, 1, error) &&
           begin_matrix(out, "clip", 1, 2, error) &&
           put_doubles(out, (float[]){mat->scorer.min, mat->scorer.max}, 2, error) &&
           (!mat->items || (begin_matrix(out, "Y", mat->item_count,
                                         store_members(mat->export->store, USERS), error) &&
                            visit_rows(mat->export, USERS, write_predictions, mat, error)));
}

bool export_mat(export *export, cofi_error *error)
{
    const cofi_model *model = export->model;
    mat_writing mat = {export, export_file(export, error), export->rank,
                       stride_for(model->settings.rank), model_scorer(model)};
    size_t items = export->options.predictions ? store_members(export->store, ITEMS) : 0;
    size_t item_bytes = items * (mat.stride + 1) * sizeof(float);
    if (!mat.out || !check_sizes(&mat, error))
        return false;
    if (mat.out->on_terminal)
        return fail(error, COFI_BAD_ARGUMENT, "a MATLAB file is not text: give -o FILE");
    if (!export_plan(export,
                     item_bytes + spool_least_memory(FACTOR_BUCKETS + mat.rank) + SPOOL_MOST_CHUNK,
                     error) ||
        (items && !(mat.items = allocate_pages(item_bytes, error))))
        return false;
    mat.item_biases = items ? mat.items + items * mat.stride : NULL;
    bool ok = write_variables(&mat, error);
    free_pages(mat.items, item_bytes);
    return ok;
}
