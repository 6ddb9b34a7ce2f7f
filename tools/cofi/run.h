/* What train, resume and update share. */
#ifndef PROGRAM_RUN_H
#define PROGRAM_RUN_H

#include "arguments.h"
#include "results.h"

option checkpoint_option(cofi_run_options *options);
option validate_option(const char **path);

/* The ratings at `path`, to be read with the same options as the inputs. */
cofi_input validation_input(const arguments *given, const char *path);

/* Opens `out`, and has the run write a row there for each epoch. */
cofi_status run_attach(cofi_run_options *options, const arguments *given, const char *path,
                       results *out, cofi_error *error);

/* Says what the model at `path` holds. */
void run_summarise(const char *path);

#endif
