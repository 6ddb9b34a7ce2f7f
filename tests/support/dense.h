/* A small model and its ratings as plain arrays, for checking by brute force. */
#ifndef TESTS_DENSE_H
#define TESTS_DENSE_H

#include "input/entry.h"
#include "support/support.h"

enum { DENSE_IDS = 1000, DENSE_RANK = 40 };

/* Indexed by id, which is a number below DENSE_IDS. */
typedef struct {
    int rank;
    double mean, deviation;
    bool has[SIDES][DENSE_IDS];
    double factors[SIDES][DENSE_IDS][DENSE_RANK], bias[SIDES][DENSE_IDS], count[SIDES][DENSE_IDS];
    float rating[DENSE_IDS][DENSE_IDS]; /* by user and item; NAN where there is none */
} dense_model;

/* It lasts until the next call. */
dense_model *dense_load(const char *path);

double dense_dot(const dense_model *model, side a_side, size_t a, side b_side, size_t b);
double dense_predict(const dense_model *model, size_t user, size_t item); /* unclipped */

size_t id_number(cofi_text id);

#endif
