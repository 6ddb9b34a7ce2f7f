#include "train/validation.h"

#include "base/arithmetic.h"
#include "base/random.h"
#include "model/settings.h"
#include "query/judgements.h"
#include "train/validation_errors.h"
#include "train/validation_pack.h"

/* Ranking for more users would take longer than the epoch, and tell no more. */
enum { RANKED_USERS = 20000, USERS_AT_ONCE = 2048, TOP = 10 };

struct validation {
    pack *held_out;
    const store *store;
    const cofi_settings *settings;

    /* For an implicit solver. */
    cofi_recommend_options options;
    judgements *judged;
    shortlist shortlist;
};

const char *metric_name(const cofi_settings *settings)
{
    static const char *const of_losses[] = {"rmse", "mae", "log_loss"};
    return solver_is(settings, IMPLICIT) ? "ndcg" : of_losses[settings->loss];
}

double metric_as_loss(const cofi_settings *settings, double figure)
{
    return solver_is(settings, IMPLICIT) ? -figure : figure;
}

bool validation_ranks(const store *store, place user)
{
    double share = RANKED_USERS / (double)store->record.info.users;
    return user != NOWHERE && random_uniform(random_at(0, user)) < share;
}

static bool judge_sample(validation *validation, cofi_error *error)
{
    buffer room = {0};
    place unknown = 0;
    bool ok = true;
    for (size_t slice = 0; ok && slice < validation->held_out->count; slice++) {
        const entry *pairs =
            validation_read(validation->held_out, slice, validation->store, &room, error);
        ok = pairs;
        for (size_t i = 0; ok && i < validation->held_out->parts[slice].count; i++) {
            place user = pairs[i].of[USERS], item = pairs[i].of[ITEMS];
            ok = !validation_ranks(validation->store, user) ||
                 judgements_add(validation->judged, block_of(user),
                                (judgement){(uint16_t)row_of(user), true, item == NOWHERE,
                                            item == NOWHERE ? unknown++ : item},
                                error);
        }
    }
    buffer_free(&room);
    return ok;
}

static bool prepare_ranking(validation *validation, folder *folder, job *job, cofi_error *error)
{
    const store *store = validation->store;
    shortlist *shortlist = &validation->shortlist;
    int rank = validation->settings->rank;
    validation->options = cofi_recommend_defaults();
    validation->options.list.length = TOP;
    if (!(validation->judged = judgements_create(store, folder, error)) ||
        !judge_sample(validation, error) ||
        !shortlist_open(shortlist, store, ITEMS, &validation->options.list, job, error))
        return false;
    job->held +=
        judgements_memory(store) + judgements_measuring_memory(validation->judged) +
        strip_least_room(store) + recommender_memory(shortlist, rank) +
        USERS_AT_ONCE * (shortlist_subject_memory(shortlist) + recommender_user_memory(rank));
    return shortlist_reserve(shortlist, USERS_AT_ONCE, 0, error);
}

validation *validation_open(pack *held_out, const store *store, const cofi_settings *settings,
                            folder *folder, job *job, cofi_error *error)
{
    validation *made = held_out ? allocate(1, sizeof *made, error) : NULL;
    if (!made) {
        pack_close(held_out);
        return NULL;
    }
    *made = (validation){held_out, store, settings};
    if (!solver_is(settings, IMPLICIT) || prepare_ranking(made, folder, job, error))
        return made;
    validation_close(made);
    return NULL;
}

void validation_close(validation *validation)
{
    if (!validation)
        return;
    shortlist_close(&validation->shortlist);
    judgements_close(validation->judged);
    pack_close(validation->held_out);
    free(validation);
}

uint64_t validation_count(const validation *validation)
{
    uint64_t count = 0;
    for (size_t slice = 0; slice < validation->held_out->count; slice++)
        count += validation->held_out->parts[slice].count;
    return count;
}

size_t validation_thread_memory(const validation *validation)
{
    return validation->judged ? tile_reader_memory(validation->store)
                              : SLICE_PAIRS * (sizeof(entry) + sizeof(float));
}

static bool measure_errors(const validation *validation, const workspace *workspace,
                           cofi_epoch *epoch, cofi_error *error)
{
    scorer scorer = scorer_for(workspace->factors, validation->settings);
    error_sums sums = {0};
    if (!validation_sum_errors(validation->held_out, &scorer, workspace->threads, &sums, error))
        return false;
    cofi_errors errors = errors_of(sums);
    epoch->validation_rmse = errors.rmse;
    epoch->validation = errors_by(errors, validation->settings->loss);
    return true;
}

static bool measure_ranking(validation *validation, const workspace *workspace, cofi_epoch *epoch,
                            cofi_error *error)
{
    strip_limits limits = {workspace->threads,
                           (size_t)workspace->threads *
                               shape_capacity(workspace->factors->shape, 1, 1),
                           strip_least_room(validation->store)};
    strip *strip = strip_open(workspace->factors, limits, error);
    recommender *recommender =
        strip ? recommender_open(strip, &validation->shortlist, validation->settings,
                                 &validation->options, error)
              : NULL;
    cofi_ranking ranking = {0};
    bool ok = recommender && judgements_measure(validation->judged, TOP, recommender, &(job){0},
                                                &ranking, &(uint64_t){0}, error);
    recommender_close(recommender);
    strip_close(strip);
    epoch->validation = ranking.ndcg;
    return ok;
}

bool validation_measure(validation *validation, const workspace *workspace, cofi_epoch *epoch,
                        cofi_error *error)
{
    epoch->metric = metric_name(validation->settings);
    return workspace_settle(workspace, 0, error) &&
           (validation->judged ? measure_ranking(validation, workspace, epoch, error)
                               : measure_errors(validation, workspace, epoch, error));
}
