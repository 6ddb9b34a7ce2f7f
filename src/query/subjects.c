#include "query/subjects.h"

#include "base/arithmetic.h"
#include "input/id_list.h"
#include "query/lookup.h"
#include "store/listing.h"

typedef struct {
    subject_request request;
    buffer places, ids;

    /* Of a list. */
    dictionary names;
    buffer numbers, found; /* of each subject among the names, and the place of each name */
} visiting;

bool subjects_memory(const store *store, side side, const cofi_ids *list, size_t *bytes,
                     cofi_error *error)
{
    if (!list)
        return listing_memory(store, side, bytes, error);
    *bytes += id_list_memory(list) + ID_READER_BYTES;
    return side == USERS || lookup_memory(store, bytes, error);
}

size_t subjects_bound(const store *store, side side, const cofi_ids *list)
{
    return !list ? store->most_rows[side] : list->path ? SIZE_MAX : list->count;
}

static bool visit_block(void *context, const member_block *block, cofi_error *error)
{
    visiting *visiting = context;
    subject_request request = visiting->request;
    place *places = buffer_resize(&visiting->places, request.most * sizeof *places, error);
    bool ok = places;
    for (size_t first = 0; ok && first < block->count; first += request.most) {
        size_t count = smaller(request.most, block->count - first);
        for (size_t i = 0; i < count; i++)
            places[i] = place_at(block->number, (uint32_t)(first + i));
        ok = request.visit(request.context, (subjects){count, places, block->ids + first}, error);
    }
    return ok;
}

static bool visit_names(visiting *visiting, cofi_error *error)
{
    subject_request request = visiting->request;
    const uint32_t *numbers = visiting->numbers.data;
    size_t count = visiting->numbers.size / sizeof *numbers;
    place *found = buffer_resize(&visiting->found, visiting->names.size * sizeof *found, error);
    place *places = buffer_resize(&visiting->places, count * sizeof *places, error);
    cofi_text *ids = buffer_resize(&visiting->ids, count * sizeof *ids, error);
    if (!found || !places || !ids ||
        !lookup_places(request.store, request.side, &visiting->names, found, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        places[i] = found[numbers[i]];
        ids[i] = dictionary_id(&visiting->names, numbers[i]);
    }
    bool ok = count == 0 || request.visit(request.context, (subjects){count, places, ids}, error);
    dictionary_clear(&visiting->names);
    visiting->numbers.size = 0;
    return ok;
}

static bool take_name(void *context, cofi_text name, cofi_error *error)
{
    visiting *visiting = context;
    size_t most = visiting->request.most;
    const id_slot *slot = dictionary_intern(&visiting->names, name, error);
    return slot && buffer_append(&visiting->numbers, &slot->number, sizeof slot->number, error) &&
           ((visiting->numbers.size < most * sizeof slot->number &&
             visiting->names.text.size < most * SUBJECT_BYTES / 4) ||
            visit_names(visiting, error));
}

bool subjects_visit(subject_request request, const job *job, cofi_error *error)
{
    visiting visiting = {request};
    bool ok = request.list
                  ? id_list_read(request.list, request.side, job, take_name, &visiting, error) &&
                        visit_names(&visiting, error)
                  : list_blocks(request.store, request.side, job, visit_block, &visiting, error);
    dictionary_free(&visiting.names);
    buffer *buffers[] = {&visiting.places, &visiting.ids, &visiting.numbers, &visiting.found};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
    return ok;
}
