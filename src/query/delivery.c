#include "query/delivery.h"

#include "base/arithmetic.h"
#include "store/listing.h"

typedef struct {
    size_t start; /* of its id in the text, which its title follows */
    uint32_t id_size, title_size;
} label;

static bool has_titles(const shortlist *shortlist)
{
    return shortlist->side == ITEMS && shortlist->store->titles;
}

bool delivery_memory(const shortlist *shortlist, size_t *shared, size_t *each, cofi_error *error)
{
    const store *store = shortlist->store;
    size_t readers = 0, length = shortlist->lists.length;
    if (!listing_memory(store, shortlist->side, &readers, error))
        return false;
    size_t text = readers - (has_titles(shortlist) ? ID_READER_BYTES : ID_READER_BYTES / 2U);
    *shared +=
        readers + place_set_bytes(store, shortlist->side) * 3 / 2 + length * sizeof(cofi_choice);
    *each += (length + 1) * (sizeof(label) + text / store->most_rows[shortlist->side]);
    return true;
}

void delivery_free(delivery *delivery)
{
    id_reader_free(&delivery->of_ids);
    id_reader_free(&delivery->of_titles);
    buffer *buffers[] = {&delivery->labels, &delivery->text, &delivery->wanted, &delivery->before,
                         &delivery->choices};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
}

/* Labels the rows of one block that are in `wanted`, in order. */
static bool label_block(delivery *delivery, const shortlist *shortlist, uint32_t block,
                        const uint8_t *wanted, cofi_error *error)
{
    const store *store = shortlist->store;
    const cofi_text *ids = NULL, *titles = NULL;
    for (uint32_t row = 0; row < store_rows(store, shortlist->side, block); row++) {
        if (!place_set_has(wanted, place_at(block, row)))
            continue;
        if (!ids &&
            !((ids = id_read_block(&delivery->of_ids, store, shortlist->side, block, error)) &&
              (!has_titles(shortlist) ||
               (titles = id_read_titles(&delivery->of_titles, store, block, error)))))
            return false;
        cofi_text title = titles ? titles[row] : (cofi_text){0};
        label made = {delivery->text.size, (uint32_t)ids[row].size, (uint32_t)title.size};
        if (!buffer_append(&delivery->labels, &made, sizeof made, error) ||
            !buffer_append(&delivery->text, ids[row].bytes, ids[row].size, error) ||
            !buffer_append(&delivery->text, title.bytes, title.size, error))
            return false;
    }
    return true;
}

/* Labels are in order of place, so each is found by counting the wanted places before its own. */
static bool label_hits(delivery *delivery, const shortlist *shortlist, const place *subjects,
                       cofi_error *error)
{
    const hit_lists *lists = &shortlist->lists;
    size_t bytes = place_set_bytes(shortlist->store, shortlist->side),
           words = bytes / sizeof(uint64_t);
    uint64_t *wanted = buffer_resize(&delivery->wanted, bytes, error);
    uint32_t *before = buffer_resize(&delivery->before, words * sizeof *before, error);
    if (!wanted || !before)
        return false;
    memset(wanted, 0, bytes);
    for (size_t list = 0; list < lists->count; list++)
        for (size_t i = 0; i < lists->sizes[list]; i++)
            place_set_put((uint8_t *)wanted, hits_of(lists, list)[i].place, true);
    for (size_t list = 0; subjects && list < lists->count; list++)
        place_set_put((uint8_t *)wanted, subjects[list], true);
    for (size_t word = 0, count = 0; word < words;
         count += (size_t)__builtin_popcountll(wanted[word++]))
        before[word] = (uint32_t)count;

    delivery->labels.size = delivery->text.size = 0;
    bool ok = true;
    for (uint32_t block = 0; ok && block < shortlist->store->grid.blocks[shortlist->side]; block++)
        ok = label_block(delivery, shortlist, block, (uint8_t *)wanted, error);
    return ok;
}

static cofi_choice choice_for(const delivery *delivery, hit hit)
{
    const uint64_t *wanted = delivery->wanted.data;
    const uint32_t *before = delivery->before.data;
    uint64_t below = wanted[hit.place / 64] & (((uint64_t)1 << hit.place % 64) - 1);
    const label *labels = delivery->labels.data;
    label found = labels[before[hit.place / 64] + (size_t)__builtin_popcountll(below)];
    const char *id = (const char *)delivery->text.data + found.start;
    return (cofi_choice){{id, found.id_size}, {id + found.id_size, found.title_size}, hit.score};
}

static bool deliver(delivery *delivery, shortlist *shortlist, subjects batch, bool by_place,
                    cofi_error *error)
{
    const hit_lists *lists = &shortlist->lists;
    cofi_choice *choices =
        buffer_resize(&delivery->choices, lists->length * sizeof *choices, error);
    if (!choices || !label_hits(delivery, shortlist, batch.places, error))
        return false;
    shortlist_count(shortlist);
    for (size_t list = 0; list < lists->count; list++) {
        for (size_t i = 0; i < lists->sizes[list]; i++)
            choices[i] = choice_for(delivery, hits_of(lists, list)[i]);
        cofi_text id =
            by_place ? choice_for(delivery, (hit){0, batch.places[list]}).id : batch.ids[list];
        if (!delivery->sink(delivery->context, &(cofi_list){id, shortlist->unknown[list], choices,
                                                            lists->sizes[list]}))
            return fail(error, COFI_CANCELLED, "stopped while listing");
    }
    return true;
}

bool deliver_lists(delivery *delivery, shortlist *shortlist, const cofi_text *ids,
                   cofi_error *error)
{
    return deliver(delivery, shortlist, (subjects){.ids = ids}, false, error);
}

bool deliver_peers(delivery *delivery, shortlist *shortlist, const place *places, cofi_error *error)
{
    return deliver(delivery, shortlist, (subjects){.places = places}, true, error);
}
