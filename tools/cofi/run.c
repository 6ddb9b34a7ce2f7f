#include "run.h"

#include <math.h>

option checkpoint_option(cofi_run_options *options)
{
    return (option){
        "checkpoint-every", "SECONDS", OPTION_REAL, &options->checkpoint_every,
        "0 is after each epoch (30, or more where that would cost over 2% of the time)"};
}

static void print_epoch(void *context, const cofi_epoch *epoch)
{
    results *out = context;
    value values[6] = {WHOLE("epoch", epoch->epoch), REAL("seconds", epoch->seconds),
                       REAL("train_rmse", epoch->train_rmse)};
    value *next = &values[3];
    if (!isnan(epoch->validation_rmse) || out->format != AS_TABLE)
        *next++ = (value)REAL("validation_rmse", epoch->validation_rmse);
    if (!isnan(epoch->cost))
        *next = (value)REAL("cost", epoch->cost);
    results_row(out, values);
    results_flush(out);
}

cofi_status run_attach(cofi_run_options *options, const arguments *given, const char *path,
                       results *out, cofi_error *error)
{
    options->runtime = given->runtime;
    options->runtime.context = out;
    options->on_epoch = given->json || !given->quiet ? print_epoch : NULL;
    return results_open(out, path, given->json, error);
}
