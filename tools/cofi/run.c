#include "run.h"

#include "console.h"
#include "team.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

option checkpoint_option(cofi_run_options *options)
{
    return (option){
        "checkpoint-every", "SECONDS", OPTION_REAL, &options->checkpoint_every,
        "0 is after each epoch (30, or more where that would cost over 2% of the time)"};
}

option validate_option(const char **path)
{
    return (option){"validate", "FILE", OPTION_INPUT, path,
                    "measure the model on FILE after each epoch"};
}

cofi_input validation_input(const arguments *given, const char *path)
{
    cofi_input input = given->input;
    input.path = path;
    input.more_count = 0;
    return input;
}

static void print_epoch(void *context, const cofi_epoch *epoch)
{
    results *out = context;
    char key[32];
    value values[10] = {WHOLE("epoch", epoch->epoch), REAL("seconds", epoch->seconds),
                        REAL("train_rmse", epoch->train_rmse)};
    value *next = &values[3];
    if (!isnan(epoch->validation_rmse) || out->format != AS_TABLE)
        *next++ = REAL("validation_rmse", epoch->validation_rmse);
    if (!isnan(epoch->cost))
        *next++ = REAL("cost", epoch->cost);
    if (team_gathered())
        *next++ = WHOLE("bytes_moved", epoch->bytes_moved);
    if (epoch->metric && strcmp(epoch->metric, "rmse") != 0) {
        snprintf(key, sizeof key, "validation_%s", epoch->metric);
        *next++ = REAL(key, epoch->validation);
    }
    if (out->format == AS_JSON) {
        *next++ = WHOLE("bytes_read", epoch->bytes_read);
        *next = WHOLE("bytes_written", epoch->bytes_written);
    }
    results_row(out, values);
    results_flush(out);
}

cofi_status run_attach(cofi_run_options *options, const arguments *given, const char *path,
                       results *out, cofi_error *error)
{
    options->runtime = given->runtime;
    options->runtime.context = out;
    options->team = team_gathered();
    options->on_epoch = given->json || !given->quiet ? print_epoch : NULL;
    return results_open(out, path, given->json, error);
}

void run_summarise(const char *path)
{
    cofi_info info;
    cofi_error ignored;
    if (cofi_describe(path, &info, &ignored) != COFI_OK)
        return;
    const cofi_store_info *store = &info.store;
    console_say("saved %s: %" PRIu64 " users, %" PRIu64 " items, %" PRIu64 " ratings (%" PRIu64
                " duplicates merged, %" PRIu64 " unrated rows skipped)",
                path, store->users, store->items, store->ratings, store->duplicates,
                store->unrated);
}
