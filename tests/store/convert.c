#include "store/grid.h"
#include "support/support.h"

SUITE(convert);

static cofi_store_info convert(const char *text)
{
    cofi_store_info info;
    write_file("r.csv", text);
    assert_ok(cofi_convert(&(cofi_input){"r.csv"}, "data", NULL, &info, &error));
    return info;
}

Test(convert, keeps_zero_ratings)
{
    cofi_store_info info = convert("a,x,0\na,y,4\na,z,?\n");
    cr_assert(info.ratings == 2 && info.mean == 2 && info.deviation == 2 && info.unrated == 1);
}

Test(convert, keeps_the_last_of_a_repeated_pair)
{
    cofi_store_info info = convert("a,x,1\na,x,5\n");
    cr_assert(info.ratings == 1 && info.duplicates == 1 && info.min == 5 && info.max == 5);
}

Test(convert, does_not_take_ids_for_row_numbers)
{
    cofi_store_info info = convert("7,1,4\n2000000000,1,3\n");
    cr_assert(info.users == 2 && info.csr_bytes + info.csc_bytes + info.id_bytes < 2048);
}

Test(convert, leaves_nothing_behind_after_bad_input)
{
    write_file("r.csv", "a,x,1\nb,x,five\n");
    expect_failure("cofi convert r.csv -o data", 1, "r.csv:2: rating \"five\" is not a number");
    expect_failure("cofi train r.csv -o model", 1, "r.csv:2:");
    expect_failure("echo a,x,1 | cofi train - -o model --validate r.csv", 1, "r.csv:2:");
    cr_assert_str_eq(succeed("ls -A | grep -v -e ^.out -e ^.err"), "r.csv\n");
}

Test(convert, gives_the_same_store_whatever_the_threads_budget_and_row_order)
{
    make_ratings("r.csv", 150000, 20000, 400000);
    succeed("cofi convert r.csv -o a --threads 1 && cofi convert - -o b --threads 7 < r.csv && "
            "tail -n +2 r.csv | tac | cofi convert - -o c --memory 56M && "
            "for kind in users items csr csc; do cmp a/*.$kind b/*.$kind && cmp a/*.$kind "
            "c/*.$kind || exit; done");
}

Test(convert, chooses_a_valid_grid_up_to_the_limits)
{
    const uint64_t sizes[] = {1, 2, 9, 16385, 1000000, COFI_MAX_IDS};
    for (size_t i = 0; i < COUNT_OF(sizes) * COUNT_OF(sizes); i++) {
        uint64_t users = sizes[i / COUNT_OF(sizes)], items = sizes[i % COUNT_OF(sizes)];
        uint64_t ratings = smaller(users * items, 50000000000);
        grid grid = grid_choose(users, items, ratings);
        cr_assert(grid.blocks[USERS] <= users &&
                  (uint64_t)grid.blocks[USERS] * BLOCK_ROWS >= users);
        cr_assert(grid.blocks[ITEMS] <= items &&
                  (uint64_t)grid.blocks[ITEMS] * BLOCK_ROWS >= items);
        cr_assert_leq(ratings / grid_tiles(grid), TILE_RATINGS);
        cr_assert_lt(larger(grid.blocks[USERS], grid.blocks[ITEMS]), block_of(NOWHERE));
    }
}

Test(convert, skips_bad_rows_up_to_a_share)
{
    make_ratings("r.csv", 30, 20, 300);
    succeed("echo 1,1,five >> r.csv && echo 1,2 >> r.csv");
    expect_failure("cofi convert r.csv -o data --skip-bad-rows", 0,
                   "skipped 2 bad rows; the first is r.csv:302: rating");
    cr_assert_eq(json_figure(succeed("cofi info data --json"), "bad_rows"), 2);
    expect_failure("tail -n 50 r.csv | cofi convert - -o x --skip-bad-rows", 1,
                   "4% of the rows are bad");
    succeed("tail -n 50 r.csv | cofi convert - -o x --skip-bad-rows --max-bad-rows 5");
}

Test(convert, says_which_columns_it_took_and_doubts_a_heap_of_zeros)
{
    write_file("r.csv", "timestamp,rating,movieId,userId\n1,0,x,a\n1,0,y,a\n1,8,x,b\n1,9,y,b\n");
    expect_failure("cofi convert r.csv -o a", 0,
                   "user is column 4 (userId), item is column 3 (movieId), rating is column 2 "
                   "(rating), time is column 1");
    expect_failure("cofi convert r.csv -o b", 0, "--missing 0");
    cr_assert_not(strstr(succeed("sed s/,8,/,1,/ r.csv | cofi convert - -o c 2>&1"), "--missing"));
}
