#include "jobs/heatmap/axes.h"

#include "base/arithmetic.h"
#include "store/listing.h"

enum { SAMPLE_FLOATS = 512 * 1024, MOST_SAMPLED = 32 * MOST_CELLS, POWER_STEPS = 24 };
enum { LEAST_BANDED = 3 * BANDS };

typedef struct {
    size_t count, rank;
    float *rows; /* each is followed by its bias */
    row_key *keys;
    double mean[COFI_MAX_RANK];
} row_sample;

static size_t most_sampled(int rank)
{
    return clamp(SAMPLE_FLOATS / (size_t)rank, MOST_CELLS, MOST_SAMPLED);
}

size_t axes_memory(const cofi_model *model)
{
    size_t row_bytes = ((size_t)model->settings.rank + 1) * sizeof(float) + 2 * sizeof(row_key);
    return SIDES * most_sampled(model->settings.rank) * row_bytes;
}

static float *sampled_row(const row_sample *sample, size_t i)
{
    return sample->rows + i * (sample->rank + 1);
}

static bool take_sample(const factors *factors, side side, row_sample *sample, cofi_error *error)
{
    const store *store = factors->shape.store;
    uint64_t rows = store_members(store, side), first = 0;
    sample->rank = (size_t)factors->shape.rank;
    sample->count = smaller(rows, most_sampled(factors->shape.rank));
    if (!(sample->rows = allocate(sample->count * (sample->rank + 1), sizeof(float), error)) ||
        !(sample->keys = allocate(sample->count, sizeof(row_key), error)))
        return false;
    size_t taken = 0;
    for (block_id id = {side}; id.block < store->grid.blocks[side]; id.block++) {
        factor_block block;
        if (!factors_acquire(factors, id, TO_READ, &block, error))
            return false;
        for (size_t row;
             taken < sample->count && (row = taken * rows / sample->count - first) < block.count;
             taken++) {
            float *copy = memcpy(sampled_row(sample, taken), block.rows + row * block.stride,
                                 sample->rank * sizeof(float));
            copy[sample->rank] = block.terms[row].bias;
            sample->keys[taken].index = (uint32_t)(first + row);
            for (size_t k = 0; k < sample->rank; k++)
                sample->mean[k] += copy[k] / (double)sample->count;
        }
        factors_release(factors, id);
        first += block.count;
    }
    return true;
}

static double project(const float *row, const double *direction, size_t rank)
{
    double sum = 0;
    for (size_t k = 0; k < rank; k++)
        sum += row[k] * direction[k];
    return sum;
}

/* Sets `to` to the sample's covariance times `from`, at unit length. */
static void power_step(const row_sample *sample, const double *from, double *to)
{
    double centre = 0, length = 0;
    for (size_t k = 0; k < sample->rank; k++) {
        centre += sample->mean[k] * from[k];
        to[k] = 0;
    }
    for (size_t i = 0; i < sample->count; i++) {
        const float *row = sampled_row(sample, i);
        double weight = project(row, from, sample->rank) - centre;
        for (size_t k = 0; k < sample->rank; k++)
            to[k] += weight * row[k];
    }
    for (size_t k = 0; k < sample->rank; k++)
        length = hypot(length, to[k]);
    for (size_t k = 0; length > 0 && k < sample->rank; k++)
        to[k] /= length;
}

static int by_key(const void *left, const void *right)
{
    const row_key *a = left, *b = right;
    return a->band != b->band     ? b->band - a->band
           : a->score != b->score ? (a->score < b->score ? 1 : -1)
                                  : (a->index < b->index) - (a->index > b->index);
}

static float taste_of(const axis *axis, const float *row)
{
    return (float)project(row, axis->taste, (size_t)axis->rank);
}

static row_key key_of(const axis *axis, const float *row, float bias, uint32_t index)
{
    float taste = taste_of(axis, row);
    if (axis->rows < LEAST_BANDED)
        return (row_key){0, taste, index};
    row_key key = {0, bias + (float)project(row, axis->level, (size_t)axis->rank), index};
    for (size_t i = 0; i < BANDS - 1; i++)
        key.band += taste > axis->band_ends[i];
    return key;
}

static bool cut_axis(axis *axis, const row_sample *sample, cofi_error *error)
{
    row_key *tastes = allocate(sample->count, sizeof *tastes, error), *keys = sample->keys;
    if (!tastes)
        return false;
    for (size_t i = 0; i < sample->count; i++)
        tastes[i].score = taste_of(axis, sampled_row(sample, i));
    qsort(tastes, sample->count, sizeof *tastes, by_key);
    for (size_t i = 0; i < BANDS - 1; i++)
        axis->band_ends[i] = tastes[(i + 1) * sample->count / BANDS].score;
    free(tastes);

    for (size_t i = 0; i < sample->count; i++) {
        const float *row = sampled_row(sample, i);
        keys[i] = key_of(axis, row, row[sample->rank], keys[i].index);
    }
    qsort(keys, sample->count, sizeof *keys, by_key);
    for (size_t cell = 0; cell < axis->cells; cell++)
        axis->starts[cell] = keys[cell * sample->count / axis->cells];
    return true;
}

bool axes_find(const factors *factors, axis axes[SIDES], cofi_error *error)
{
    row_sample samples[SIDES] = {0};
    bool ok = take_sample(factors, USERS, &samples[USERS], error) &&
              take_sample(factors, ITEMS, &samples[ITEMS], error);
    for (int k = 0; k < factors->shape.rank; k++)
        axes[USERS].taste[k] = 1 / sqrt(k + 1.0);
    for (int step = 0; ok && step < POWER_STEPS; step++)
        for (side side = USERS; side <= ITEMS; side++)
            power_step(&samples[side], axes[side].taste, axes[other_side(side)].taste);

    for (side side = USERS; side <= ITEMS; side++) {
        axis *axis = &axes[side];
        axis->rank = factors->shape.rank;
        axis->rows = store_members(factors->shape.store, side);
        axis->cells = smaller(axis->rows, MOST_CELLS);
        memcpy(axis->level, samples[other_side(side)].mean, sizeof axis->level);
        ok = ok && cut_axis(axis, &samples[side], error);
        free(samples[side].rows);
        free(samples[side].keys);
    }
    return ok;
}

size_t axis_cell(const axis *axis, const float *row, float bias, uint64_t index)
{
    row_key key = key_of(axis, row, bias, (uint32_t)index);
    size_t cell = 0;
    for (size_t left = axis->cells; left > 1; left -= left / 2)
        cell += by_key(&axis->starts[cell + left / 2], &key) <= 0 ? left / 2 : 0;
    return cell;
}
