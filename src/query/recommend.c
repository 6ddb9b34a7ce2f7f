/* cofi_recommend and cofi_recommend_new. */
#include "base/arithmetic.h"
#include "input/inputs.h"
#include "model/settings.h"
#include "query/delivery.h"
#include "query/fold_in.h"
#include "query/newcomers.h"
#include "query/serving.h"

#include <math.h>

typedef struct {
    serving serving;
    delivery delivery;
} call;

cofi_recommend_options cofi_recommend_defaults(void)
{
    return (cofi_recommend_options){.popularity = NAN};
}

static bool prepare(call *call, serving_needs needs, cofi_error *error)
{
    return delivery_memory(&call->serving.shortlist, &needs.shared, &needs.each_user, error) &&
           serving_prepare(&call->serving, needs, error);
}

static bool serve_batch(void *context, subjects users, cofi_error *error)
{
    call *call = context;
    return recommend_for(call->serving.recommender, users, error) &&
           deliver_lists(&call->delivery, &call->serving.shortlist, users.ids, error);
}

cofi_status cofi_recommend(const cofi_model *model, const cofi_ids *users,
                           const cofi_recommend_options *options, cofi_list_sink *sink,
                           void *context, cofi_list_summary *summary, cofi_error *error)
{
    call call = {.delivery = {sink, context}};
    serving_needs needs = {0, SUBJECT_BYTES, subjects_bound(model->store, USERS, users)};
    bool ok = serving_begin(&call.serving, model, options, error) &&
              subjects_memory(model->store, USERS, users, &needs.shared, error) &&
              prepare(&call, needs, error) &&
              subjects_visit((subject_request){model->store, USERS, users,
                                               call.serving.shortlist.most, serve_batch, &call},
                             &call.serving.job, error);
    delivery_free(&call.delivery);
    return serving_end(&call.serving, ok, summary, error);
}

static size_t newcomer_bytes(const cofi_model *model)
{
    return stride_for(model->settings.rank) * sizeof(float) + sizeof(row_terms) + sizeof(cofi_text);
}

static bool serve_newcomers(call *call, newcomers *newcomers, cofi_error *error)
{
    serving *serving = &call->serving;
    uint32_t most = (uint32_t)serving->shortlist.most,
             stride = stride_for(serving->model->settings.rank);
    size_t bytes = most * newcomer_bytes(serving->model);
    float *memory = allocate_pages(bytes, error);
    fold_in fold_in = {0};
    bool ok = memory && fold_in_open(&fold_in, serving->model, sweep_strip(serving->sweep), error);
    for (uint32_t first = 0; ok && first < newcomers->users.size; first += most) {
        factor_block rows = {memset(memory, 0, bytes),
                             (row_terms *)(memory + (size_t)most * stride),
                             (uint32_t)smaller(most, newcomers->users.size - first), stride};
        cofi_text *ids = (cofi_text *)(rows.terms + most);
        for (uint32_t i = 0; i < rows.count; i++)
            ids[i] = dictionary_id(&newcomers->users, first + i);
        ok = job_progress(&serving->job,
                          (cofi_progress){"ranking", "users", first, newcomers->users.size},
                          error) &&
             newcomers_next(newcomers, first, rows, error) &&
             sweep_new_users(serving->sweep, &fold_in.task, rows, newcomers->tiles, error) &&
             recommend_for_rows(serving->recommender, rows, newcomers->tiles, error) &&
             deliver_lists(&call->delivery, &serving->shortlist, ids, error);
    }
    fold_in_close(&fold_in);
    free_pages(memory, bytes);
    return ok;
}

static bool check_values(const cofi_settings *settings, const newcomers *newcomers,
                         const cofi_input *ratings, cofi_error *error)
{
    const entry *entries = newcomers->entries.data;
    bool ok = newcomers->has_ratings || solver_is(settings, IMPLICIT) || ratings->rating_column ||
              fail(error, COFI_BAD_INPUT,
                   "%s has no ratings, which this model needs: a row is item,rating",
                   input_path(ratings, 0));
    for (size_t i = 0; ok && i < newcomers->entries.size / sizeof *entries; i++)
        ok = check_chance(settings, entries[i].rating, error);
    return ok;
}

cofi_status cofi_recommend_new(const cofi_model *model, const cofi_input *ratings,
                               const cofi_recommend_options *options, cofi_list_sink *sink,
                               void *context, cofi_list_summary *summary, cofi_error *error)
{
    call call = {.delivery = {sink, context}};
    newcomers newcomers = {0};
    bool ok = serving_begin(&call.serving, model, options, error) &&
              newcomers_read(&newcomers, model->store, ratings, &call.serving.job, error) &&
              check_values(&model->settings, &newcomers, ratings, error) &&
              prepare(&call,
                      (serving_needs){fold_in_memory(model), newcomer_bytes(model),
                                      newcomers.users.size, fold_in_state_bytes(model)},
                      error) &&
              serve_newcomers(&call, &newcomers, error);
    newcomers_free(&newcomers);
    delivery_free(&call.delivery);
    return serving_end(&call.serving, ok, summary, error);
}
