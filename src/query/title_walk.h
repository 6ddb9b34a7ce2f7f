/* Goes through a store's items with the keys of their titles. One that has none goes by its id. */
#ifndef QUERY_TITLE_WALK_H
#define QUERY_TITLE_WALK_H

#include "query/title_key.h"
#include "store/store.h"

typedef struct {
    place place;
    cofi_text id, title;
    title_keys keys;
} titled_item;

typedef struct {
    void (*visit)(void *context, const titled_item *item);
    void *context;
} title_visitor;

bool each_title(const store *store, title_visitor visitor, cofi_error *error);

#endif
