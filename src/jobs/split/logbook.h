/*
 * A note of every row, in parts, from which the pairs can be gathered a slice at a time.
 *
 * A slice has all the rows of its pairs, and under leave-out all the pairs of its users. It is a
 * whole part, unless that outgrows the table.
 */
#ifndef JOBS_SPLIT_LOGBOOK_H
#define JOBS_SPLIT_LOGBOOK_H

#include "base/job.h"
#include "base/spool.h"
#include "jobs/split/pair_table.h"

typedef struct {
    uint64_t id[SIDES]; /* hashes */
    uint64_t time;      /* from ordered_time, or 0 in a random split */
    uint64_t number;    /* in the input, from 0 */
} noted_row;

/* Set the first three, and then open it. */
typedef struct {
    const job *job;
    uint64_t seed;
    size_t leave_out;

    spool *notes;
    uint64_t rows, earliest, latest;

    int lanes;
    struct slice *slices; /* one for each lane */
} logbook;

typedef struct slice {
    const logbook *logbook;
    int lane;
    uint64_t first, last; /* lots, or under leave-out users */
    pair_table pairs;     /* under leave-out, only those that are left out */
    spool_cursor cursor;
} slice;

/* The least that the notes need, and that each lane does for gathering. */
size_t logbook_memory(void);
size_t logbook_lane_memory(void);

bool logbook_open(logbook *logbook, folder *scratch, size_t memory, cofi_error *error);
void logbook_close(logbook *logbook); /* may be called again */

bool logbook_add(logbook *logbook, const uint64_t id[SIDES], uint64_t time, cofi_error *error);

/* After the last row. The tables may share `granted.spare`. */
bool logbook_start_gathering(logbook *logbook, allowance granted, cofi_error *error);

/* Runs on several threads at once. */
typedef bool slice_visitor(void *context, slice *slice, cofi_error *error);

/* Visits at least every slice that has a pair with a rank from `least` to `most`. */
bool logbook_visit(logbook *logbook, rank least, rank most, slice_visitor *visit, void *context,
                   cofi_error *error);

enum { GROUP_NOTES = 256 };

typedef struct {
    size_t count;
    noted_row rows[GROUP_NOTES];
    pair pairs[GROUP_NOTES]; /* as each row alone makes it */
} note_group;

/* Goes through the slice's rows again, for as long as its cursor has any left. */
void slice_rewind(slice *slice);
bool slice_read(slice *slice, note_group *group, cofi_error *error);

#endif
