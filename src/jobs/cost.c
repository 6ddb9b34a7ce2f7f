#include <cofi/cost.h>

#include "model/import.h"
#include "model/settings.h"
#include "store/convert.h"
#include "store/id_table.h"
#include "train/objective.h"
#include "train/start.h"

#include <math.h>

typedef struct {
    const cofi_cost_options *options;
    cofi_settings settings;
    job job;
    folder *folder;
    store *store;
    workspace workspace;
} costing;

cofi_cost_options cofi_cost_defaults(void)
{
    return (cofi_cost_options){NAN, NAN, NAN};
}

static bool choose_settings(costing *costing, const cofi_settings *trained, cofi_error *error)
{
    cofi_settings *settings = &costing->settings;
    *settings = *trained;
    settings->lambda = costing->options->lambda;
    settings->lambda_per_rating = costing->options->lambda_per_rating;
    settings->lambda_bias = costing->options->lambda_bias;
    settings_default_penalties(settings, trained->lambda, trained->lambda_per_rating,
                               trained->lambda_bias);
    return settings_check(settings, error);
}

static store *open_ratings(costing *costing, const cofi_input *ratings, cofi_error *error)
{
    store_record record;
    if (input_is_store(ratings))
        return store_open_path(ratings->path, error);
    return convert_into(costing->folder, ratings, &costing->job, &record, error)
               ? store_open(folder_file(costing->folder), &record, error)
               : NULL;
}

/* The workspace and the import are in memory together, and share what is spare. */
static bool load_parameters(costing *costing, const cofi_model *model, cofi_error *error)
{
    factor_shape shape = {costing->store, model->settings.rank, GRADIENT + 1};
    cofi_device device = costing->options->device;
    job *job = &costing->job;
    allowance granted;
    job->held += store_memory(costing->store) + import_memory(model);
    if (!workspace_plan(shape, device, job, &granted, error))
        return false;
    job->held += granted.spare / 4;
    return workspace_open(&costing->workspace, shape, kernels_best(), device, job, costing->folder,
                          error) &&
           workspace_start(&costing->workspace, &costing->settings, error) &&
           import_rows(model, costing->workspace.factors, import_memory(model) + granted.spare / 4,
                       error);
}

static bool deliver_block(const costing *costing, id_reader *reader, block_id id,
                          factor_block gradient, double *squares, cofi_error *error)
{
    const cofi_cost_options *options = costing->options;
    const cofi_text *ids = NULL;
    if (options->on_gradient &&
        !(ids = id_read_block(reader, costing->store, id.side, id.block, error)))
        return false;
    for (size_t i = 0; i < gradient.count; i++) {
        const float *factors = gradient.rows + i * gradient.stride;
        float bias = has_biases(&costing->settings) ? gradient.terms[i].bias : 0;
        *squares += row_dot(factors, factors, gradient.stride) + (double)bias * bias;
        if (ids && !options->on_gradient(options->runtime.context,
                                         &(cofi_gradient_row){id.side == ITEMS, ids[i], bias,
                                                              factors, costing->settings.rank}))
            return fail(error, COFI_CANCELLED, "stopped while writing the gradient");
    }
    return true;
}

static bool deliver_gradient(const costing *costing, double *squares, cofi_error *error)
{
    const factors *factors = costing->workspace.factors;
    id_reader reader = {0};
    bool ok = workspace_settle(&costing->workspace, 0, error);
    for (size_t number = 0; ok && number < shape_plane_blocks(factors->shape); number++) {
        block_id id = shape_block(factors->shape, number);
        factor_block gradient;
        id.plane = GRADIENT;
        if ((ok = factors_acquire(factors, id, &gradient, error))) {
            ok = deliver_block(costing, &reader, id, gradient, squares, error);
            factors_release(factors, id);
        }
    }
    id_reader_free(&reader);
    return ok;
}

cofi_status cofi_cost(const cofi_input *ratings, const cofi_model *parameters,
                      const cofi_cost_options *options, cofi_cost_result *result, cofi_error *error)
{
    costing costing = {options};
    evaluation found;
    double squares = 0;
    bool ok = choose_settings(&costing, &parameters->settings, error) &&
              device_check(options->device, error) &&
              job_begin(&costing.job, &options->runtime, error) &&
              (costing.folder = folder_temporary(error)) &&
              (costing.store = open_ratings(&costing, ratings, error)) &&
              load_parameters(&costing, parameters, error);
    objective objective =
        objective_for(&costing.workspace, &costing.settings, &parameters->store->record.info);
    ok = ok && objective_evaluate(&objective, &found, error) &&
         deliver_gradient(&costing, &squares, error);
    if (ok)
        *result = (cofi_cost_result){found.cost, sqrt(squares)};
    workspace_close(&costing.workspace);
    store_close(costing.store);
    folder_close(costing.folder);
    return status_of(ok, error);
}
