/* Which pairs are tested, where that is one rule for all users. */
#ifndef JOBS_SPLIT_CUT_H
#define JOBS_SPLIT_CUT_H

#include "jobs/split/logbook.h"

/* The pairs with a rank from `least` to `most` that have at most `most_rows` rows. */
typedef struct {
    rank least, most;
    uint64_t most_rows;
} band;

/* A pair is tested if any of the bands holds it. All zeros tests nothing. */
typedef struct {
    buffer bands;
} cut;

static inline bool band_holds(const band *band, const pair *pair)
{
    return rank_of(pair) - band->least <= band->most - band->least && pair->rows <= band->most_rows;
}

static inline bool cut_takes(const cut *cut, const pair *pair)
{
    const band *bands = cut->bands.data;
    bool taken = false;
    for (size_t i = 0; i < cut->bands.size / sizeof *bands; i++)
        taken |= band_holds(&bands[i], pair);
    return taken;
}

bool cut_from(cut *cut, rank least, cofi_error *error);

/* What each of the logbook's lanes needs for the next. */
size_t cut_lane_memory(void);

/*
 * Takes pairs from the highest down until one has too many rows. Among the rest at that one's time,
 * it takes each that still fits, and last the smallest if that comes nearer to `rows`.
 */
bool cut_for_rows(cut *cut, logbook *logbook, uint64_t rows, cofi_error *error);

#endif
