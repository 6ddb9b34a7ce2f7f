/* Hands a batch of lists to the caller, with the id and the title of each choice. */
#ifndef QUERY_DELIVERY_H
#define QUERY_DELIVERY_H

#include "query/shortlist.h"

/* The rest starts as zeros. */
typedef struct {
    cofi_list_sink *sink;
    void *context;

    id_reader of_ids, of_titles;
    buffer labels, text, wanted, before, choices;
} delivery;

/* Adds what a delivery needs to `*shared`, and what it needs for each subject to `*each`. */
bool delivery_memory(const shortlist *shortlist, size_t *shared, size_t *each, cofi_error *error);

/* `ids` are those of the lists' subjects. */
bool deliver_lists(delivery *delivery, shortlist *shortlist, const cofi_text *ids,
                   cofi_error *error);

/* For subjects of the same side as their choices, which may have been named by their titles. */
bool deliver_peers(delivery *delivery, shortlist *shortlist, const place *places,
                   cofi_error *error);

void delivery_free(delivery *delivery);

#endif
