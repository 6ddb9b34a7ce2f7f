/* Choosing settings by cross-validation. */
#ifndef COFI_TUNE_H
#define COFI_TUNE_H

#include <cofi/train.h>

enum { COFI_MAX_TRIALS = 256, COFI_MAX_FOLDS = 20 };

typedef struct {
    /* The rank, penalties, rate and confidence are searched, unless they are given here. */
    cofi_settings settings;
    int folds;  /* 0 is 5 */
    int trials; /* settings to try, the defaults among them; 0 is 24, and 1 only cross-validates */
    cofi_runtime runtime;
} cofi_tune_options;

COFI_API cofi_tune_options cofi_tune_defaults(void);

typedef struct {
    cofi_settings settings; /* for cofi_train */
    int folds;              /* that it was measured on: a poor trial is dropped early */
    double score, spread;   /* the mean over those, and its standard error or NAN */
} cofi_trial;

typedef struct {
    const char *metric; /* as in cofi_epoch */
    size_t count;
    cofi_trial trials[COFI_MAX_TRIALS]; /* best first */
} cofi_tuning;

/* The path of `ratings` may also be a store. */
COFI_API cofi_status cofi_tune(const cofi_input *ratings, const cofi_tune_options *options,
                               cofi_tuning *tuning, cofi_error *error);

#endif
