/* A model as a folder of NumPy arrays, with the id of each row beside them. */
#include "jobs/export/export.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    writer *factors, *biases, *ids;
    size_t rank;
} arrays;

/* Version 1.0: a Python literal, padded so that the data is aligned. `shape` has no brackets. */
static bool begin_array(writer *out, const char *shape, cofi_error *error)
{
    enum { HEADER_BYTES = 128, TEXT_BYTES = HEADER_BYTES - 10 };
    char text[TEXT_BYTES];
    snprintf(text, sizeof text, "{'descr': '<f4', 'fortran_order': False, 'shape': (%s)}", shape);
    return out && writer_print(out, error, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, TEXT_BYTES, 0,
                               TEXT_BYTES - 1, text);
}

static bool write_row(void *context, const model_row *row, cofi_error *error)
{
    const arrays *to = context;
    return writer_put(to->factors, row->factors, to->rank * sizeof(float), error) &&
           writer_put(to->biases, &row->bias, sizeof row->bias, error) &&
           writer_keep_line(to->ids, put_text(to->ids, writer_end(to->ids), row->id), error);
}

static bool write_side(export *export, side side, cofi_error *error)
{
    const char *whose = role_name(side);
    arrays to = {.rank = export->rank};
    char vector[24], matrix[48];
    snprintf(vector, sizeof vector, "%" PRIu64 ",", store_members(export->store, side));
    snprintf(matrix, sizeof matrix, "%s %zu", vector, to.rank);
    return begin_array(to.factors = export_part(export, error, "/%s.npy", matrix_name(side)),
                       matrix, error) &&
           begin_array(to.biases = export_part(export, error, "/%s_bias.npy", whose), vector,
                       error) &&
           (to.ids = export_part(export, error, "/%s_ids.csv", whose)) &&
           writer_print(to.ids, error, "%s\n", whose) && number_ids(export, side, 0, error) &&
           visit_rows(export, side, write_row, &to, error);
}

static bool write_constants(export *export, const char *name, const float *values, size_t count,
                            cofi_error *error)
{
    writer *out = export_part(export, error, "/%s.npy", name);
    return begin_array(out, count == 1 ? "" : "2,", error) &&
           writer_put(out, values, count * sizeof *values, error);
}

bool export_npy(export *export, cofi_error *error)
{
    scorer scorer = model_scorer(export->model);
    return export_plan(export, 0, error) && export_folder(export, error) &&
           write_side(export, USERS, error) && write_side(export, ITEMS, error) &&
           write_constants(export, "global_mean", &scorer.mean, 1, error) &&
           write_constants(export, "clip", (float[]){scorer.min, scorer.max}, 2, error);
}
