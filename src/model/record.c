#include "model/record.h"

#include "model/factors.h"
#include "model/settings.h"

#include <limits.h>

static const field adapted_fields[] = {
    {"lambda", FIELD_REAL, offsetof(adapted_penalties, lambda)},
    {"lambda_per_rating", FIELD_REAL, offsetof(adapted_penalties, lambda_per_rating)},
    {"lambda_bias", FIELD_REAL, offsetof(adapted_penalties, lambda_bias)},
    {"typical_user", FIELD_REAL, offsetof(adapted_penalties, typical[USERS])},
    {"typical_item", FIELD_REAL, offsetof(adapted_penalties, typical[ITEMS])},
    {"leverage", FIELD_REAL, offsetof(adapted_penalties, leverage)},
    {0},
};

static const field checkpoint_fields[] = {
    {"factors", FIELD_STRUCT, offsetof(checkpoint, factors), .fields = pack_name_fields},
    {"digest", FIELD_TEXT, offsetof(checkpoint, digest), .size = DIGEST_BYTES},
    {"planes", FIELD_INT, offsetof(checkpoint, planes)},
    {"epoch", FIELD_INT, offsetof(checkpoint, state.epoch)},
    {"position", FIELD_LONG, offsetof(checkpoint, state.position)},
    {"squared_error", FIELD_REAL, offsetof(checkpoint, state.squared_error)},
    {"halvings", FIELD_INT, offsetof(checkpoint, state.halvings)},
    {"decay_from", FIELD_INT, offsetof(checkpoint, state.decay_from)},
    {"decay_to", FIELD_INT, offsetof(checkpoint, state.decay_to)},
    {"has_planes", FIELD_FLAG, offsetof(checkpoint, state.has_planes)},
    {"adapted", FIELD_STRUCT, offsetof(checkpoint, state.adapted), .fields = adapted_fields},
    {"cost", FIELD_REAL, offsetof(checkpoint, state.cost)},
    {"steepness", FIELD_REAL, offsetof(checkpoint, state.steepness)},
    {"has_gained", FIELD_FLAG, offsetof(checkpoint, state.has_gained)},
    {"idle_epochs", FIELD_INT, offsetof(checkpoint, state.idle_epochs)},
    {"samples", FIELD_INT, offsetof(checkpoint, state.samples)},
    {"noise", FIELD_REAL, offsetof(checkpoint, state.noise)},
    {"best_epoch", FIELD_INT, offsetof(checkpoint, state.best_epoch)},
    {"best_loss", FIELD_REAL, offsetof(checkpoint, state.best_loss)},
    {"converged", FIELD_FLAG, offsetof(checkpoint, state.converged)},
    {0},
};

static const field update_fields[] = {
    {"parent", FIELD_TEXT, offsetof(update_record, parent), .size = DIGEST_BYTES},
    {"full_epochs", FIELD_INT, offsetof(update_record, full_epochs)},
    {"adapted_to", FIELD_LONG, offsetof(update_record, adapted_to)},
    {"damping", FIELD_REAL, offsetof(update_record, damping)},
    {"noise", FIELD_REAL, offsetof(update_record, noise)},
    {0},
};

static const field interval_fields[] = {
    {"is_given", FIELD_FLAG, offsetof(checkpoint_interval, is_given)},
    {"seconds", FIELD_REAL, offsetof(checkpoint_interval, seconds)},
    {0},
};

#define AT(member) offsetof(run_record, member)
static const field run_fields[] = {
    {"written_by", FIELD_TEXT, AT(written_by), .size = VERSION_BYTES},
    {"settings", FIELD_STRUCT, AT(settings), .fields = settings_fields},
    {"first_plan", FIELD_INT, AT(first_plan)},
    {"adapts", FIELD_FLAG, AT(adapts)},
    {"memory", FIELD_LONG, AT(memory)},
    {"interval", FIELD_STRUCT, AT(interval), .fields = interval_fields, .optional = true},
    {"device", FIELD_CHOICE, AT(device.kind), .names = cofi_device_names},
    {"device_memory", FIELD_LONG, AT(device.memory)},
    {"store", FIELD_STRUCT, AT(store), .fields = store_record_fields},
    {"validation", FIELD_STRUCT, AT(validation), .fields = pack_name_fields, .optional = true},
    {"newest", FIELD_STRUCT, AT(checkpoints[NEWEST]), .fields = checkpoint_fields,
     .optional = true},
    {"previous", FIELD_STRUCT, AT(checkpoints[PREVIOUS]), .fields = checkpoint_fields,
     .optional = true},
    {"update", FIELD_STRUCT, AT(update), .fields = update_fields, .optional = true},
    {"origin", FIELD_STRUCT, AT(origin), .fields = checkpoint_fields, .optional = true},
    {0},
};

static const field model_fields[] = {
    {"current", FIELD_STRUCT, offsetof(model_record, current), .fields = run_fields},
    {"next", FIELD_STRUCT, offsetof(model_record, next), .fields = run_fields, .optional = true},
    {0},
};

json_t *model_record_to_json(const model_record *record)
{
    return fields_to_json(model_fields, record);
}

uint64_t epoch_positions(const run_record *run)
{
    uint64_t users = run->store.info.user_blocks, items = run->store.info.item_blocks;
    return solver_is(&run->settings, SWEEPING) ? users + items : users * items;
}

static bool is_within(const run_record *run, const checkpoint *checkpoint)
{
    const run_state *state = &checkpoint->state;
    return !checkpoint_exists(checkpoint) ||
           (state->position < epoch_positions(run) && checkpoint->planes >= 1 &&
            checkpoint->planes <= MOST_PLANES && state->samples < INT_MAX / 2 &&
            state->decay_from <= state->epoch && state->epoch <= run->settings.epochs &&
            state->decay_to <= run->settings.epochs);
}

static bool is_sound(const run_record *run)
{
    const cofi_settings *settings = &run->settings;
    cofi_error ignored;
    return settings_check(settings, &ignored) && settings->solver != COFI_SOLVER_USUAL &&
           settings->model != COFI_MODEL_USUAL && settings->rank > 0 && run->first_plan >= 1 &&
           run->first_plan <= settings->epochs && is_within(run, &run->checkpoints[NEWEST]) &&
           is_within(run, &run->checkpoints[PREVIOUS]) && is_within(run, &run->origin);
}

bool model_record_from_json(const file *folder, folder_kind kind, json_t *body,
                            model_record *record, cofi_error *error)
{
    *record = (model_record){0};
    if (kind != FOLDER_MODEL)
        return fail(error, COFI_BAD_INPUT,
                    "%s is a store of ratings, not a model (cofi train makes one)", folder->path);
    return (fields_from_json(model_fields, body, record) && is_sound(&record->current) &&
            (!run_exists(&record->next) || is_sound(&record->next))) ||
           manifest_refuse(folder, error);
}

cofi_info model_record_describe(const model_record *record)
{
    const run_record *run = &record->current;
    const checkpoint *newest = &run->checkpoints[NEWEST];
    cofi_info info = {.store = store_describe(&run->store),
                      .is_model = true,
                      .settings = run->settings,
                      .device = run->device.kind,
                      .epochs_done = newest->state.epoch,
                      .best_epoch = newest->state.best_epoch,
                      .noise = sqrt(newest->state.noise),
                      .complete = run_is_complete(run),
                      .being_replaced = run_exists(&record->next)};
    info.settings.learning_rate = ldexp(run->settings.learning_rate, -newest->state.halvings);
    memcpy(info.digest, newest->digest, sizeof info.digest);
    return info;
}
