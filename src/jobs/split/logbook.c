#include "jobs/split/logbook.h"

#include "base/arithmetic.h"
#include "base/pipeline.h"
#include "base/random.h"

enum { PART_BITS = 10, PARTS = 1 << PART_BITS, PART_SHIFT = 64 - PART_BITS };

/* Once the notes outgrow the page cache, each chunk is a read from the disk. */
enum { LEAST_CHUNK_BYTES = 8 * 1024 };

size_t logbook_memory(void)
{
    return spool_least_memory(PARTS) + (size_t)PARTS * LEAST_CHUNK_BYTES;
}

size_t logbook_lane_memory(void)
{
    return sizeof(slice) + SPOOL_MOST_CHUNK + (size_t)LEAST_PAIRS * BYTES_PER_PAIR;
}

bool logbook_open(logbook *logbook, folder *scratch, size_t memory, cofi_error *error)
{
    logbook->earliest = UINT64_MAX;
    logbook->notes = spool_create(scratch, PARTS, memory, error);
    return logbook->notes;
}

void logbook_close(logbook *logbook)
{
    for (int lane = 0; lane < logbook->lanes; lane++) {
        pair_table_free(&logbook->slices[lane].pairs);
        spool_cursor_free(&logbook->slices[lane].cursor);
    }
    free(logbook->slices);
    logbook->slices = NULL;
    logbook->lanes = 0;
    spool_close(logbook->notes);
    logbook->notes = NULL;
}

/* No two items of a user draw the same lot. */
static pair pair_of(const logbook *logbook, const noted_row *row)
{
    uint64_t lot = random_at(random_at(logbook->seed, row->id[USERS]), row->id[ITEMS]);
    return (pair){row->id[USERS], lot, row->time, 1};
}

/* What parts and slices are ranges of. */
static uint64_t address_of(const logbook *logbook, pair pair)
{
    return logbook->leave_out ? pair.user : pair.lot;
}

bool logbook_add(logbook *logbook, const uint64_t id[SIDES], uint64_t time, cofi_error *error)
{
    noted_row row = {{id[USERS], id[ITEMS]}, time, logbook->rows++};
    logbook->earliest = smaller(logbook->earliest, time);
    logbook->latest = larger(logbook->latest, time);
    return spool_append(logbook->notes, address_of(logbook, pair_of(logbook, &row)) >> PART_SHIFT,
                        &row, sizeof row, error);
}

static uint64_t rows_in(const logbook *logbook, size_t part)
{
    return spool_size(logbook->notes, part) / sizeof(noted_row);
}

bool logbook_start_gathering(logbook *logbook, allowance granted, cofi_error *error)
{
    size_t lanes = (size_t)granted.threads, largest = 0;
    for (size_t part = 0; part < PARTS; part++)
        largest = larger(largest, rows_in(logbook, part));
    size_t capacity = smaller(largest, LEAST_PAIRS + granted.spare / lanes / BYTES_PER_PAIR);

    bool ok = (logbook->slices = allocate(lanes, sizeof(slice), error));
    for (; ok && logbook->lanes < granted.threads; logbook->lanes++) {
        slice *slice = &logbook->slices[logbook->lanes];
        slice->logbook = logbook;
        slice->lane = logbook->lanes;
        ok = pair_table_create(&slice->pairs, capacity, error);
    }
    return ok;
}

void slice_rewind(slice *slice)
{
    spool_rewind(&slice->cursor, slice->logbook->notes, slice->first >> PART_SHIFT);
}

bool slice_read(slice *slice, note_group *group, cofi_error *error)
{
    size_t count = smaller(slice->cursor.left / sizeof(noted_row), GROUP_NOTES), kept = 0;
    if (!spool_read(&slice->cursor, group->rows, count * sizeof(noted_row), error))
        return false;
    for (size_t i = 0; i < count; i++) {
        pair pair = pair_of(slice->logbook, &group->rows[i]);
        group->rows[kept] = group->rows[i];
        group->pairs[kept] = pair;
        kept += address_of(slice->logbook, pair) - slice->first <= slice->last - slice->first;
    }
    group->count = kept;
    return true;
}

/*
 * Under leave-out, a pair that is not among its user's highest cannot get there without a later
 * row, which would bring it back. One more is kept to show that the user has one for training.
 */
static bool make_room(slice *slice)
{
    size_t leave_out = slice->logbook->leave_out;
    if (leave_out)
        pair_table_keep_highest(&slice->pairs, leave_out + 1, 0);
    return slice->pairs.count <= slice->pairs.capacity / 2;
}

static bool gather(slice *slice, bool *fits, cofi_error *error)
{
    const logbook *logbook = slice->logbook;
    note_group group;
    pair_table_clear(&slice->pairs, rows_in(logbook, slice->first >> PART_SHIFT));
    slice_rewind(slice);
    for (*fits = true; *fits && slice->cursor.left;) {
        if (!slice_read(slice, &group, error))
            return false;
        for (size_t i = 0; *fits && i < group.count; i++)
            *fits = pair_table_add(&slice->pairs, group.pairs[i]) ||
                    (make_room(slice) && pair_table_add(&slice->pairs, group.pairs[i]));
    }
    if (*fits && logbook->leave_out)
        pair_table_keep_highest(&slice->pairs, logbook->leave_out, 1);
    return true;
}

typedef struct {
    logbook *logbook;
    size_t first_part, parts;
    slice_visitor *visit;
    void *context;
} tour;

static bool visit_part(void *context, turn *turn, cofi_error *error)
{
    const tour *tour = context;
    slice *slice = &tour->logbook->slices[turn->lane];
    uint64_t part = tour->first_part + turn->number, whole = (uint64_t)1 << PART_SHIFT;
    for (uint64_t done = 0, width = whole; done < whole;) {
        bool fits;
        slice->first = part * whole + done;
        slice->last = slice->first + width - 1;
        if (!gather(slice, &fits, error) || (fits && !tour->visit(tour->context, slice, error)))
            return false;
        if (fits)
            done += width;
        else
            width /= 2;
    }
    return true;
}

static bool report_part(void *context, turn *turn, cofi_error *error)
{
    const tour *tour = context;
    return job_progress(tour->logbook->job,
                        (cofi_progress){"choosing", "parts", turn->number + 1, tour->parts}, error);
}

bool logbook_visit(logbook *logbook, rank least, rank most, slice_visitor *visit, void *context,
                   cofi_error *error)
{
    tour tour = {logbook, 0, PARTS, visit, context};
    /* At one time, a range of ranks is a range of lots. */
    if (!logbook->leave_out && time_of(least) == time_of(most)) {
        tour.first_part = (uint64_t)least >> PART_SHIFT;
        tour.parts = ((uint64_t)most >> PART_SHIFT) - tour.first_part + 1;
    }
    return pipeline_run((pipeline){NULL, visit_part, report_part, &tour}, tour.parts,
                        logbook->lanes, error);
}
