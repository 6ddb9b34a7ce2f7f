/* Reads a list of ids: those in memory, and then those in its file. */
#ifndef INPUT_ID_LIST_H
#define INPUT_ID_LIST_H

#include "base/job.h"
#include "input/entry.h"

#include <cofi/store.h>

/* The id is followed by ID_SLACK readable bytes. */
typedef bool id_sink(void *context, cofi_text id, cofi_error *error);

/* What reading holds. */
size_t id_list_memory(const cofi_ids *list);

/* A file has an id on each line, or is a table with a column of them. It may be empty. */
bool id_list_read(const cofi_ids *list, side side, const job *job, id_sink *sink, void *context,
                  cofi_error *error);

static inline bool id_list_is_given(const cofi_ids *list)
{
    return list->ids || list->path;
}

#endif
