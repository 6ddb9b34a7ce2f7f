/* Reads given factor rows: X and Theta from a MATLAB file, or ids and features from a table. */
#ifndef INPUT_PARAMETERS_H
#define INPUT_PARAMETERS_H

#include "base/job.h"
#include "input/entry.h"

typedef struct parameters parameters;

typedef struct {
    int rank;        /* from 1 to COFI_MAX_RANK */
    bool has[SIDES]; /* whether the file gives rows of that side */
    double mean;     /* that predictions add to the biases; 0 where there is none */
    size_t memory;   /* the most that the open file holds */
} parameter_shape;

/*
 * A table holds rows of `table_side`, unless its header calls the ids those of the other side. In
 * a MATLAB file, row n of X or of Theta has the id n, unless item_ids or user_ids lists others.
 * Such a file is loaded whole, and may take `room` bytes. Only it can have biases.
 */
parameters *parameters_open(const char *path, side table_side, const job *job, size_t room,
                            parameter_shape *shape, cofi_error *error);
void parameters_close(parameters *parameters);

/* The id is followed by ID_SLACK readable bytes, and the `rank` values are finite. */
typedef bool row_sink(void *context, side side, cofi_text id, const float *values, float bias,
                      cofi_error *error);

/* Once. All rows of one side come before those of the other. */
bool parameters_read(parameters *parameters, row_sink *sink, void *context, cofi_error *error);

#endif
