/* Square matrices of the size of a factor row, and the sums of products that give them. */
#ifndef SWEEP_GRAM_H
#define SWEEP_GRAM_H

#include "model/factors.h"

/* What matrices are made and used with. */
typedef struct {
    const factors *factors;
    const kernels *kernels;
    int threads;
} algebra;

/* One aligned allocation, to be released with free. */
typedef struct {
    symmetric cells; /* both triangles count, until it is factorised */
    row_list rows;
} square;

/* What one takes. Each thread of a sum needs GRAM_SQUARES as much. */
size_t square_bytes(int rank);
enum { GRAM_SQUARES = 5 };

square *square_create(int rank, cofi_error *error);

static inline float *square_row(const square *square, size_t row)
{
    return square->cells.rows + row * square->cells.stride;
}

/* Sets `sum` to that of scale * a b' over all the rows of one side, in two planes. */
bool gram_of(algebra algebra, side side, plane a, plane b, double scale, square *sum,
             cofi_error *error);

/* Adds to `sums` that of each column of one side, up to the stride, and after those come these. */
enum { SUM_OF_BIASES, SUM_OF_SQUARED_BIASES, BIAS_SUMS };
bool column_sums_of(algebra algebra, side side, double *sums, cofi_error *error);

/* Divides each row of `rows` by `divisor` plus a ridge, which factorises that. */
void square_divide(const kernels *kernels, square *rows, square *divisor, float ridge);

double square_trace(const square *square);

#endif
