#include "jobs/update/update_plan.h"

#include "kernels/kernels.h"
#include "model/settings.h"

#include <math.h>

/*
 * New rows step at the full rate, so a few epochs teach them. Were carried rows to do the same,
 * they would lose more to the noise of those steps than the few epochs win back.
 */
static const double most_damping = 0.9;

/* Past this, penalties that were adapted are adapted again, which takes a run of full length. */
static const double most_growth = 1.5;

/* The share of the ratings, old and new together, that have come, changed or gone. */
static double changed_share(const cofi_store_info *before, const cofi_store_info *after,
                            uint64_t added)
{
    uint64_t repeats = after->duplicates - before->duplicates;
    uint64_t erased = before->ratings + added - repeats - after->ratings;
    return fmin(1, (double)(added + erased) / (double)(after->ratings + erased));
}

static double least_epochs(const cofi_settings *settings, int full)
{
    if (solver_is(settings, CONVERGING))
        return solver_is(settings, FULL_BATCH) ? 40 : 4;
    if (settings->solver == COFI_SOLVER_BAYES) /* its chain starts afresh */
        return 22;
    /* A constant rate is low, and gives new rows no head start. */
    return settings->schedule == COFI_SCHEDULE_CONSTANT ? ceil(full / 2.0) : fmin(full, 4);
}

void update_descend(run_record *run, const run_record *parent)
{
    const checkpoint *last = &parent->checkpoints[NEWEST];
    run->update.full_epochs =
        run_is_update(parent) ? parent->update.full_epochs : last->state.epoch;
    run->update.adapted_to =
        parent->adapts ? parent->store.info.ratings : parent->update.adapted_to;
    memcpy(run->update.parent, last->digest, sizeof run->update.parent);
}

void update_plan(run_record *run, const run_record *parent, uint64_t added, int epochs)
{
    cofi_settings *settings = &run->settings;
    *settings = parent->settings;
    /* What made an update diverge was in its own ratings or its start, and does not last. */
    if (!run_is_update(parent))
        settings->learning_rate =
            ldexp(settings->learning_rate, -parent->checkpoints[NEWEST].state.halvings);
    settings->holdout = 0;
    settings->patience = settings->fold = 0;
    if (!kernels_get(settings->kernel))
        settings->kernel = kernels_best();
    update_descend(run, parent);

    /* The best factors move by about the root of the share of the ratings that change. */
    double share = changed_share(&parent->store.info, &run->store.info, added), move = sqrt(share);
    double growth = (double)run->store.info.ratings / (double)run->update.adapted_to;
    run->adapts = run->update.adapted_to && !epochs && fmax(growth, 1 / growth) > most_growth;
    move = run->adapts ? 1 : move;
    int full = run->update.full_epochs;
    settings->epochs =
        epochs ? epochs : (int)fmax(least_epochs(settings, full), round(move * full));
    run->first_plan = settings->epochs;
    if (solver_is(settings, STOCHASTIC) && settings->schedule == COFI_SCHEDULE_LINEAR)
        run->update.damping = most_damping * (1 - move);

    /* On little data the penalty takes whole factors to 0, where they have no gradient. */
    run->update.noise = share;
}
