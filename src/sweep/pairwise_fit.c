#include "sweep/pairwise_fit.h"

#include "base/random.h"
#include "model/settings.h"

enum { ROUNDS = 60, RIVALS_EACH = 8 };

typedef struct {
    float scores[RIVALS], pulls[RIVALS];
    int round;
    uint64_t met; /* ratings so far, over all the rounds */
    _Alignas(ROW_FLOATS * sizeof(float)) float gradient[];
} ascent;

size_t pairwise_state_bytes(int rank)
{
    return sizeof(ascent) + stride_for(rank) * sizeof(float);
}

/* Any block is a fair sample of the items, in order of their popularity. */
bool pairwise_fit_open(pairwise_fit *fit, const factors *factors, const cofi_settings *settings,
                       cofi_error *error)
{
    size_t stride = shape_stride(factors->shape);
    factor_block items;
    *fit = (pairwise_fit){kernels_for(settings->kernel), settings,
                          liking_for(&factors->shape.store->record.info)};
    if (!(fit->factors = allocate_aligned(RIVALS * stride * sizeof(float), error)))
        return false;
    uint32_t blocks =
        factors->shape.store->grid.blocks[ITEMS] < 8 ? factors->shape.store->grid.blocks[ITEMS] : 8;
    double squares = 0;
    for (block_id id = {ITEMS}; id.block < blocks; id.block++) {
        if (!factors_acquire(factors, id, TO_READ, &items, error))
            return false;
        for (size_t i = id.block; i < RIVALS; i += blocks) {
            size_t row = i * items.count / RIVALS;
            fit->rows[i] = memcpy(fit->factors + i * stride, items.rows + row * stride,
                                  stride * sizeof(float));
            fit->biases[i] = items.terms[row].bias;
            squares += fit->kernels->dot(fit->rows[i], fit->rows[i], stride);
        }
        factors_release(factors, id);
    }
    fit->rate = squares > 0 ? (float)(2 * RIVALS / squares) : 0;
    return true;
}

void pairwise_fit_close(pairwise_fit *fit)
{
    free(fit->factors);
}

static row_list rivals_of(const pairwise_fit *fit)
{
    return (row_list){fit->rows, RIVALS, stride_for(fit->settings->rank)};
}

static void begin_round(const pairwise_fit *fit, open_row row)
{
    ascent *ascent = row.state;
    fit->kernels->dots(rivals_of(fit), row_factors(row, PARAMETERS), ascent->scores);
    memset(ascent->pulls, 0, sizeof ascent->pulls);
    memset(ascent->gradient, 0, row.planes->stride * sizeof(float));
}

static void begin(const void *fit, open_row row)
{
    memset(row.state, 0, sizeof(ascent));
    begin_round(fit, row);
}

static void accumulate(const void *context, open_row row, const segment *segment)
{
    const pairwise_fit *fit = context;
    ascent *ascent = row.state;
    float scores[SEGMENT_RATINGS], likings[SEGMENT_RATINGS], pulls[SEGMENT_RATINGS] = {0};
    likings_of(fit->liking, segment->ratings, segment->list.count, likings);
    fit->kernels->dots(segment->list, row_factors(row, PARAMETERS), scores);
    for (size_t i = 0; i < segment->list.count; i++) {
        uint64_t bits = random_at(0, ascent->met++);
        for (int n = 0; n < RIVALS_EACH; n++, bits /= RIVALS) {
            size_t rival = bits % RIVALS;
            float lead =
                scores[i] + segment->terms[i]->bias - ascent->scores[rival] - fit->biases[rival];
            float pull = likings[i] * chance_of(-lead) / RIVALS_EACH;
            pulls[i] += pull;
            ascent->pulls[rival] -= pull;
        }
    }
    fit->kernels->add_rows(segment->list, pulls, ascent->gradient);
}

static bool finish(const void *context, open_row row, double *unused)
{
    (void)unused;
    const pairwise_fit *fit = context;
    ascent *ascent = row.state;
    float ratings = fmaxf(row_terms_of(row, PARAMETERS)->ratings, 1),
          *factors = row_factors(row, PARAMETERS);
    float step = fit->rate * (float)(ROUNDS - ascent->round) / ROUNDS / ratings;
    float keep = 1 / (1 + step * (float)settings_penalty(fit->settings, ratings));
    fit->kernels->add_rows(rivals_of(fit), ascent->pulls, ascent->gradient);
    for (size_t k = 0; k < row.planes->stride; k++)
        factors[k] = keep * (factors[k] + step * ascent->gradient[k]);
    begin_round(fit, row);
    return ++ascent->round < ROUNDS;
}

row_task pairwise_task(const pairwise_fit *fit)
{
    return (row_task){begin,
                      accumulate,
                      finish,
                      fit,
                      pairwise_state_bytes(fit->settings->rank),
                      {.changes = PLANE(PARAMETERS)}};
}
