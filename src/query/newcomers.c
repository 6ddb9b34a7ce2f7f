#include "query/newcomers.h"

#include "base/arithmetic.h"
#include "input/reader.h"
#include "query/lookup.h"
#include "query/near_matches.h"
#include "query/title_key.h"

#include <inttypes.h>

/* At the most, while they are sorted. */
enum { ENTRY_BYTES = 3 * sizeof(entry) + sizeof(float) };

typedef struct {
    newcomers *newcomers;
    const job *job;
    reader *reader;
    dictionary items;
    row_counts counts;
} reading_in;

static size_t held_bytes(const newcomers *newcomers)
{
    return newcomers->entries.size / sizeof(entry) * ENTRY_BYTES +
           dictionary_memory(&newcomers->users, 0, 0);
}

static bool read_batch(reading_in *in, size_t room, cofi_error *error)
{
    buffer *entries = &in->newcomers->entries;
    dictionary *names[SIDES] = {&in->newcomers->users, &in->items};
    size_t first = entries->size / sizeof(entry);
    if (!reader_read_batch(in->reader, PIECE_MOST_ROWS, keep_entries, entries, error))
        return false;
    for (entry *next = (entry *)entries->data + first; first++ < entries->size / sizeof *next;
         next++)
        for (side side = USERS; side <= ITEMS; side++) {
            const id_slot *slot =
                dictionary_intern(names[side], reader_id(in->reader, side, next->of[side]), error);
            if (!slot)
                return false;
            next->of[side] = slot->number;
        }
    return held_bytes(in->newcomers) + in->items.text.size +
                   in->items.size * (size_t)LOOKUP_NAME_BYTES <=
               room ||
           fail(error, COFI_NO_MEMORY,
                "the ratings of new users are held in memory, and these need more --memory "
                "(cofi update takes in any number)");
}

static bool read_all(reading_in *in, const cofi_input *ratings, cofi_error *error)
{
    size_t needed =
        reader_memory() + reader_lane_memory() + 2 * (size_t)PIECE_MOST_ROWS * ENTRY_BYTES;
    allowance granted;
    bool ok = lookup_memory(in->newcomers->store, &needed, error) &&
              job_plan(in->job, needed + MIB, 0, &granted, error) &&
              (in->reader = reader_open(ratings, READ_NEWCOMERS, in->job,
                                        (allowance){1, granted.spare / 4}, error));
    if (ok)
        reader_expect_scale(in->reader, &in->newcomers->store->record.info);
    while (ok && !reader_finished(in->reader))
        ok = read_batch(in, MIB + (size_t)PIECE_MOST_ROWS * ENTRY_BYTES + granted.spare / 4 * 3,
                        error);
    if (ok)
        in->counts = reader_counts(in->reader);
    reader_close(in->reader);
    return ok;
}

/* A title that one person mistyped is worth a second try. Other unknown items are usual. */
static bool account_for_unknown(const reading_in *in, const place *places, cofi_error *error)
{
    const store *store = in->newcomers->store;
    uint32_t unknown = 0, first = 0;
    for (uint32_t n = in->items.size; n-- > 0;)
        if (places[n] == NOWHERE) {
            unknown++;
            first = n;
        }
    if (unknown == 0)
        return true;
    cofi_text name = dictionary_id(&in->items, first);
    refuse_unknown(store, ITEMS, name, error);
    if (error->status != COFI_BAD_INPUT || unknown == in->items.size ||
        (in->counts.lacks_users && store->titles && may_be_title(name)))
        return false;
    job_notice(in->job, "left out the ratings of %" PRIu32 " unknown items: %s", unknown,
               error->message);
    return true;
}

/* Until they are merged, the repeats of a pair keep their order, by the place of their rating. */
typedef struct {
    uint32_t of[SIDES], row;
} sort_key;

static int by_user_and_item(const void *left, const void *right)
{
    const sort_key *a = left, *b = right;
    uint64_t x = (uint64_t)a->of[USERS] << 32 | a->of[ITEMS],
             y = (uint64_t)b->of[USERS] << 32 | b->of[ITEMS];
    return x != y ? (x > y) - (x < y) : (a->row > b->row) - (a->row < b->row);
}

static bool sort_and_merge(newcomers *newcomers, const place *places, cofi_error *error)
{
    entry *entries = newcomers->entries.data, *end = entries;
    size_t count = newcomers->entries.size / sizeof *entries, known = 0;
    sort_key *keys = allocate(count, sizeof *keys, error);
    float *ratings = allocate(count, sizeof *ratings, error);
    bool ok = keys && ratings, sums = newcomers->store->record.info.counts;
    for (size_t i = 0; ok && i < count; i++) {
        keys[known] = (sort_key){{entries[i].of[USERS], places[entries[i].of[ITEMS]]}, (uint32_t)i};
        known += keys[known].of[ITEMS] != NOWHERE;
        ratings[i] = entries[i].rating;
    }
    if (ok)
        qsort(keys, known, sizeof *keys, by_user_and_item);
    for (const sort_key *key = keys; ok && key < keys + known; key++) {
        if (key == keys || memcmp(key->of, key[-1].of, sizeof key->of) != 0)
            *end++ = (entry){{key->of[USERS], key->of[ITEMS]}};
        end[-1].rating = (sums ? end[-1].rating : 0) + ratings[key->row];
    }
    newcomers->entries.size = (size_t)(end - entries) * sizeof *entries;
    free(keys);
    free(ratings);
    return ok;
}

/* Where the model knows values and these rows have none, each is a clear liking. */
static void take_as_likings(newcomers *newcomers)
{
    const cofi_store_info *known = &newcomers->store->record.info;
    entry *entries = newcomers->entries.data;
    for (size_t i = 0; i < newcomers->entries.size / sizeof *entries; i++)
        entries[i].rating =
            known->counts ? entries[i].rating * (float)known->mean : (float)known->max;
}

bool newcomers_read(newcomers *newcomers, const store *store, const cofi_input *ratings, job *job,
                    cofi_error *error)
{
    reading_in in = {newcomers, job};
    place *places = NULL;
    newcomers->store = store;
    bool ok = read_all(&in, ratings, error) &&
              (places = allocate(in.items.size, sizeof *places, error)) &&
              lookup_places(store, ITEMS, &in.items, places, error) &&
              account_for_unknown(&in, places, error) && sort_and_merge(newcomers, places, error) &&
              (newcomers->tiles = allocate(store->grid.blocks[ITEMS], sizeof(tile), error));
    newcomers->has_ratings = !in.counts.lacks_ratings;
    if (ok && in.counts.lacks_ratings)
        take_as_likings(newcomers);
    job->held += held_bytes(newcomers);
    free(places);
    dictionary_free(&in.items);
    memory_trim();
    return ok;
}

/* Shares the room out by the tiles' counts, with a run for each rating, and empties them. */
static bool make_room(newcomers *newcomers, size_t count, cofi_error *error)
{
    size_t blocks = newcomers->store->grid.blocks[ITEMS], slots = count + blocks;
    float *ratings =
        buffer_resize(&newcomers->room, slots * (2 * sizeof(float) + 2 * sizeof(uint16_t)), error);
    if (!ratings)
        return false;
    uint32_t *starts = (uint32_t *)(ratings + slots);
    uint16_t *rows = (uint16_t *)(starts + slots), *columns = rows + slots;
    for (size_t block = 0, at = 0; block < blocks; block++) {
        size_t size = newcomers->tiles[block].count + 1;
        newcomers->tiles[block] = (tile){0, 0, rows + at, starts + at, columns + at, ratings + at};
        starts[at] = 0;
        at += size;
    }
    return true;
}

bool newcomers_next(newcomers *newcomers, uint32_t first, factor_block rows, cofi_error *error)
{
    const entry *start = (const entry *)newcomers->entries.data + newcomers->next_entry,
                *end = start;
    memset(newcomers->tiles, 0, newcomers->store->grid.blocks[ITEMS] * sizeof(tile));
    for (; newcomers->next_entry < newcomers->entries.size / sizeof *end &&
           end->of[USERS] < first + rows.count;
         end++) {
        newcomers->tiles[block_of(end->of[ITEMS])].count++;
        newcomers->next_entry++;
    }
    if (!make_room(newcomers, (size_t)(end - start), error))
        return false;
    for (const entry *next = start; next < end; next++) {
        tile *tile = &newcomers->tiles[block_of(next->of[ITEMS])];
        uint16_t row = (uint16_t)(next->of[USERS] - first);
        if (tile->runs == 0 || tile->rows[tile->runs - 1] != row)
            tile->rows[tile->runs++] = row;
        tile->columns[tile->count] = (uint16_t)row_of(next->of[ITEMS]);
        tile->ratings[tile->count++] = next->rating;
        tile->starts[tile->runs] = tile->count;
        rows.terms[row].ratings++;
    }
    return true;
}

void newcomers_free(newcomers *newcomers)
{
    dictionary_free(&newcomers->users);
    buffer_free(&newcomers->entries);
    buffer_free(&newcomers->room);
    free(newcomers->tiles);
}
