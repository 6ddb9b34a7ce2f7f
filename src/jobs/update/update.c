#include <cofi/update.h>

#include "input/id_list.h"
#include "input/inputs.h"
#include "jobs/update/update_plan.h"
#include "model/settings.h"
#include "store/merge.h"
#include "train/training.h"

#include <sys/stat.h>

typedef struct {
    const char *path;
    const cofi_update_options *options;
    cofi_input ratings;
    training training;

    run_record parent;
    given_rows rows; /* the parent's, with its store */
    bool is_in_place;
    bool is_pending; /* the parent has an unfinished run that will replace it */

    /* What the output holds, when it comes from this parent and may be this very update. */
    run_record earlier;
} update;

cofi_update_options cofi_update_defaults(void)
{
    return (cofi_update_options){.run = cofi_train_defaults().run};
}

static bool check_request(const update *update, cofi_error *error)
{
    const cofi_update_options *options = update->options;
    const cofi_input *ratings = &update->ratings;
    cofi_settings asked = cofi_train_defaults().settings;
    asked.epochs = options->epochs;
    if (!input_is_given(ratings) && !ratings->names && !id_list_is_given(&options->remove_users) &&
        !id_list_is_given(&options->remove_items))
        return fail(error, COFI_BAD_ARGUMENT,
                    "an update needs ratings, --names, --remove-users or --remove-items");
    return settings_check(&asked, error) && device_check(options->run.device, error) &&
           inputs_check_paths(&options->validation, error);
}

static bool is_same_file(const file *a, const file *b)
{
    struct stat first, second;
    return fstat(a->fd, &first) == 0 && fstat(b->fd, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/* A new run would drop the stopped one, with the ratings that it merged and the ids that it erased.
 */
static bool refuse_pending(const update *update, cofi_error *error)
{
    return fail(error, COFI_EXISTS,
                "%s has a run that was stopped: cofi resume %s finishes it first", update->path,
                update->path);
}

static bool open_parent(void *context, const file *folder, folder_kind kind, json_t *body,
                        cofi_error *error)
{
    update *update = context;
    model_record record;
    given_rows_close(&update->rows);
    if (!model_record_from_json(folder, kind, body, &record, error))
        return false;
    if (!run_is_complete(&record.current))
        return fail(error, COFI_BAD_INPUT, "%s is unfinished: cofi resume %s finishes it first",
                    folder->path, folder->path);
    update->parent = record.current;
    update->is_in_place = is_same_file(folder, folder_file(update->training.folder));
    update->is_pending = run_exists(&record.next);
    if (update->is_pending && !(update->is_in_place && run_is_update(&record.next)))
        return refuse_pending(update, error);
    folder_keep_as_private_as(update->training.folder, update->path);
    return given_rows_open(&update->rows, update->path, ITEMS, &update->training.job, error) &&
           (manifest_is_current(folder, body) ||
            fail(error, COFI_EXISTS, "%s is being replaced", folder->path));
}

static bool make_room(update *update, cofi_error *error)
{
    const folder *folder = update->training.folder;
    json_t *manifest = folder_manifest(folder);
    model_record found;
    if ((!update->options->force || update->is_pending) && manifest &&
        model_record_from_json(folder_file(folder), FOLDER_MODEL, manifest, &found, error)) {
        const run_record *last = run_exists(&found.next) ? &found.next : &found.current;
        if (strcmp(last->update.parent, update->parent.checkpoints[NEWEST].digest) == 0)
            update->earlier = *last;
    }
    return training_make_room(&update->training,
                              update->options->force || run_exists(&update->earlier), error);
}

static bool has_new_ratings(const update *update)
{
    return !store_has_same_ratings(&update->training.run->store, &update->parent.store);
}

static bool merge(update *update, cofi_error *error)
{
    const cofi_update_options *options = update->options;
    training *training = &update->training;
    const store *store = update->rows.model->store;
    store_base base = {store, {options->remove_users, options->remove_items}};
    run_record *run = training->run;
    *run = run_for(&options->run);

    job merging = training->job;
    merging.held += store_memory(store);
    uint64_t added;
    if (!store_merge(training->folder, &update->ratings, base, &merging, &run->store, &added,
                     error))
        return false;
    if (has_new_ratings(update)) {
        update_plan(run, &update->parent, added, options->epochs);
        return settings_fill_defaults(&run->settings, &run->store.info, error);
    }
    run->settings = update->parent.settings;
    run->settings.holdout = 0;
    run->first_plan = update->parent.first_plan;
    update_descend(run, &update->parent);
    return true;
}

/* A merge gives the same bytes each time, so the stores tell whether it is the same one. */
static bool check_repeat(const update *update, cofi_error *error)
{
    const run_record *run = update->training.run, *earlier = &update->earlier;
    if (store_is_same(&run->store, &earlier->store) && run->first_plan == earlier->first_plan)
        return true;
    return update->is_pending ? refuse_pending(update, error)
                              : fail(error, COFI_EXISTS,
                                     "%s already holds another update of %s (--force replaces it)",
                                     folder_file(update->training.folder)->path, update->path);
}

/* With nothing to learn, the next model has the parent's very factors. */
static bool keep_factors(update *update, cofi_error *error)
{
    training *training = &update->training;
    run_record run = *training->run;
    checkpoint *kept = &run.checkpoints[NEWEST];
    job_notice(&training->job, "the ratings are as they were, so there is nothing to train");
    if (update->is_in_place && store_is_same(&run.store, &update->parent.store))
        return true;
    *kept = update->parent.checkpoints[NEWEST];
    if (!pack_share(update->rows.model->factors, training->folder, &kept->factors, error))
        return false;
    run.origin = *kept;
    training->record = (model_record){.current = run};
    return training_commit(training, error);
}

static bool train(update *update, cofi_error *error)
{
    training *training = &update->training;
    if (!training_open_store(training, error) ||
        !training_take_validation(training, &update->options->validation, error))
        return false;
    training->job.held += update->rows.shape.memory;
    bool ok = training_open_from(training, &update->rows, error);
    given_rows_close(&update->rows);
    return ok && training_commit(training, error) && training_finish(training, error);
}

static bool carry_out(update *update, cofi_error *error)
{
    if (run_exists(&update->earlier))
        return check_repeat(update, error);
    return has_new_ratings(update) ? train(update, error) : keep_factors(update, error);
}

cofi_status cofi_update(const char *path, const cofi_input *ratings, const char *next,
                        const cofi_update_options *options, cofi_model **model, cofi_error *error)
{
    update update = {
        path, options, ratings ? *ratings : (cofi_input){0}, {.options = options->run}};
    /* The output is locked first, so that a parent which it replaces cannot change meanwhile. */
    bool ok = check_request(&update, error) && training_begin(&update.training, next, error) &&
              manifest_use(path, open_parent, &update, error) && make_room(&update, error) &&
              merge(&update, error) && carry_out(&update, error);
    given_rows_close(&update.rows);
    bool resumes = ok && run_exists(&update.earlier);
    cofi_status status = training_end(&update.training, ok, next, resumes ? NULL : model, error);
    return resumes ? cofi_resume(next, 0, &options->run, model, error) : status;
}
