/* A weighted selection: each pass over the logbook narrows the search to one bin of a histogram. */
#include "jobs/split/cut.h"

enum { BINS = 1 << 14 };

typedef struct {
    rank least, most; /* of its pairs */
    uint64_t rows;
} bin;

typedef struct {
    bin bins[BINS];
    pair smallest; /* has no rows if there is none */
} findings;

/* Of the pairs in a band that the cut has not taken. */
typedef struct {
    cut *cut;
    logbook *logbook;
    band band;
    int shift;
    buffer found; /* findings for each lane, which end up in the first */
} survey;

size_t cut_lane_memory(void)
{
    return sizeof(findings);
}

static bool take(cut *cut, band band, cofi_error *error)
{
    return buffer_append(&cut->bands, &band, sizeof band, error);
}

bool cut_from(cut *cut, rank least, cofi_error *error)
{
    return take(cut, (band){least, ~(rank)0, UINT64_MAX}, error);
}

static void merge_bin(bin *into, bin from)
{
    if (!from.rows)
        return;
    into->least = into->rows && into->least < from.least ? into->least : from.least;
    into->most = into->most > from.most ? into->most : from.most;
    into->rows += from.rows;
}

static void keep_smaller(pair *smallest, const pair *rival)
{
    if (rival->rows && (!smallest->rows || rival->rows < smallest->rows ||
                        (rival->rows == smallest->rows && rank_of(rival) > rank_of(smallest))))
        *smallest = *rival;
}

static bool survey_slice(void *context, slice *slice, cofi_error *error)
{
    (void)error;
    const survey *survey = context;
    findings *found = (findings *)survey->found.data + slice->lane;
    for (size_t i = 0; i < slice->pairs.count; i++) {
        const pair *pair = &slice->pairs.pairs[i];
        if (!band_holds(&survey->band, pair) || cut_takes(survey->cut, pair))
            continue;
        rank rank = rank_of(pair);
        merge_bin(&found->bins[(rank - survey->band.least) >> survey->shift],
                  (bin){rank, rank, pair->rows});
        keep_smaller(&found->smallest, pair);
    }
    return true;
}

static const findings *survey_band(survey *survey, band band, cofi_error *error)
{
    int lanes = survey->logbook->lanes;
    findings *found = buffer_resize(&survey->found, (size_t)lanes * sizeof *found, error);
    if (!found)
        return NULL;
    memset(found, 0, survey->found.size);
    survey->band = band;
    for (survey->shift = 0; (band.most - band.least) >> survey->shift >= BINS;)
        survey->shift++;
    if (!logbook_visit(survey->logbook, band.least, band.most, survey_slice, survey, error))
        return NULL;
    for (int lane = 1; lane < lanes; lane++) {
        for (size_t i = 0; i < BINS; i++)
            merge_bin(&found->bins[i], found[lane].bins[i]);
        keep_smaller(&found->smallest, &found[lane].smallest);
    }
    return found;
}

/*
 * Takes the band's pairs from the highest down, and counts their rows off `*wanted`. `*stop` is
 * the first that does not fit, if more rows are wanted. It has no rows if they all fit.
 */
static bool take_highest(survey *survey, band from, uint64_t *wanted, bin *stop, cofi_error *error)
{
    band searched = from;
    do {
        const findings *found = survey_band(survey, searched, error);
        if (!found)
            return false;
        size_t left = BINS;
        for (; left && found->bins[left - 1].rows <= *wanted; left--)
            *wanted -= found->bins[left - 1].rows;
        *stop = left ? found->bins[left - 1] : (bin){0};
        searched = (band){stop->least, stop->most, from.most_rows};
    } while (*wanted && stop->least < stop->most);

    if (stop->rows && stop->most == from.most)
        return true;
    from.least = stop->rows ? stop->most + 1 : from.least;
    return take(survey->cut, from, error);
}

static bool round_up_if_nearer(survey *survey, band tied, uint64_t wanted, cofi_error *error)
{
    const findings *found = survey_band(survey, tied, error);
    if (!found)
        return false;
    rank smallest = rank_of(&found->smallest);
    return found->smallest.rows >= 2 * wanted ||
           take(survey->cut, (band){smallest, smallest, UINT64_MAX}, error);
}

static band between(uint64_t earliest, uint64_t latest, uint64_t most_rows)
{
    return (band){rank_at(earliest, 0), rank_at(latest, UINT64_MAX), most_rows};
}

bool cut_for_rows(cut *cut, logbook *logbook, uint64_t rows, cofi_error *error)
{
    survey survey = {cut, logbook};
    bin stop = {0};
    bool ok = take_highest(&survey, between(logbook->earliest, logbook->latest, UINT64_MAX), &rows,
                           &stop, error);
    uint64_t time = time_of(stop.most);
    /* Only pairs that share a rank, and so go together, could stop a round twice in one place. */
    for (uint64_t before = UINT64_MAX; ok && rows && stop.rows && rows < before;) {
        before = rows;
        ok = take_highest(&survey, between(time, time, rows), &rows, &stop, error);
    }
    ok = ok && (!rows || round_up_if_nearer(&survey, between(time, time, UINT64_MAX), rows, error));
    buffer_free(&survey.found);
    return ok;
}
