#include "query/serving.h"

#include "base/arithmetic.h"

#include <math.h>

bool serving_begin(serving *serving, const cofi_model *model, const cofi_recommend_options *options,
                   cofi_error *error)
{
    *serving = (struct serving){model, options};
    if (fabs(options->popularity) > 1e3)
        return fail(error, COFI_BAD_ARGUMENT, "--popularity must be from -1000 to 1000");
    if (!job_begin(&serving->job, &options->runtime, error))
        return false;
    serving->job.held += store_memory(model->store);
    return shortlist_open(&serving->shortlist, model->store, ITEMS, &options->list, &serving->job,
                          error);
}

bool serving_prepare(serving *serving, serving_needs needs, cofi_error *error)
{
    const cofi_model *model = serving->model;
    shortlist *shortlist = &serving->shortlist;
    factor_shape shape = model_shape(model);
    size_t each =
        needs.each_user + shortlist_subject_memory(shortlist) + recommender_user_memory(shape.rank);
    size_t shared = needs.shared + each + sweep_memory(shape.store, needs.row_state) +
                    recommender_memory(shortlist, shape.rank);
    allowance granted;
    if (!job_plan(&serving->job, shared, sweep_thread_memory(shape, needs.row_state), &granted,
                  error) ||
        !shortlist_reserve(
            shortlist, clamp(1 + granted.spare / 2 / each, 1, clamp(needs.users, 1, BLOCK_ROWS)),
            granted.spare, error))
        return false;

    /* A tile is used once, so more than keep the threads busy would only cost page faults. */
    sweep_plan plan = sweep_plan_for(shape, needs.row_state, granted.threads,
                                     granted.spare - (shortlist->most - 1) * each);
    plan.strip.cache[USERS] = plan.strip.cache[ITEMS] = 0;
    plan.strip.room =
        smaller(plan.strip.room, 2 * (size_t)granted.threads * strip_least_room(shape.store));
    return (serving->factors = factors_open(shape, model->factors, plan.strip.capacity, error)) &&
           (serving->sweep = sweep_open(serving->factors, plan, error)) &&
           (serving->recommender = recommender_open(sweep_strip(serving->sweep), shortlist,
                                                    &model->settings, serving->options, error));
}

cofi_status serving_end(serving *serving, bool ok, cofi_list_summary *summary, cofi_error *error)
{
    if (summary)
        *summary = serving->shortlist.summary;
    recommender_close(serving->recommender);
    sweep_close(serving->sweep);
    factors_close(serving->factors);
    shortlist_close(&serving->shortlist);
    return status_of(ok, error);
}
