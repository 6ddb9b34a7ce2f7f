/* What train and resume share. */
#ifndef COFI_RUN_H
#define COFI_RUN_H

#include "arguments.h"
#include "results.h"

option checkpoint_option(cofi_run_options *options);

/* Opens `out`, and has the run write a row there for each epoch. */
cofi_status run_attach(cofi_run_options *options, const arguments *given, const char *path,
                       results *out, cofi_error *error);

#endif
