#include "support/support.h"

SUITE(synth);

Test(synth, gives_exactly_what_was_asked_for)
{
    const uint64_t shapes[][3] = {{1, 1, 1},       {1, 50, 50},      {50, 1, 50},
                                  {30, 20, 600},   {30, 20, 599},    {7, 1000, 1000},
                                  {1000, 7, 1001}, {900, 700, 70000}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        cofi_store_info info;
        make_ratings("r.csv", shapes[i][0], shapes[i][1], shapes[i][2]);
        assert_ok(cofi_convert(&(cofi_input){"r.csv"}, "data", &(cofi_convert_options){true}, &info,
                               &error));
        cr_assert(info.users == shapes[i][0] && info.items == shapes[i][1], "shape %zu", i);
        cr_assert(info.ratings == shapes[i][2] && info.duplicates == 0, "shape %zu", i);
        cr_assert(info.min >= 0.5 && info.max <= 5);
    }
    expect_failure("cofi synth --users 3 --items 3 --ratings 10", 2, "every pair");
}

Test(synth, depends_on_the_seed_and_not_on_the_threads)
{
    succeed("s='cofi synth --users 3000 --items 2000 --ratings 200000'; $s -o a --threads 1 && "
            "$s --threads 5 | cmp - a && ! $s --seed 2 | cmp -s - a");
}

Test(synth, has_heavy_tails_and_half_stars)
{
    make_ratings("r.csv", 5000, 20000, 400000);
    for (int column = 1; column <= 2; column++)
        succeed("tail -n +2 r.csv | cut -d, -f%d | sort | uniq -c | sort -rn | "
                "awk '{ n[NR] = $1 } END { exit !(n[1] > 15 * n[int(NR / 2)]) }'",
                column);
    cr_assert_str_eq(succeed("tail -n +2 r.csv | cut -d, -f3 | sort -u | xargs"),
                     "0.5 1.0 1.5 2.0 2.5 3.0 3.5 4.0 4.5 5.0\n");
}
