#include <cofi/cost.h>

#include "model/import.h"
#include "model/settings.h"
#include "store/convert.h"
#include "store/id_table.h"
#include "train/objective.h"
#include "train/start.h"

#include <cofi/train.h>

#include <math.h>

typedef struct {
    const cofi_cost_options *options;
    cofi_settings settings;
    job job;
    given_rows given;
    folder *folder;
    store *store;
    workspace workspace;
    double orphans_cost, squares; /* of the rows without ratings, and of the gradient */
} costing;

cofi_cost_options cofi_cost_defaults(void)
{
    return (cofi_cost_options){COFI_MODEL_USUAL, NAN, NAN, NAN};
}

static bool choose_settings(costing *costing, cofi_error *error)
{
    const cofi_cost_options *options = costing->options;
    const given_rows *given = &costing->given;
    cofi_settings *settings = &costing->settings,
                  trained = given->model ? given->model->settings : (cofi_settings){0};
    *settings = cofi_train_defaults().settings;
    settings->model = options->model;
    settings->lambda = options->lambda;
    settings->lambda_per_rating = options->lambda_per_rating;
    settings->lambda_bias = options->lambda_bias;
    if (!given_rows_settle(given, settings, error) || !settings_check(settings, error))
        return false;
    if (given->model && settings->model != trained.model)
        return fail(error, COFI_BAD_ARGUMENT, "--model is for parameters in a file, and %s is %s",
                    given->path, cofi_model_kind_names()[trained.model]);
    if (!given->shape.has[USERS] || !given->shape.has[ITEMS])
        return fail(error, COFI_BAD_INPUT, "the cost needs both X and Theta, and %s has only one",
                    given->path);
    if (solver_is(&trained, IMPLICIT) || trained.loss != COFI_LOSS_SQUARED)
        return fail(error, COFI_BAD_INPUT,
                    "the cost is of the squared error on ratings, which %s was not trained on",
                    given->path);
    settings->kernel = kernels_best();
    settings_default_penalties(settings, trained.lambda, trained.lambda_per_rating,
                               trained.lambda_bias);
    settings->init_std = 0;
    return true;
}

static bool deliver_row(costing *costing, cofi_gradient_row row, cofi_error *error)
{
    const cofi_cost_options *options = costing->options;
    row.rank = costing->settings.rank;
    row.bias = settings_learn_biases(&costing->settings) ? row.bias : 0;
    costing->squares +=
        row_dot(row.factors, row.factors, stride_for(row.rank)) + (double)row.bias * row.bias;
    return !options->on_gradient || options->on_gradient(options->runtime.context, &row) ||
           fail(error, COFI_CANCELLED, "stopped while writing the gradient");
}

/* A row that the ratings lack has its penalty, and nothing else. */
static bool add_orphan(void *context, side side, cofi_text id, const float *values, float bias,
                       cofi_error *error)
{
    costing *costing = context;
    const cofi_settings *settings = &costing->settings;
    float gradient[COFI_MAX_RANK] = {0};
    for (int k = 0; k < settings->rank; k++) {
        gradient[k] = (float)settings->lambda * values[k];
        costing->orphans_cost += settings->lambda * values[k] * values[k] / 2;
    }
    costing->orphans_cost += settings->lambda_bias * bias * bias / 2;
    return deliver_row(
        costing,
        (cofi_gradient_row){side == ITEMS, id, (float)settings->lambda_bias * bias, gradient},
        error);
}

/* Otherwise the means are those of the ratings. */
static bool has_own_biases(const costing *costing)
{
    return costing->settings.model != COFI_MODEL_PLAIN &&
           (costing->given.model || costing->given.shape.mean != 0);
}

static bool load_parameters(costing *costing, cofi_error *error)
{
    const cofi_settings *settings = &costing->settings;
    workspace_request request = {{costing->store, settings->rank, GRADIENT + 1},
                                 settings,
                                 0,
                                 costing->options->device,
                                 costing->folder,
                                 start_thread_memory(costing->store, settings)};
    import_rule rule = {has_own_biases(costing), .on_orphan = add_orphan, costing};
    uint64_t matched[SIDES];
    costing->job.held += store_memory(costing->store);
    return (!costing->options->on_gradient ||
            (id_block_memory(costing->store, USERS, &costing->job.held, error) &&
             id_block_memory(costing->store, ITEMS, &costing->job.held, error))) &&
           workspace_open_with(&costing->workspace, request, &costing->given, rule, &costing->job,
                               matched, error);
}

static bool deliver_block(costing *costing, id_reader *reader, block_id id, factor_block gradient,
                          cofi_error *error)
{
    const cofi_text *ids = NULL;
    bool ok = !costing->options->on_gradient ||
              (ids = id_read_block(reader, costing->store, id.side, id.block, error));
    for (size_t i = 0; ok && i < gradient.count; i++)
        ok = deliver_row(costing,
                         (cofi_gradient_row){id.side == ITEMS, ids ? ids[i] : (cofi_text){0},
                                             gradient.terms[i].bias,
                                             gradient.rows + i * gradient.stride},
                         error);
    return ok;
}

static bool deliver_gradient(costing *costing, cofi_error *error)
{
    const factors *factors = costing->workspace.factors;
    id_reader reader = {0};
    bool ok = workspace_settle(&costing->workspace, 0, error);
    for (size_t number = 0; ok && number < shape_plane_blocks(factors->shape); number++) {
        block_id id = shape_block(factors->shape, number);
        factor_block gradient;
        id.plane = GRADIENT;
        if ((ok = factors_acquire(factors, id, TO_READ, &gradient, error))) {
            ok = deliver_block(costing, &reader, id, gradient, error);
            factors_release(factors, id);
        }
    }
    id_reader_free(&reader);
    return ok;
}

static bool measure(costing *costing, cofi_cost_result *result, cofi_error *error)
{
    objective objective =
        objective_for(&costing->workspace, &costing->settings, &costing->store->record.info);
    if (has_own_biases(costing))
        objective.mean = (float)costing->given.shape.mean;
    evaluation found;
    if (!objective_evaluate(&objective, &found, error) || !deliver_gradient(costing, error))
        return false;
    *result = (cofi_cost_result){found.cost + costing->orphans_cost, sqrt(costing->squares)};
    return true;
}

cofi_status cofi_cost(const cofi_input *ratings, const char *parameters,
                      const cofi_cost_options *options, cofi_cost_result *result, cofi_error *error)
{
    costing costing = {options};
    bool ok = device_check(options->device, error) &&
              job_begin(&costing.job, &options->runtime, error) &&
              given_rows_open(&costing.given, parameters, ITEMS, &costing.job, error) &&
              choose_settings(&costing, error);
    costing.job.held += costing.given.shape.memory;
    ok = ok && (costing.folder = folder_temporary(error)) &&
         (costing.store = store_for(ratings, costing.folder, &costing.job, error)) &&
         load_parameters(&costing, error) && measure(&costing, result, error);
    workspace_close(&costing.workspace);
    store_close(costing.store);
    folder_close(costing.folder);
    given_rows_close(&costing.given);
    return status_of(ok, error);
}
