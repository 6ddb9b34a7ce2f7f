/* Seeded random ratings go into a store, and come back whole from both orientations. */
#include "store/id_table.h"
#include "store/tile_read.h"
#include "support/support.h"

SUITE(round_trip);

typedef struct {
    uint32_t ids[SIDES];
    size_t rows;
    uint32_t levels; /* distinct ratings */
    size_t memory;
} shape;

typedef struct {
    entry entry;
    size_t order;
} listed;

static int by_pair_and_order(const void *left, const void *right)
{
    const listed *a = left, *b = right;
    int pairs = memcmp(a->entry.of, b->entry.of, sizeof a->entry.of);
    return pairs ? pairs : (a->order > b->order) - (a->order < b->order);
}

/* Writes the rows, and leaves in `expected` the last of each pair, sorted. Returns how many. */
static size_t write_rows(shape shape, uint64_t seed, listed *expected)
{
    FILE *file = fopen("r.csv", "w");
    for (size_t i = 0; i < shape.rows; i++) {
        uint64_t key = random_at(seed, i);
        entry *row = &expected[i].entry;
        for (side side = USERS; side <= ITEMS; side++) {
            row->of[side] =
                (uint32_t)(pow(random_uniform(random_at(key, side)), 2) * shape.ids[side]);
            fprintf(file, row->of[side] % 3 ? "%u," : "%u is a longer id,", row->of[side]);
        }
        row->rating = (float)(key % shape.levels) / 7 - 1;
        expected[i].order = i;
        fprintf(file, "%.9g\n", row->rating);
    }
    fclose(file);
    qsort(expected, shape.rows, sizeof *expected, by_pair_and_order);
    size_t kept = 0;
    for (size_t i = 0; i < shape.rows; i++)
        if (i + 1 == shape.rows ||
            memcmp(&expected[i], &expected[i + 1], sizeof expected->entry.of) != 0)
            expected[kept++] = expected[i];
    return kept;
}

typedef struct {
    uint32_t id, ratings;
} row_facts;

/* What the id table says of each place, after checking that it finds each id there again. */
static row_facts *read_ids(const store *store, side side)
{
    row_facts *facts = calloc((size_t)store->grid.blocks[side] * BLOCK_ROWS, sizeof *facts);
    id_reader reader = {0};
    for (uint32_t block = 0; block < store->grid.blocks[side]; block++) {
        uint32_t rows = store_rows(store, side, block), wrong = 0;
        dictionary wanted = {0};
        const cofi_text *ids = id_read_block(&reader, store, side, block, &error);
        assert_done(ids && dictionary_reserve(&wanted, rows, &error));
        for (uint32_t row = 0; row < rows; row++) {
            char text[32] = "";
            facts[place_at(block, row)].id =
                (uint32_t)strtoul(memcpy(text, ids[row].bytes, ids[row].size), NULL, 10);
            dictionary_add(&wanted, id_hash(ids[row]), ids[row], &error);
        }
        place found[BLOCK_ROWS];
        assert_done(id_find(&reader, store, side, &wanted, found, 1, &error));
        const uint32_t *counts = id_read_counts(&reader, store, side, block, &error);
        for (uint32_t row = 0; row < rows; row++) {
            facts[place_at(block, row)].ratings = counts[row];
            wrong += found[row] != place_at(block, row);
        }
        cr_assert_eq(wrong, 0);
        dictionary_free(&wanted);
    }
    id_reader_free(&reader);
    return facts;
}

/* Also takes each rating off its row's count. */
static size_t read_tiles(const store *store, side rows, row_facts *facts[SIDES], listed *found)
{
    side columns = other_side(rows);
    tile_reader reader = {0};
    size_t count = 0, unordered = 0;
    for (size_t number = 0; number < grid_tiles(store->grid); number++) {
        tile tile = {0};
        assert_done(!store_ratings(store, number) ||
                    tile_read(&reader, store, rows, number, NULL, &tile, &error));
        for (uint32_t run = 0; run < tile.runs; run++) {
            row_facts *row =
                &facts[rows][place_at(grid_block(store->grid, number, rows), tile.rows[run])];
            for (uint32_t at = tile.starts[run]; at < tile.starts[run + 1]; at++) {
                entry *entry = &found[count++].entry;
                entry->of[rows] = row->id;
                entry->of[columns] =
                    facts[columns]
                         [place_at(grid_block(store->grid, number, columns), tile.columns[at])]
                             .id;
                entry->rating = tile.ratings[at];
                row->ratings--;
                unordered += at > tile.starts[run] && tile.columns[at] <= tile.columns[at - 1];
            }
        }
    }
    cr_assert_eq(unordered, 0);
    tile_reader_free(&reader);
    qsort(found, count, sizeof *found, by_pair_and_order);
    return count;
}

static void check_round_trip(shape shape, uint64_t seed)
{
    listed *expected = calloc(shape.rows, sizeof *expected),
           *found = calloc(shape.rows, sizeof *found);
    size_t count = write_rows(shape, seed, expected), wrong = 0;
    cofi_store_info info;
    cofi_convert_options options = {true, {.threads = 1 + (int)(seed % 3), .memory = shape.memory}};
    assert_ok(cofi_convert(&(cofi_input){"r.csv"}, "data", &options, &info, &error));
    cr_assert(info.ratings == count && info.duplicates == shape.rows - count);

    store *store = store_open_path("data", &error);
    row_facts *facts[SIDES] = {read_ids(store, USERS), read_ids(store, ITEMS)};
    for (side side = USERS; side <= ITEMS; side++) {
        cr_assert_eq(read_tiles(store, side, facts, found), count);
        for (size_t i = 0; i < count; i++)
            wrong += by_pair_and_order(&(listed){found[i].entry}, &(listed){expected[i].entry}) ||
                     found[i].entry.rating != expected[i].entry.rating;
        for (size_t i = 0; i < (size_t)store->grid.blocks[side] * BLOCK_ROWS; i++)
            wrong += facts[side][i].ratings != 0;
    }
    cr_assert_eq(wrong, 0, "seed %d", (int)seed);
    free(facts[USERS]);
    free(facts[ITEMS]);
    store_close(store);
    free(expected);
    free(found);
}

Test(round_trip, of_random_small_shapes)
{
    const uint32_t levels[] = {1, 10, 256, 257, 100000};
    for (uint64_t seed = 0; seed < 40; seed++) {
        uint64_t key = random_mix(seed + 1);
        uint32_t users = 1U << random_at(key, 0) % 12, items = 1U << random_at(key, 1) % 12;
        size_t rows = 1 + random_at(key, 2) % (8U << seed % 13);
        check_round_trip((shape){{users, items}, rows, levels[seed % COUNT_OF(levels)]}, seed);
    }
}

Test(round_trip, of_more_ids_than_the_budget_holds)
{
    check_round_trip((shape){{2000000, 300000}, 500000, 5, 56 * MIB}, 1);
}

Test(round_trip, of_more_repeats_than_a_bucket_holds)
{
    check_round_trip((shape){{2, 1}, 900000, 1000, 56 * MIB}, 2);
}
