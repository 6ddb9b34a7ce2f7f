/* The users or items that a call is about, in batches: all of a side, or those of a list. */
#ifndef QUERY_SUBJECTS_H
#define QUERY_SUBJECTS_H

#include "base/job.h"
#include "store/store.h"

typedef struct {
    size_t count;
    const place *places;  /* NOWHERE for one that the store lacks */
    const cofi_text *ids; /* or names, as they were given */
} subjects;

typedef bool subject_visitor(void *context, subjects batch, cofi_error *error);

typedef struct {
    const store *store;
    side side;
    const cofi_ids *list; /* or NULL */
    size_t most;          /* in a batch */
    subject_visitor *visit;
    void *context;
} subject_request;

/* Adds to `*bytes` what visiting needs, beside SUBJECT_BYTES for each of a batch. */
bool subjects_memory(const store *store, side side, const cofi_ids *list, size_t *bytes,
                     cofi_error *error);
enum { SUBJECT_BYTES = 512 };

/* No batch needs room for more than this many. */
size_t subjects_bound(const store *store, side side, const cofi_ids *list);

bool subjects_visit(subject_request request, const job *job, cofi_error *error);

#endif
