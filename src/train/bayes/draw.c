/* Draws each row of one side from its normal posterior, given the other side's sample. */
#include "base/random.h"
#include "sweep/least_squares.h"
#include "train/bayes/chain.h"

#include <math.h>

/* A draw lands on the far side of the mean from the last, which mixes faster (Adler 1981). */
static const float relaxation = -0.5F;

typedef struct {
    least_squares fit; /* first, so that the context of its task is this too */
    row_task sums;
    const chain *chain;
    bool measures;
    float spread; /* of the fresh part of a draw, over the scale */
    float penalty[COFI_MAX_RANK + 1];
} drawing;

static void accumulate(const void *context, open_row row, const segment *segment)
{
    const drawing *drawing = context;
    drawing->sums.accumulate(&drawing->fit, row, segment);
    if (!drawing->measures)
        return;
    double *squares = &normal_equations_in(row.state, drawing->fit.settings->rank).sums->measured,
           sum = *squares;
    float dots[SEGMENT_RATINGS], base = drawing->fit.mean + row_terms_of(row, SAMPLE)->bias;
    drawing->fit.kernels->dots(segment->list, row_factors(row, SAMPLE), dots);
    for (size_t i = 0; i < segment->list.count; i++) {
        double residual = segment->ratings[i] - base - segment->terms[i]->bias - dots[i];
        sum += residual * residual;
    }
    *squares = sum;
}

static float *cell(open_row row, plane plane, size_t column, size_t rank)
{
    return cell_of(row.planes[plane], row.row, column, rank);
}

static void settle_cell(const drawing *drawing, open_row row, size_t column, float mean, float kick)
{
    size_t rank = (size_t)drawing->fit.settings->rank;
    float *sample = cell(row, SAMPLE, column, rank);
    mean = *cell(row, SCRATCH, column, rank) = mean * drawing->fit.scale;
    *sample = mean + relaxation * (*sample - mean) + drawing->spread * kick * drawing->fit.scale;
}

static bool finish(const void *context, open_row row, double *squared_error)
{
    const drawing *drawing = context;
    const kernels *kernels = drawing->fit.kernels;
    normal_equations equations = normal_equations_in(row.state, drawing->fit.settings->rank);
    size_t rank = equations.squares.rank, stride = equations.squares.stride;
    uint64_t key = random_at(drawing->chain->key, row.place);
    float *mean = equations.targets, *kick = equations.scratch, unit = 1 / drawing->fit.scale;
    for (size_t k = 0; k <= rank; k++)
        *cell(row, PRIOR, k, rank) += drawing->chain->step[k] * *cell(row, SCRATCH, k, rank);
    for (size_t k = 0; k < rank; k++) {
        equations.squares.rows[k * (stride + 1)] += drawing->penalty[k];
        mean[k] += drawing->penalty[k] * (row_factors(row, PRIOR)[k] * unit);
        kick[k] = random_normal(random_at(key, k));
    }
    double precision = equations.sums->weight + drawing->penalty[rank];
    double target =
        equations.sums->total + drawing->penalty[rank] * (row_terms_of(row, PRIOR)->bias * unit);
    normal_equations_drop_bias(kernels, equations, precision, target);
    normal_equations_solve(kernels, equations, 0);
    kernels->solve_upper(equations.squares, kick);

    double bias_kick = random_normal(random_at(key, rank)) * sqrt(precision);
    for (size_t k = 0; k < rank; k++)
        settle_cell(drawing, row, k, mean[k], kick[k]);
    settle_cell(drawing, row, rank,
                (float)((target - kernels->dot(mean, equations.columns, stride)) / precision),
                (float)((bias_kick - kernels->dot(kick, equations.columns, stride)) / precision));
    *squared_error = equations.sums->measured;
    return false;
}

bool chain_draw(const chain *chain, side side, double noise, double *squared_error,
                cofi_error *error)
{
    drawing drawing = {least_squares_for(chain->settings, chain->ratings), .chain = chain,
                       .measures = side == ITEMS,
                       .spread =
                           (float)(sqrt((1 - relaxation * relaxation) * noise) / chain->scale)};
    for (int k = 0; k <= chain->settings->rank; k++)
        drawing.penalty[k] = (float)(noise / chain->variance[k]);
    drawing.sums = least_squares_task(&drawing.fit);
    row_task task = {drawing.sums.begin,
                     accumulate,
                     finish,
                     &drawing,
                     drawing.sums.state_bytes,
                     {PLANE(PARAMETERS), PLANE(SAMPLE) | PLANE(PRIOR) | PLANE(SCRATCH)},
                     SAMPLE};
    return sweep_side(chain->sweep, &task, side, squared_error, error);
}
