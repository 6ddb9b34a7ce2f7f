#include "store/rating_sums.h"

#include <math.h>

rating_sums sums_of_nothing(void)
{
    return (rating_sums){.min = INFINITY, .max = -INFINITY};
}

void sums_add(rating_sums *sums, const float *ratings, size_t count)
{
    rating_sums more = sums_of_nothing();
    more.count = count;
    for (size_t i = 0; i < count; i++) {
        double rating = ratings[i];
        int halves = rating >= 0 && 2 * rating < HALF_STEPS ? (int)(2 * rating) : HALF_STEPS;
        more.sum += rating;
        more.squares += rating * rating;
        more.min = rating < more.min ? rating : more.min;
        more.max = rating > more.max ? rating : more.max;
        more.tally[halves == 2 * rating ? halves : HALF_STEPS]++;
    }
    sums_merge(sums, &more);
}

void sums_merge(rating_sums *sums, const rating_sums *more)
{
    sums->count += more->count;
    sums->sum += more->sum;
    sums->squares += more->squares;
    sums->min = fmin(sums->min, more->min);
    sums->max = fmax(sums->max, more->max);
    for (int i = 0; i <= HALF_STEPS; i++)
        sums->tally[i] += more->tally[i];
}

static double deviation_over(const rating_sums *sums, uint64_t count)
{
    return sqrt(fmax(sums->squares / (double)count - pow(sums->sum / (double)count, 2), 0));
}

void sums_describe(const rating_sums *sums, cofi_store_info *info)
{
    info->ratings = sums->count;
    info->min = sums->min;
    info->max = sums->max;
    /* Rounding must not give equal ratings a spread, or a mean that is none of them. */
    info->mean = fmin(fmax(sums->sum / (double)sums->count, sums->min), sums->max);
    info->deviation = fmin(deviation_over(sums, sums->count), sums->max - sums->min);
}

bool sums_have_suspect_zeros(const rating_sums *sums)
{
    uint64_t zeros = sums->tally[0], others = sums->count - zeros;
    bool commonest = zeros > 0 && others > 0 && sums->max > 1;
    for (int i = 1; i < HALF_STEPS; i++)
        commonest &= zeros > sums->tally[i];
    return commonest && sums->sum / (double)others > 2.5 * deviation_over(sums, others);
}

bool sums_have_suspect_minus_ones(const rating_sums *sums)
{
    return sums->min == -1 && sums->max > 1 && sums->tally[0] == 0;
}
