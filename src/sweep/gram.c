#include "sweep/gram.h"

#include "base/arithmetic.h"
#include "sweep/blocks.h"

/* Sums move from floats to doubles after this many rows, before they lose digits. */
enum { LIST_ROWS = 64, FLOAT_SUM_ROWS = 1024 };

static const size_t head_bytes = ROW_FLOATS * sizeof(float);
_Static_assert(sizeof(square) <= ROW_FLOATS * sizeof(float), "the cells follow, aligned");

size_t square_bytes(int rank)
{
    size_t stride = stride_for(rank);
    return head_bytes + stride * ((stride + 4) * sizeof(float) + sizeof(float *));
}

square *square_create(int rank, cofi_error *error)
{
    size_t stride = stride_for(rank);
    square *made = allocate_aligned(square_bytes(rank), error);
    if (!made)
        return NULL;
    float *cells = (float *)((char *)made + head_bytes);
    const float **rows = (const float **)(cells + (stride + 4) * stride);
    for (size_t row = 0; row < stride; row++)
        rows[row] = cells + row * stride;
    *made = (square){{cells, (float(*)[4])(cells + stride * stride), (size_t)rank, stride},
                     {rows, (size_t)rank, stride}};
    return made;
}

typedef struct {
    algebra algebra;
    plane a, b;
} product;

static bool sum_block(const void *context, block_id id, const factor_block blocks[MOST_PLANES],
                      double *sums, cofi_error *error)
{
    (void)id;
    const product *product = context;
    factor_block a = blocks[product->a], b = blocks[product->b];
    square *part = square_create(product->algebra.factors->shape.rank, error);
    for (size_t first = 0; part && first < a.count; first += LIST_ROWS) {
        const float *down[LIST_ROWS], *across[LIST_ROWS];
        float ones[LIST_ROWS];
        row_list list = {across, smaller(LIST_ROWS, a.count - first), a.stride};
        for (size_t i = 0; i < list.count; i++) {
            down[i] = a.rows + (first + i) * a.stride;
            ones[i] = 1;
            across[i] = b.rows + (first + i) * a.stride;
        }
        if (product->a == product->b)
            product->algebra.kernels->add_squares(list, ones, part->cells);
        else
            product->algebra.kernels->add_products(down, list, part->cells);
        if ((first + LIST_ROWS) % FLOAT_SUM_ROWS == 0 || first + LIST_ROWS >= a.count)
            for (size_t i = 0; i < (size_t)a.stride * a.stride; i++) {
                sums[i] += part->cells.rows[i];
                part->cells.rows[i] = 0;
            }
    }
    bool ok = part;
    free(part);
    return ok;
}

bool gram_of(algebra algebra, side side, plane a, plane b, double scale, square *sum,
             cofi_error *error)
{
    size_t stride = sum->cells.stride, cells = stride * stride;
    block_pass pass = {sum_block, &(product){algebra, a, b}, {PLANE(a) | PLANE(b)}, cells};
    double *total = allocate(cells, sizeof *total, error);
    bool ok =
        total && blocks_visit(algebra.factors, side, side, pass, algebra.threads, total, error);
    for (size_t row = 0; ok && row < stride; row++)
        for (size_t k = 0; k < stride; k++)
            square_row(sum, row)[k] =
                (float)(scale * total[a == b && k < row ? k * stride + row : row * stride + k]);
    free(total);
    return ok;
}

static bool sum_rows(const void *context, block_id id, const factor_block blocks[MOST_PLANES],
                     double *sums, cofi_error *error)
{
    (void)context, (void)id, (void)error;
    for (size_t row = 0; row < blocks->count; row++) {
        for (size_t k = 0; k < blocks->stride; k++)
            sums[k] += blocks->rows[row * blocks->stride + k];
        double bias = blocks->terms[row].bias;
        sums[blocks->stride + SUM_OF_BIASES] += bias;
        sums[blocks->stride + SUM_OF_SQUARED_BIASES] += bias * bias;
    }
    return true;
}

bool column_sums_of(algebra algebra, side side, double *sums, cofi_error *error)
{
    block_pass pass = {
        sum_rows, NULL, {PLANE(PARAMETERS)}, shape_stride(algebra.factors->shape) + BIAS_SUMS};
    return blocks_visit(algebra.factors, side, side, pass, algebra.threads, sums, error);
}

void square_divide(const kernels *kernels, square *rows, square *divisor, float ridge)
{
    for (size_t k = 0; k < divisor->cells.rank; k++)
        square_row(divisor, k)[k] += ridge;
    kernels->factorise(divisor->cells);
    for (size_t k = 0; k < rows->cells.rank; k++) {
        kernels->solve_lower(divisor->cells, square_row(rows, k));
        kernels->solve_upper(divisor->cells, square_row(rows, k));
    }
}

double square_trace(const square *square)
{
    double trace = 0;
    for (size_t k = 0; k < square->cells.rank; k++)
        trace += square_row(square, k)[k];
    return trace;
}
