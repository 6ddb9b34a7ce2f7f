#include "query/lookup.h"

#include "query/near_matches.h"
#include "query/title_walk.h"
#include "store/listing.h"

bool lookup_memory(const store *store, size_t *bytes, cofi_error *error)
{
    *bytes += ID_READER_BYTES;
    return listing_memory(store, ITEMS, bytes, error);
}

/* One way to read a name. Those with the same key form a chain. */
typedef struct {
    uint32_t name, next; /* 0 ends the chain, and others count from 1 */
    int year;
    bool needs_year; /* the year had no brackets, so it may be part of the title */
    bool is_whole;
} reading_of_name;

typedef struct {
    int fit;
    bool is_shared;
} best_title;

typedef struct {
    const dictionary *names;
    place *places;
    best_title *best;
    dictionary keys; /* whose counts are the starts of the chains */
    buffer readings;
} title_search;

static bool add_readings(title_search *search, uint32_t number, cofi_text name, int bare_year,
                         cofi_error *error)
{
    title_keys keys;
    title_keys_of(name, &keys);
    bool ok = dictionary_reserve(&search->keys, keys.count + 1, error);
    for (const title_key *key = keys.keys; ok && key < keys.keys + keys.count && key->is_main;
         key++) {
        id_slot *slot = dictionary_add(&search->keys, id_hash(key->text), key->text, error);
        ok = slot && buffer_append(&search->readings,
                                   &(reading_of_name){number, slot->count,
                                                      bare_year ? bare_year : keys.year, bare_year,
                                                      key->is_whole},
                                   sizeof(reading_of_name), error);
        if (ok)
            slot->count = (uint32_t)(search->readings.size / sizeof(reading_of_name));
    }
    return ok;
}

/* The exact text counts most, then the year, then the main name, and then the article. */
static int fit_of(const title_search *search, reading_of_name name, const titled_item *item,
                  title_key key)
{
    int year = !name.year ? 1 : name.year == item->keys.year ? 2 : 0;
    if (name.needs_year && year == 0)
        return 0;
    return 1 + (name.is_whole && key.is_whole) + 2 * key.is_main + 4 * year +
           16 * same_text(dictionary_id(search->names, name.name), item->title);
}

static void match_title(void *context, const titled_item *item)
{
    title_search *search = context;
    const reading_of_name *readings = search->readings.data;
    for (const title_key *key = item->keys.keys; key < item->keys.keys + item->keys.count; key++) {
        const id_slot *slot = dictionary_find(&search->keys, id_hash(key->text), key->text);
        for (uint32_t next = slot->hash ? slot->count : 0; next; next = readings[next - 1].next) {
            uint32_t name = readings[next - 1].name;
            int fit = fit_of(search, readings[next - 1], item, *key);
            if (fit > search->best[name].fit) {
                search->best[name] = (best_title){fit};
                search->places[name] = item->place;
            }
            search->best[name].is_shared |=
                fit && fit == search->best[name].fit && search->places[name] != item->place;
        }
    }
}

static bool find_titles(title_search *search, const store *store, cofi_error *error)
{
    bool ok = true;
    for (uint32_t n = 0; ok && n < search->names->size; n++) {
        cofi_text name = dictionary_id(search->names, n), shorter = name;
        if (search->places[n] != NOWHERE || !may_be_title(name))
            continue;
        int year = title_take_year(&shorter);
        ok = add_readings(search, n, name, 0, error) &&
             (!year || add_readings(search, n, shorter, year, error));
    }
    return ok && (search->readings.size == 0 ||
                  each_title(store, (title_visitor){match_title, search}, error));
}

bool lookup_places(const store *store, side side, const dictionary *names, place *places,
                   cofi_error *error)
{
    id_reader reader = {0};
    bool ok = id_find(&reader, store, side, names, places, 1, error);
    id_reader_free(&reader);
    if (!ok || side == USERS || !store->titles)
        return ok;

    title_search search = {names, places, allocate(names->size, sizeof(best_title), error)};
    locale_t before = enter_utf8();
    ok = search.best && find_titles(&search, store, error);
    leave_utf8(before);
    for (uint32_t n = 0; ok && n < names->size; n++)
        ok = !search.best[n].is_shared || refuse_ambiguous(store, dictionary_id(names, n), error);
    free(search.best);
    dictionary_free(&search.keys);
    buffer_free(&search.readings);
    return ok;
}
