/* What a model's manifest says. */
#ifndef MODEL_RECORD_H
#define MODEL_RECORD_H

#include "store/store.h"

#include <cofi/inspect.h>

/* What sgd has learned so far, in a run that adapts. */
typedef struct {
    double lambda, lambda_per_rating, lambda_bias;
    double typical[SIDES]; /* ratings in a row */
    double leverage;       /* the share of a rating that returns in its own prediction */
} adapted_penalties;

/* Beside the factors, all that a run needs in order to carry on. */
typedef struct {
    int epoch;    /* finished so far */
    int halvings; /* of the learning rate, one for each time that the run diverged */

    uint64_t position;    /* in the next epoch: see epoch_positions */
    double squared_error; /* up to that position */

    int decay_from, decay_to; /* for sgd: the epochs over which the rate is falling */
    adapted_penalties adapted;

    bool has_planes; /* the solver's other planes, and its values below, are up to date */
    double steepness, cost;
    bool has_gained; /* more than the tolerance, after the first epoch */
    int idle_epochs; /* in a row since then, which have not */

    int samples;  /* for bayes: those in the model so far */
    double noise; /* as a variance */

    int best_epoch; /* with patience, from 1 */
    double best_loss;

    bool converged; /* or out of patience */
} run_state;

enum { DIGEST_BYTES = 33, VERSION_BYTES = 16 };

typedef struct {
    pack_name factors;
    char digest[DIGEST_BYTES];
    int planes;
    run_state state;
} checkpoint;

enum { NEWEST, PREVIOUS, KEPT_CHECKPOINTS };

/* How a run that an update began stands to the model that it came from. */
typedef struct {
    char parent[DIGEST_BYTES]; /* its digest; empty for any other run */
    int full_epochs;           /* done by the last run that was no update */
    double damping;            /* the share of its pace that a row which was carried over lost */
    double noise;              /* and the share of a random start that it gained */
    uint64_t adapted_to;       /* the ratings when the penalties were last adapted, or 0 */
} update_record;

typedef struct {
    bool is_given;
    double seconds;
} checkpoint_interval;

typedef struct {
    char written_by[VERSION_BYTES]; /* the version of cofi; empty when there is no such run */
    cofi_settings settings;
    int first_plan; /* the epochs before any extension */
    bool adapts;    /* over those epochs; `settings` shows the latest penalties */
    store_record store;
    pack_name validation; /* optional, like the checkpoints */
    checkpoint checkpoints[KEPT_CHECKPOINTS];
    checkpoint origin; /* optional: where a run that was given its parameters starts again */
    uint64_t memory;   /* the budget that was asked for, or 0 */
    checkpoint_interval interval;
    cofi_device device;
    update_record update;
} run_record;

typedef struct {
    run_record current; /* what queries see */
    run_record next;    /* optional: an unfinished run that will replace it */
} model_record;

json_t *model_record_to_json(const model_record *record);
bool model_record_from_json(const file *folder, folder_kind kind, json_t *body,
                            model_record *record, cofi_error *error);

cofi_info model_record_describe(const model_record *record);

/* An epoch goes through the tiles of the schedule, or for a sweep through the blocks. */
uint64_t epoch_positions(const run_record *run);

static inline bool run_exists(const run_record *run)
{
    return run->written_by[0];
}

static inline bool run_is_update(const run_record *run)
{
    return run->update.parent[0];
}

static inline bool checkpoint_exists(const checkpoint *checkpoint)
{
    return checkpoint->factors.file[0];
}

static inline bool state_is_final(const run_state *state, const cofi_settings *settings)
{
    return state->converged || state->epoch >= settings->epochs;
}

static inline bool run_is_complete(const run_record *run)
{
    return state_is_final(&run->checkpoints[NEWEST].state, &run->settings);
}

#endif
