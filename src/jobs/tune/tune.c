/*
 * Half of the trials spread about the defaults, and the rest about the best of those, all on the
 * first fold. Then the weaker half is dropped before each further fold: successive halving
 * (Jamieson and Talwalkar 2016).
 */
#include <cofi/tune.h>

#include "jobs/tune/search_space.h"
#include "model/settings.h"
#include "store/convert.h"
#include "train/trial.h"

enum { USUAL_FOLDS = 5, USUAL_TRIALS = 24, LEAST_SURVIVORS = 3 };

typedef struct {
    cofi_settings settings;
    search_point point;
    bool is_default;
    int folds;
    double loss, squares; /* summed over those */
} candidate;

typedef struct {
    cofi_tune_options options;
    job job;
    trials trials;
    cofi_settings usual;
    uint64_t runs;
    size_t count;
    candidate candidates[COFI_MAX_TRIALS];
} search;

cofi_tune_options cofi_tune_defaults(void)
{
    return (cofi_tune_options){cofi_train_defaults().settings};
}

static bool check_options(cofi_tune_options *options, cofi_error *error)
{
    options->folds = options->folds ? options->folds : USUAL_FOLDS;
    options->trials = options->trials ? options->trials : USUAL_TRIALS;
    if (options->folds < 2 || options->folds > COFI_MAX_FOLDS || options->trials < 1 ||
        options->trials > COFI_MAX_TRIALS)
        return fail(error, COFI_BAD_ARGUMENT,
                    "--folds must be from 2 to %d, and --trials from 1 to %d", COFI_MAX_FOLDS,
                    COFI_MAX_TRIALS);
    if (options->settings.holdout > 0 || options->settings.patience ||
        options->settings.freeze != COFI_FREEZE_NONE)
        return fail(error, COFI_BAD_ARGUMENT, "tuning takes no --holdout, --patience or --freeze");
    return settings_check(&options->settings, error) &&
           kernel_check(options->settings.kernel, error);
}

static bool measure(search *search, candidate *candidate, cofi_error *error)
{
    cofi_settings settings = candidate->settings;
    double figure;
    settings.holdout = 1.0 / search->options.folds;
    settings.fold = candidate->folds;
    if (!job_progress(&search->job, (cofi_progress){"tuning", "runs", search->runs++, 0}, error) ||
        !trial_run(&search->trials, &settings, &figure, error))
        return false;
    if (search->runs == 1)
        search->usual = settings;
    double loss = metric_as_loss(&settings, figure);
    candidate->folds++;
    candidate->loss += isnan(loss) ? INFINITY : loss;
    candidate->squares += loss * loss;
    return true;
}

static int best_first(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    return a->folds != b->folds ? b->folds - a->folds
           : a->loss != b->loss ? (a->loss > b->loss) - (a->loss < b->loss)
                                : b->is_default - a->is_default;
}

static bool is_same(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static bool was_tried(const search *search, const cofi_settings *a)
{
    for (size_t i = 0; i < search->count; i++) {
        const cofi_settings *b = &search->candidates[i].settings;
        if (a->rank == (b->rank ? b->rank : search->usual.rank) && is_same(a->lambda, b->lambda) &&
            is_same(a->lambda_per_rating, b->lambda_per_rating) &&
            is_same(a->learning_rate, b->learning_rate) && is_same(a->confidence, b->confidence))
            return true;
    }
    return false;
}

static bool explore(search *search, cofi_error *error)
{
    candidate *candidates = search->candidates;
    candidates[search->count++] = (candidate){search->options.settings, .is_default = true};
    bool ok = measure(search, candidates, error);
    for (int number = 1; ok && number < search->options.trials; number++) {
        qsort(candidates, search->count, sizeof *candidates, best_first);
        search_point point = 2 * number <= search->options.trials
                                 ? search_near((search_point){0}, 1, number)
                                 : search_near(candidates->point, 0.4, number);
        candidate next = {search_settings(search->options.settings, &search->usual, point), point};
        if (!was_tried(search, &next.settings) && (ok = measure(search, &next, error)))
            candidates[search->count++] = next;
    }
    return ok;
}

/* The defaults stay to the end, so that the table shows what was gained. */
static bool race(search *search, cofi_error *error)
{
    size_t survivors = search->count;
    bool ok = true;
    for (int fold = 1; ok && fold < search->options.folds; fold++) {
        qsort(search->candidates, search->count, sizeof(candidate), best_first);
        survivors = survivors > 2 * (size_t)LEAST_SURVIVORS ? survivors / 2 : LEAST_SURVIVORS;
        for (size_t i = 0; ok && i < search->count; i++)
            if ((i < survivors || search->candidates[i].is_default) &&
                search->candidates[i].folds == fold)
                ok = measure(search, &search->candidates[i], error);
    }
    return ok;
}

static void tell(search *search, cofi_tuning *tuning)
{
    qsort(search->candidates, search->count, sizeof(candidate), best_first);
    tuning->metric = metric_name(&search->usual);
    tuning->count = search->count;
    for (size_t i = 0; i < search->count; i++) {
        candidate next = search->candidates[i];
        double mean = next.loss / next.folds,
               variance = fmax(next.squares / next.folds - mean * mean, 0);
        tuning->trials[i] =
            (cofi_trial){next.settings, next.folds, metric_as_loss(&search->usual, mean),
                         next.folds > 1 ? sqrt(variance / (next.folds - 1)) : NAN};
    }
}

cofi_status cofi_tune(const cofi_input *ratings, const cofi_tune_options *options,
                      cofi_tuning *tuning, cofi_error *error)
{
    search *search = allocate(1, sizeof *search, error);
    if (!search)
        return error->status;
    search->options = *options;
    trials *trials = &search->trials;
    *trials = (struct trials){&search->job};
    bool ok = check_options(&search->options, error) &&
              job_begin(&search->job, &options->runtime, error) &&
              (trials->folder = folder_temporary(error)) &&
              (trials->store = store_for(ratings, trials->folder, &search->job, error)) &&
              explore(search, error) && race(search, error);
    if (ok)
        tell(search, tuning);
    store_close(trials->store);
    folder_close(trials->folder);
    free(search);
    return status_of(ok, error);
}
