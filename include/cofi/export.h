/* Stores and models in the formats of other programs. docs/export.md describes the files. */
#ifndef COFI_EXPORT_H
#define COFI_EXPORT_H

#include <cofi/model.h>

typedef enum {
    COFI_EXPORT_CSV,    /* of a model: a folder */
    COFI_EXPORT_MTX,    /* of a store only */
    COFI_EXPORT_LIBMF,  /* its ratings text, or its model text */
    COFI_EXPORT_TITLES, /* the items' ids and titles */
    COFI_EXPORT_MAT,    /* of a model only */
    COFI_EXPORT_NPY,    /* of a model only: a folder */
} cofi_export_format;

COFI_API const char *const *cofi_export_format_names(void); /* in order, and ending in NULL */

typedef struct {
    cofi_export_format format;
    bool predictions; /* a MATLAB file also gets Y: each item's prediction for each user */
    cofi_runtime runtime;
} cofi_export_options;

/* `path` is as for cofi_output_open. No file appears until all of them have been written. */
COFI_API cofi_status cofi_export_store(const cofi_store *store, const char *path,
                                       const cofi_export_options *options, cofi_error *error);

/* The factors and biases, without the ratings. */
COFI_API cofi_status cofi_export_model(const cofi_model *model, const char *path,
                                       const cofi_export_options *options, cofi_error *error);

#endif
