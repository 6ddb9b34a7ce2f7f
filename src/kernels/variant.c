/* Compiled once for each instruction set, with KERNELS set to the name of its table. */
#include "kernels/candidates.h"
#include "kernels/cholesky.h"
#include "kernels/passes.h"
#include "kernels/row_lists.h"

const kernels KERNELS = {
    .pass = run_pass,
    .dot = dot,
    .dots = dots,
    .add_rows = add_rows,
    .add_rows_to_four = add_rows_to_four,
    .add_squares = add_squares,
    .add_products = add_products,
    .factorise = factorise,
    .solve_lower = solve_lower,
    .solve_upper = solve_upper,
    .find_candidates = find_candidates,
};
