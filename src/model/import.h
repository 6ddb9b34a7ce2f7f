/* Copies given rows, by id, onto a store's grid. They come from a model or from a file. */
#ifndef MODEL_IMPORT_H
#define MODEL_IMPORT_H

#include "input/parameters.h"
#include "model/model.h"

/* All zeros is a closed one. */
typedef struct {
    const char *path;
    parameter_shape shape; /* whose memory includes the least that importing needs */
    const cofi_model *model;
    cofi_model *opened; /* the model, unless it is borrowed */
    parameters *file;   /* when there is no model */
} given_rows;

/* A table holds rows of `table_side`. */
bool given_rows_open(given_rows *given, const char *path, side table_side, const job *job,
                     cofi_error *error);
void given_rows_close(given_rows *given);

/* The rows of a model that is already open, and stays so. They need no closing. */
bool given_rows_borrow(given_rows *given, const cofi_model *model, const char *name,
                       cofi_error *error);

/* Takes the rank, and the kind of model and of feedback, where `settings` leaves them open. */
bool given_rows_settle(const given_rows *given, cofi_settings *settings, cofi_error *error);

typedef struct {
    bool with_biases;
    float shift[SIDES];  /* of each bias */
    float damping;       /* the share of its pace that each row loses */
    float noise;         /* how much of what each row held is added to it */
    bool skips_unrated;  /* rows that could learn, and have no ratings to learn from */
    folder *scratch;     /* optional: where a large model's rows are sorted */
    row_sink *on_orphan; /* optional: for rows whose id the store lacks */
    void *context;
} import_rule;

/* Leaves the other rows of `to` as they are. Counts those that it sets. */
bool import_rows(const given_rows *given, const factors *to, import_rule rule, size_t spare,
                 uint64_t matched[SIDES], cofi_error *error);

#endif
