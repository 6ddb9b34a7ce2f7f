#include "query/lookup.h"

#include "base/arithmetic.h"
#include "query/title_key.h"
#include "store/listing.h"

#include <locale.h>
#include <stdio.h>

enum { NEAR_MATCHES = 6, QUOTED_BYTES = 100 };
static const double least_likeness = 0.65;

bool lookup_memory(const store *store, size_t *bytes, cofi_error *error)
{
    *bytes += ID_READER_BYTES;
    return listing_memory(store, ITEMS, bytes, error);
}

bool may_be_title(cofi_text name)
{
    for (size_t i = 0; i < name.size; i++)
        if ((name.bytes[i] < '0' || name.bytes[i] > '9') && name.bytes[i] != '.')
            return true;
    return false;
}

typedef struct {
    place place;
    cofi_text id, title;
    title_keys keys;
} titled_item;

typedef struct {
    void (*visit)(void *context, const titled_item *item);
    void *context;
} title_visitor;

static bool visit_titles(void *context, const member_block *block, cofi_error *error)
{
    (void)error;
    const title_visitor *visitor = context;
    titled_item item;
    for (uint32_t row = 0; row < block->count; row++) {
        cofi_member member = member_in(block, row);
        item.place = place_at(block->number, row);
        item.id = member.id;
        item.title = member.title.size ? member.title : member.id;
        item.title.size = smaller(item.title.size, COFI_MAX_ID_BYTES);
        title_keys_of(item.title, &item.keys);
        visitor->visit(visitor->context, &item);
    }
    return true;
}

static bool each_title(const store *store, title_visitor visitor, cofi_error *error)
{
    return list_blocks(store, ITEMS, &(job){0}, visit_titles, &visitor, error);
}

/* Titles are UTF-8, whatever locale the caller has. */
static locale_t enter_utf8(void)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    return utf8 ? uselocale(utf8) : NULL;
}

static void leave_utf8(locale_t before)
{
    if (before)
        freelocale(uselocale(before));
}

typedef struct {
    title_keys wanted;
    size_t count;
    struct near_match {
        double nearness;
        char text[2 * QUOTED_BYTES];
    } best[NEAR_MATCHES + 1];
} near_matches;

/* The same name comes first, then names that contain it, and among equals the widely rated. */
static double nearness(const title_keys *wanted, const titled_item *item)
{
    double best = 0;
    for (const title_key *a = wanted->keys; a < wanted->keys + wanted->count; a++)
        for (const title_key *b = item->keys.keys; b < item->keys.keys + item->keys.count; b++) {
            double near = memmem(b->text.bytes, b->text.size, a->text.bytes, a->text.size)
                              ? 1 + (a->text.size == b->text.size)
                              : title_likeness(a->text, b->text);
            best = near > best ? near : best;
        }
    return best - 1e-6 * row_of(item->place);
}

static void note_if_near(void *context, const titled_item *item)
{
    near_matches *near = context;
    struct near_match found = {nearness(&near->wanted, item)};
    if (found.nearness < least_likeness)
        return;
    snprintf(found.text, sizeof found.text,
             same_text(item->id, item->title) ? "\"%.*s\"" : "\"%.*s\" (id %.*s)",
             (int)smaller(item->title.size, QUOTED_BYTES), item->title.bytes,
             (int)smaller(item->id.size, QUOTED_BYTES / 2), item->id.bytes);
    size_t at = near->count;
    for (; at > 0 && near->best[at - 1].nearness < found.nearness; at--)
        near->best[at] = near->best[at - 1];
    near->best[at] = found;
    near->count += near->count < NEAR_MATCHES;
}

static bool refuse(const store *store, side side, cofi_text name, const char *why,
                   cofi_error *error)
{
    near_matches near = {0};
    char list[sizeof near.best] = "", *at = list;
    locale_t before = enter_utf8();
    title_keys_of(name, &near.wanted);
    bool ok = side == USERS || (!store->titles && !may_be_title(name)) ||
              each_title(store, (title_visitor){note_if_near, &near}, error);
    leave_utf8(before);
    for (size_t i = 0; i < near.count; i++)
        at = stpcpy(stpcpy(at, i ? ", " : "; near matches: "), near.best[i].text);
    return ok &&
           fail(error, COFI_BAD_INPUT, "\"%.*s\" %s of the model's %s%s",
                (int)smaller(name.size, QUOTED_BYTES), name.bytes, why, side_name(side), list);
}

bool lookup_refuse(const store *store, side side, cofi_text name, cofi_error *error)
{
    return refuse(store, side, name, "is none", error);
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
        ok = !search.best[n].is_shared ||
             refuse(store, side, dictionary_id(names, n), "could be more than one", error);
    free(search.best);
    dictionary_free(&search.keys);
    buffer_free(&search.readings);
    return ok;
}
