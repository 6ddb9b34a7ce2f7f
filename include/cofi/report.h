/* One HTML page about a model, with no scripts and no other files. */
#ifndef COFI_REPORT_H
#define COFI_REPORT_H

#include <cofi/model.h>

/* All zeros is the default. */
typedef struct {
    const char *title;
    /* If its path is NULL: the model's validation ratings, or failing those, its training ones. */
    cofi_input test;
    cofi_runtime runtime;
} cofi_report_options;

/* Writes the page as a cofi_output does, so `path` may be "-". `options` may be NULL. */
COFI_API cofi_status cofi_report(const cofi_model *model, const char *path,
                                 const cofi_report_options *options, cofi_error *error);

#endif
