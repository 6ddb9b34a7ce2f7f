#include "sweep/normal_equations.h"

enum { COORDINATE_ROUNDS = 50 };

size_t normal_equations_bytes(int rank)
{
    size_t stride = stride_for(rank);
    return ((stride + 4 + 3) * stride + ROW_FLOATS) * sizeof(float);
}

normal_equations normal_equations_in(void *state, int rank)
{
    size_t stride = stride_for(rank);
    float *squares = state, *vectors = squares + (stride + 4) * stride;
    return (normal_equations){
        {squares, (float(*)[4])(squares + stride * stride), (size_t)rank, stride},
        vectors,
        vectors + stride,
        vectors + 2 * stride,
        (void *)(vectors + 3 * stride)};
}

/* The Schur complement, which keeps the system at the size of a factor row. */
void normal_equations_drop_bias(const kernels *kernels, normal_equations equations,
                                double precision, double target)
{
    row_list columns = {(const float *[]){equations.columns}, 1, equations.squares.stride};
    kernels->add_squares(columns, &(float){(float)(-1 / precision)}, equations.squares);
    kernels->add_rows(columns, &(float){(float)(-target / precision)}, equations.targets);
    equations.sums->squared -= target * target / precision;
}

double normal_equations_solve(const kernels *kernels, normal_equations equations, float penalty)
{
    size_t stride = equations.squares.stride;
    float *solution = equations.targets;
    for (size_t k = 0; k < equations.squares.rank; k++)
        equations.squares.rows[k * (stride + 1)] += penalty;
    kernels->factorise(equations.squares);
    kernels->solve_lower(equations.squares, solution);
    double explained = kernels->dot(solution, solution, stride);
    kernels->solve_upper(equations.squares, solution);
    return equations.sums->squared - explained - penalty * kernels->dot(solution, solution, stride);
}

/* By coordinate descent. */
void normal_equations_solve_nonnegative(normal_equations equations, float penalty)
{
    size_t rank = equations.squares.rank, stride = equations.squares.stride;
    const float *squares = equations.squares.rows;
    float *solution = memset(equations.scratch, 0, stride * sizeof(float));
    for (int round = 0; round < COORDINATE_ROUNDS; round++)
        for (size_t k = 0; k < rank; k++) {
            float rest = equations.targets[k], diagonal = squares[k * (stride + 1)] + penalty;
            for (size_t j = 0; j < rank; j++)
                rest -= j == k ? 0 : solution[j] * squares[j < k ? j * stride + k : k * stride + j];
            solution[k] = rest > 0 && diagonal > 0 ? rest / diagonal : 0;
        }
    memcpy(equations.targets, solution, stride * sizeof(float));
}
