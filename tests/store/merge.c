#include "support/support.h"

#include "model/model.h"
#include "store/id_table.h"
#include "store/tile_read.h"

SUITE(merge);

#define BRIEFLY " --rank 2 --epochs 1"

static bool print_rating(void *file, const cofi_member *user, const cofi_member *item, float rating)
{
    return fprintf(file, "%.*s,%.*s,%g\n", (int)user->id.size, user->id.bytes, (int)item->id.size,
                   item->id.bytes, rating) > 0;
}

static cofi_model *open_model(const char *path)
{
    cofi_model *model;
    assert_ok(cofi_model_open(path, NULL, &model, &error));
    return model;
}

/* Sorted, with a blank after each row. The file PATH.csv gets them too. */
static const char *ratings_of(const char *path)
{
    cofi_model *model = open_model(path);
    FILE *file = fopen("listed", "w");
    assert_ok(cofi_list_ratings(model->store, NULL, print_rating, file, &error));
    fclose(file);
    cofi_model_close(model);
    return succeed("LC_ALL=C sort listed > %s.csv && head -50 %s.csv | tr '\\n' ' '", path, path);
}

static cofi_store_info info_of(const char *path)
{
    cofi_info info;
    assert_ok(cofi_describe(path, &info, &error));
    return info.store;
}

/* Checks the order and the counts of a block's rows, and returns a hash of its ratings. */
static uint64_t check_block(const store *store, side side, uint32_t block)
{
    uint32_t counts[BLOCK_ROWS] = {0};
    uint64_t hash = 0, disorder = 0;
    tile_reader tiles = {0};
    for (uint32_t other = 0; other < store->grid.blocks[other_side(side)]; other++) {
        tile tile;
        size_t number = grid_crossing(store->grid, side, block, other);
        assert_done(tile_read(&tiles, store, side, number, NULL, &tile, &error));
        for (size_t run = 0; run < tile.runs; run++) {
            disorder += run && tile.rows[run] <= tile.rows[run - 1];
            for (size_t at = tile.starts[run]; at < tile.starts[run + 1]; at++) {
                entry entry = {.rating = tile.ratings[at]};
                entry.of[side] = place_at(block, tile.rows[run]);
                entry.of[other_side(side)] = place_at(other, tile.columns[at]);
                hash += XXH3_64bits(&entry, sizeof entry);
                disorder += at > tile.starts[run] && tile.columns[at] <= tile.columns[at - 1];
                counts[tile.rows[run]]++;
            }
        }
    }
    id_reader ids = {0};
    const uint32_t *recorded = id_read_counts(&ids, store, side, block, &error);
    assert_done(recorded);
    cr_assert_arr_eq(recorded, counts, store_rows(store, side, block) * sizeof *counts);
    cr_assert_eq(disorder, 0);
    id_reader_free(&ids);
    tile_reader_free(&tiles);
    return hash;
}

/* Returns how many ratings it has had appended. */
static uint64_t check_sound(const char *path)
{
    cofi_model *model = open_model(path);
    const store *store = model->store;
    uint64_t hashes[SIDES] = {0}, appended = store->record.history.appended;
    for (side side = USERS; side <= ITEMS; side++)
        for (uint32_t block = 0; block < store->grid.blocks[side]; block++)
            hashes[side] += check_block(store, side, block);
    cr_assert_eq(hashes[USERS], hashes[ITEMS], "the CSR and the CSC differ");
    cr_assert(store_is_dealt(store) && store->most_ratings <= HEAVY_TILE_RATINGS);
    cofi_model_close(model);
    succeed("cofi verify %s", path);
    return appended;
}

static uint64_t check_as_converted(const char *path, const char *inputs)
{
    succeed("cofi train %s -o whole --force" BRIEFLY, inputs);
    ratings_of(path);
    ratings_of("whole");
    succeed("cmp %s.csv whole.csv", path);
    cofi_store_info found = info_of(path), expected = info_of("whole");
    cr_assert(found.users == expected.users && found.items == expected.items);
    cr_assert(found.duplicates == expected.duplicates && found.unrated == expected.unrated);
    cr_assert(found.min == expected.min && found.max == expected.max);
    cr_assert_float_eq(found.mean, expected.mean, 1e-9);
    cr_assert_float_eq(found.deviation, expected.deviation, 1e-9);
    cr_assert_eq(json_figure(succeed("cofi eval %s whole.csv --json", path), "unseen"), 0);
    return check_sound(path);
}

/* In one row of each `period`: new ratings, ratings again, new users and new items. */
static void make_old_and_new(int period)
{
    make_ratings("r.csv", 3000, 800, 60000);
    succeed("awk -F, -v OFS=, 'NR == 1 { next } { n = NR %% %d } n > 0 { print > \"old.csv\" } "
            "n == 1 { $3 = 6 } n == 2 { $1 = \"u\" $1 } n == 3 { $2 = \"i\" $2 } n < 4 { print }' "
            "r.csv > new.csv && echo '1,1,?' >> new.csv && cofi train old.csv -o m" BRIEFLY,
            period);
}

Test(merge, appends_a_few_ratings_and_keeps_rows_in_place)
{
    make_old_and_new(100);
    succeed("cofi update m new.csv -o next");
    cr_assert_gt(check_as_converted("next", "old.csv new.csv"), 0);

    cofi_model *before = open_model("m"), *after = open_model("next");
    id_reader first = {0}, second = {0};
    const cofi_text *was = id_read_block(&first, before->store, USERS, 3, &error),
                    *is = id_read_block(&second, after->store, USERS, 3, &error);
    for (uint32_t row = 0; row < store_rows(before->store, USERS, 3); row++)
        cr_assert(same_text(was[row], is[row]));
    id_reader_free(&first);
    id_reader_free(&second);
    cofi_model_close(before);
    cofi_model_close(after);
}

Test(merge, rebuilds_for_many_ratings)
{
    make_old_and_new(5);
    succeed("cofi update m new.csv -o next --duplicates sum");
    cr_assert_eq(check_as_converted("next", "old.csv new.csv --duplicates sum"), 0);
}

Test(merge, gives_the_same_bytes_on_any_threads_and_budget)
{
    for (int period = 5; period <= 100; period += 95) {
        make_old_and_new(period);
        succeed("cofi update m new.csv -o a --threads 1 --memory 80M && "
                "cofi update m - -o b --threads 3 < new.csv && for kind in users items csr csc "
                "inputs factors; do cmp a/*.$kind b/*.$kind || exit 1; done && rm -r m a b");
    }
}

Test(merge, takes_a_new_row_as_later_than_the_stored_one)
{
    static const char *const rules[][2] = {
        {"latest", "a,x,4 "}, {"mean", "a,x,7 "}, {"sum", "a,x,21 "}};
    write_file("new.csv", "user,item,rating,timestamp\na,x,4,1000000002\na,x,6,1000000001\n");
    for (int others = 1; others <= 100; others += 99) {
        succeed("(echo user,item,rating,timestamp; echo a,x,11,1700000000; seq %d | "
                "sed 's/.*/b&,y&,3,1700000000/') | cofi train - -o m --force" BRIEFLY,
                others);
        for (size_t i = 0; i < COUNT_OF(rules); i++) {
            succeed("cofi update m new.csv -o next --force --duplicates %s", rules[i][0]);
            assert_contains(ratings_of("next"), rules[i][1]);
            cr_assert_eq(info_of("next").duplicates, 2);
            check_sound("next");
        }
        expect_failure("head -2 new.csv | cofi update m - -o refused --duplicates error", 1,
                       ":2: the model already has a rating of this pair");
        succeed("test ! -e refused");
    }
}

Test(merge, grows_the_grid_along_a_chain_that_starts_from_one_rating)
{
    make_ratings("r.csv", 2000, 500, 30000);
    succeed("echo a,x,3 > part-0 && tail -n +2 r.csv | awk '{ print > \"part-\" int(3 * log(NR) + "
            "10) }'"
            " && cofi train part-0 -o m" BRIEFLY
            " && for part in part-??; do cofi update m $part -o m --force || exit 1; done");
    check_as_converted("m", "part-*");
    cr_assert(info_of("m").user_blocks == 8 && info_of("m").item_blocks == 8);
}

Test(merge, rebuilds_with_room_when_blocks_are_full)
{
    succeed("seq %d | sed 's/$/,x,3/' > old.csv && cofi train old.csv -o m" BRIEFLY,
            8 * BLOCK_ROWS - 1);
    succeed("echo a,x,1 > a.csv && cofi update m a.csv -o m --force");
    cr_assert_eq(check_sound("m"), 1);
    succeed("echo b,x,1 > b.csv && cofi update m b.csv -o m --force");
    cr_assert_eq(check_as_converted("m", "old.csv a.csv b.csv"), 0);
    cr_assert_gt(info_of("m").user_blocks, 8);
}

Test(merge, rebuilds_when_the_new_ratings_fall_into_one_tile)
{
    make_ratings("r.csv", 8000, 8000, 1700000);
    succeed("cofi train r.csv -o m" BRIEFLY);
    cofi_model *model = open_model("m");
    id_reader of_users = {0}, of_items = {0};
    const cofi_text *users = id_read_block(&of_users, model->store, USERS, 0, &error),
                    *items = id_read_block(&of_items, model->store, ITEMS, 0, &error);
    FILE *file = fopen("new.csv", "w");
    for (size_t i = 0; i < 360000; i++)
        print_rating(file, &(cofi_member){users[i / 600]}, &(cofi_member){items[i % 600]}, 3);
    fclose(file);
    id_reader_free(&of_users);
    id_reader_free(&of_items);
    cofi_model_close(model);

    succeed("cofi update m new.csv -o next");
    cr_assert_eq(check_sound("next"), 0);
    assert_contains(run("cofi update next new.csv -o next --force")->err, "already been merged");
}

Test(merge, counts_no_input_twice)
{
    write_file("old.csv", "a,x,1\nb,y,1\n");
    write_file("first.csv", "a,x,2\nb,x,?\n");
    write_file("second.csv", "a,x,4\nc,z,1\n");
    succeed("cofi train old.csv -o m && cofi update m first.csv -o n --duplicates sum");
    const outcome *again = run("gzip < first.csv | cofi update n old.csv second.csv - second.csv "
                               "-o o --duplicates sum");
    cr_assert_eq(again->status, 0, "%s", again->err);
    assert_contains(again->err, "skipping old.csv");
    assert_contains(again->err, "skipping standard input");
    cr_assert_str_eq(ratings_of("o"), "a,x,7 b,y,1 c,z,1 ");
    cr_assert_eq(info_of("o").unrated, 1);
    check_sound("o");
}

Test(merge, erases_ids_from_the_store_and_from_the_input)
{
    make_old_and_new(100);
    succeed(
        "seq 1 7 3000 > users && echo u1 nobody | tr ' ' '\\n' >> users && seq 1 9 800 > items");
    const outcome *done =
        run("cofi update m new.csv --remove-users users --remove-items items -o next");
    assert_contains(done->err, "the others are not there");
    succeed("cofi train old.csv new.csv -o whole" BRIEFLY);
    ratings_of("whole");
    ratings_of("next");
    succeed("awk -F, 'FILENAME != \"whole.csv\" { gone[FILENAME, $1]; next } "
            "!((\"users\", $1) in gone || (\"items\", $2) in gone)' users items whole.csv | cmp - "
            "next.csv");
    check_sound("next");
}

static bool list_title(void *file, const cofi_member *item)
{
    return fprintf(file, "%.*s=%.*s\n", (int)item->id.size, item->id.bytes, (int)item->title.size,
                   item->title.bytes) > 0;
}

static const char *titles_of(const char *path)
{
    cofi_model *model = open_model(path);
    FILE *file = fopen("listed", "w");
    assert_ok(cofi_list_ids(model->store, true, NULL, list_title, file, &error));
    fclose(file);
    cofi_model_close(model);
    return succeed("sort listed | tr '\\n' ' '");
}

Test(merge, carries_titles_over_and_extends_them)
{
    write_file("old.csv", "a,x,1\nb,y,2\nb,w,2\n");
    write_file("titles", "x,Ex\ny,Why\n");
    write_file("more", "y,Wye\nz,Zed\n");
    succeed("cofi train old.csv --names titles -o m && echo a,z,3 | cofi update m - -o n");
    cr_assert_str_eq(titles_of("n"), "w= x=Ex y=Why z= ");
    succeed("cofi update n --names more -o o");
    cr_assert_str_eq(titles_of("o"), "w= x=Ex y=Wye z=Zed ");
    cr_assert_eq(info_of("o").titles, 3);
    assert_digest("o", digest_of("n"));
}

static void check_lacks(const pack *pack, const char *secret)
{
    codec codec = {0};
    buffer plain = {0};
    for (size_t part = 0; part < pack->count; part++) {
        assert_done(codec_read(&codec, pack, part, MIB, &plain, &error));
        cr_assert_not(memmem(plain.data, plain.size, secret, strlen(secret)));
    }
    codec_free(&codec);
    buffer_free(&plain);
}

Test(merge, leaves_no_byte_of_an_erased_id)
{
    write_file("old.csv", "secret-user,x,1\nb,secret-item,2\nb,x,2\nc,y,5\n");
    write_file("titles", "x,Ex\nsecret-item,secret title\n");
    succeed(
        "cofi train old.csv --names titles --validate old.csv -o m && echo secret-item > items && "
        "echo secret-user | cofi update m --remove-users - --remove-items items -o m --force");
    cofi_model *model = open_model("m");
    check_lacks(model->store->ids[USERS], "secret");
    check_lacks(model->store->ids[ITEMS], "secret");
    check_lacks(model->store->titles, "secret");
    cofi_model_close(model);
    cr_assert_str_eq(succeed("ls m | sed 's/.*[.]//' | sort | tr '\\n' ' '"),
                     "csc csr factors inputs items json titles users ");
    cr_assert_str_eq(ratings_of("m"), "b,x,2 c,y,5 ");
}

Test(merge, refuses_to_erase_every_rating)
{
    write_file("old.csv", "a,x,1\nb,y,2\n");
    succeed("cofi train old.csv -o m && echo a > a && echo y > y && echo b | cat a - > both");
    expect_failure("cofi update m --remove-users both -o n", 1, "would leave no ratings");
    expect_failure("cofi update m --remove-users a --remove-items y -o n", 1,
                   "would leave no ratings");
    succeed("test ! -e n");
}
