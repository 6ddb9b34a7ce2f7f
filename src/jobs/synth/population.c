/* The constants follow the published shape of MovieLens 25M. */
#include "jobs/synth/population.h"

#include "base/random.h"

#include <math.h>
#include <string.h>

/* Popularity is a Lomax distribution: a fiftieth of the items draw about 60% of the ratings. */
static const double popularity_scale = 1.0 / 45, popularity_tail = 1.6;

static const float mean_stars = 3.3F, popular_bonus = 0.5F;
static const float user_spread = 0.42F, item_spread = 0.38F, taste_spread = 0.5F, noise = 0.72F;

enum { ACTIVITY, BIAS, FIRST_TASTE };

void population_make(population *people, int64_t seed, uint64_t items)
{
    people->user_key = random_at((uint64_t)seed, 0);
    people->item_key = random_at((uint64_t)seed, 1);
    /* A small catalogue has no long tail. */
    double scale = popularity_scale + 100.0 / (double)items;
    double total = 1 - pow(1 + 1 / scale, -popularity_tail);
    for (int knot = 0; knot <= POPULARITY_KNOTS; knot++)
        people->rank_at[knot] =
            (float)(scale * (pow(1 - total * knot / POPULARITY_KNOTS, -1 / popularity_tail) - 1));
}

/* Log-normal above a floor: with a mean of 154 ratings, the least is 20 and the median about 75. */
double population_activity(const population *people, uint64_t user)
{
    uint64_t key = random_at(people->user_key, user);
    return 0.35 + exp(1.35 * random_normal(random_at(key, ACTIVITY)));
}

double population_rank(const population *people, double share)
{
    double at = share * POPULARITY_KNOTS;
    int knot = at < POPULARITY_KNOTS ? (int)at : POPULARITY_KNOTS - 1;
    return people->rank_at[knot] +
           (at - knot) * (people->rank_at[knot + 1] - people->rank_at[knot]);
}

/* An item's traits are random bytes, and a user's tastes are whole numbers on this scale. */
static const float trait_spread = 73.9F, taste_unit = 2048;

rater population_rater(const population *people, uint64_t user)
{
    uint64_t key = random_at(people->user_key, user);
    rater made = {random_mix(key), user_spread * random_normal(random_at(key, BIAS))};
    /* Taste k has a variance in proportion to 1/(k+1); those of all sixteen add up to 3.38. */
    for (int k = 0; k < TASTES; k++)
        made.taste[k] = (int16_t)(taste_unit / sqrtf(3.38F * (float)(k + 1)) *
                                  random_normal(random_at(key, FIRST_TASTE + (uint64_t)k)));
    return made;
}

int population_half_stars(const population *people, const rater *user, uint64_t item,
                          float popularity)
{
    uint64_t key = random_at(people->item_key, item),
             bits[] = {random_at(key, 0), random_at(key, 1)};
    int8_t traits[TASTES];
    memcpy(traits, bits, sizeof traits);
    int32_t match = 0;
    for (int k = 0; k < TASTES; k++)
        match += user->taste[k] * traits[k];

    float stars = mean_stars + user->bias + popular_bonus * popularity +
                  item_spread * random_normal(key) +
                  (float)match * (taste_spread / (taste_unit * trait_spread)) +
                  noise * random_normal(random_at(user->key, item));
    int halves = (int)(2 * stars + 0.5F);
    return halves < 1 ? 1 : halves > 10 ? 10 : halves;
}
