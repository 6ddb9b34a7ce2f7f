#include "query/fold_in.h"

#include "base/arithmetic.h"
#include "sweep/user_prior.h"

size_t fold_in_memory(const cofi_model *model)
{
    return larger(4 * square_bytes(model->settings.rank),
                  RIVALS * sizeof(float) * stride_for(model->settings.rank));
}

size_t fold_in_state_bytes(const cofi_model *model)
{
    return larger(implicit_state_bytes(model->settings.rank),
                  pairwise_state_bytes(model->settings.rank));
}

bool fold_in_open(fold_in *fold_in, const cofi_model *model, const strip *strip, cofi_error *error)
{
    const cofi_settings *settings = &model->settings;
    bool ok = true;
    switch (settings->solver) {
    case COFI_SOLVER_IALS:
        ok = implicit_fit_open(&fold_in->implicit, strip->factors, USERS, settings,
                               strip->limits.threads, error);
        fold_in->task = implicit_exact_task(&fold_in->implicit);
        break;
    case COFI_SOLVER_BPR:
        ok = pairwise_fit_open(&fold_in->pairwise, strip->factors, settings, error);
        fold_in->task = pairwise_task(&fold_in->pairwise);
        break;
    case COFI_SOLVER_BAYES:
        fold_in->with_prior = *settings;
        fold_in->ratings = least_squares_for(&fold_in->with_prior, &model->store->record.info);
        ok = user_prior_of(
            (algebra){strip->factors, fold_in->ratings.kernels, strip->limits.threads},
            model->info.noise * model->info.noise, &fold_in->ratings,
            &fold_in->with_prior.lambda_bias, error);
        fold_in->task = least_squares_task(&fold_in->ratings);
        break;
    default:
        fold_in->ratings = least_squares_for(settings, &model->store->record.info);
        fold_in->task = least_squares_task(&fold_in->ratings);
    }
    return ok;
}

void fold_in_close(fold_in *fold_in)
{
    free(fold_in->ratings.start);
    implicit_fit_close(&fold_in->implicit);
    pairwise_fit_close(&fold_in->pairwise);
}
