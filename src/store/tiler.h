/* Takes ratings in input order, sorts them onto the grid, and writes the CSR and the CSC. */
#ifndef STORE_TILER_H
#define STORE_TILER_H

#include "base/job.h"
#include "store/id_writer.h"

typedef struct tiler tiler;

/* What a tiler holds at least, and what each thread of tiler_finish needs for a usual tile. */
size_t tiler_memory(grid grid, uint64_t rows);
size_t tiler_thread_memory(const store *base);

typedef struct {
    grid grid;
    uint64_t rows; /* about how many, with those of `base` */
    bool stamped;  /* any of the entries */
    const cofi_input *input;
    const store *base; /* optional: tiles on the same grid, which the entries join */
} tiler_request;

tiler *tiler_create(folder *folder, tiler_request request, size_t spare, cofi_error *error);
void tiler_close(tiler *tiler);

/* Entries that hold places, grouped for the tiler. All zeros is a fresh one. */
typedef struct {
    buffer bytes, ends;
} grouped_entries;

void grouped_entries_free(grouped_entries *group);

/*
 * Any thread may group entries. Groups are then added one at a time, in input order. An entry with
 * NOWHERE for a place is erased.
 */
bool tiler_group(const tiler *tiler, const stamped_entry *entries, size_t count,
                 grouped_entries *group, cofi_error *error);
bool tiler_add(tiler *tiler, const grouped_entries *group, cofi_error *error);

/*
 * Fills in the tiles and the statistics of `record`, and adds to its duplicates. Takes those, and
 * the erased entries, off the counts in `ids`.
 */
bool tiler_finish(tiler *tiler, const job *job, int threads, id_writer *ids[SIDES],
                  store_record *record, cofi_error *error);

#endif
