/* A model as a folder of tables, which `--init` can read. */
#include "jobs/export/export.h"

typedef struct {
    writer *out;
    size_t rank;
    bool titled;
} table;

static bool write_row(void *context, const model_row *row, cofi_error *error)
{
    const table *table = context;
    char *at = put_text(table->out, writer_end(table->out), row->id);
    if (table->titled)
        at = put_text(table->out, at, row->title);
    at = put_floats(at, &row->bias, 1, ',');
    return writer_keep_line(table->out, put_floats(at, row->factors, table->rank, ','), error);
}

static bool write_side(export *export, side side, cofi_error *error)
{
    table table = {export_part(export, error, "/%s_factors.csv", role_name(side)), export->rank,
                   side == ITEMS && export->store->titles};
    bool ok = table.out && writer_print(table.out, error, "%s%s,bias", role_name(side),
                                        table.titled ? ",name" : "");
    for (size_t k = 1; ok && k <= table.rank; k++)
        ok = writer_print(table.out, error, ",factor_%zu", k);
    return ok && writer_print(table.out, error, "\n") && number_ids(export, side, 0, error) &&
           visit_rows(export, side, write_row, &table, error);
}

static bool write_constants(export *export, cofi_error *error)
{
    scorer scorer = model_scorer(export->model);
    const float constants[] = {scorer.mean, scorer.min, scorer.max};
    writer *out = export_part(export, error, "/constants.csv");
    return out && writer_print(out, error, "global_mean,clip_min,clip_max\n") &&
           writer_keep_line(out, put_floats(writer_end(out), constants, 3, ','), error);
}

bool export_csv(export *export, cofi_error *error)
{
    return export_plan(export, 0, error) && export_folder(export, error) &&
           write_side(export, USERS, error) && write_side(export, ITEMS, error) &&
           write_constants(export, error);
}
