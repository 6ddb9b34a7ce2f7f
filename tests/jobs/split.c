#include "support/support.h"

#include <unistd.h>

SUITE(split);

#define SPLIT "cofi split --train a --test b "

/* The rows of a file without its header, with a blank after each. */
static const char *rows_of(const char *path)
{
    return succeed("tail -n +2 %s | tr '\\n' ' '", path);
}

static void expect_sides(const char *arguments, const char *train, const char *test)
{
    succeed(SPLIT "r.csv %s", arguments);
    cr_assert_str_eq(rows_of("a"), train, "%s trains on %s", arguments, rows_of("a"));
    cr_assert_str_eq(rows_of("b"), test, "%s tests %s", arguments, rows_of("b"));
}

static double figure(const char *arguments, const char *key)
{
    return json_figure(succeed(SPLIT "r.csv --json %s", arguments), key);
}

/* Writes r.csv, where a tenth of the pairs come again at the end. A row's rating is its number. */
static void make_timed(uint64_t users, uint64_t items, uint64_t ratings, int times)
{
    make_ratings("plain.csv", users, items, ratings);
    succeed("awk -F, 'NR == 1 { print \"user,item,rating,time\" } FNR > 1 && (NR == FNR || FNR %% "
            "10 == 0) { print $1 \",\" $2 \",\" NR \",\" int(rand() * %d) }' plain.csv plain.csv "
            "> r.csv",
            times);
}

/* Every row of r.csv is on one side, in order, and no pair is on both. */
static void check_partition(void)
{
    succeed("tail -n +2 b | sort -m -t, -k3,3n a - | cmp - r.csv");
    succeed("awk -F, 'FNR == 1 { next } NR == FNR { tested[$1, $2] } "
            "NR > FNR && ($1, $2) in tested { exit 1 }' b a");
}

static const char *const ways[] = {"--test-fraction 0.3", "--by time", "--after 900",
                                   "--leave-out 2", "--leave-out 3 --by time"};

Test(split, puts_each_row_on_one_side_and_each_pair_too)
{
    make_timed(400, 300, 20000, 1000);
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        cr_assert_gt(figure(ways[i], "test"), 0);
        check_partition();
    }
}

Test(split, tests_exactly_the_fraction_although_pairs_repeat)
{
    make_timed(400, 300, 20000, 20);
    for (int seed = 0; seed < 8; seed++) {
        char options[64];
        snprintf(options, sizeof options, "--seed %d --by %s", seed, seed % 2 ? "time" : "random");
        cr_assert_eq(figure(options, "test"), 2200, "%s", options);
    }
    cr_assert_eq(figure("--test-fraction 0.75", "train"), 5500);
}

Test(split, passes_over_a_pair_that_has_too_many_rows)
{
    succeed("{ seq 900 | sed 's/.*/a,x,5/'; seq 100 | sed 's/$/,y,1/'; } > r.csv");
    for (int seed = 0; seed < 5; seed++)
        cr_assert_eq(json_figure(succeed(SPLIT "r.csv --json --seed %d", seed), "test"), 100);
    cr_assert_eq(figure("--test-fraction 0.4", "test"), 100);
}

Test(split, keeps_a_lone_pair_on_the_nearer_side)
{
    succeed("seq 10 | sed 's/.*/a,x,5/' > r.csv");
    assert_contains(run(SPLIT "r.csv --test-fraction 0.5")->err, "the test set is empty");
    cr_assert_str_eq(succeed("cat b"), "user,item,rating\n");
    cr_assert_eq(figure("--test-fraction 0.5", "train"), 10);
    cr_assert_eq(figure("--test-fraction 0.6", "test"), 10);
}

Test(split, draws_evenly_from_users_items_and_positions)
{
    succeed("awk 'BEGIN { for (i = 0; i < 40000; i++) print int(i / 200), i %% 200, 1 }' > r.csv");
    succeed(SPLIT "r.csv --test-fraction 0.5");
    /* Each count has a mean of 100 and a deviation of 7. */
    succeed("awk -F, 'NR > 1 { n[\"u\" $1]++; n[\"i\" $2]++ } END { for (id in n) "
            "if (n[id] > 65 && n[id] < 135) even++; exit even != 400 }' b");
    succeed(SPLIT "r.csv --leave-out 1 && [ $(cut -d, -f2 b | sort -u | wc -l) -gt 100 ]");
}

Test(split, counts_a_pair_at_its_latest_time)
{
    write_file("r.csv", "user,item,rating,time\na,x,1,9\na,y,2,5\nb,x,3,-7\na,x,4,1\nb,y,5,-2\n");
    const char *early = "a,y,2,5 b,x,3,-7 b,y,5,-2 ", *late = "a,x,1,9 a,x,4,1 ";
    expect_sides("--by time --test-fraction 0.4", early, late);
    expect_sides("--after 5", early, late);
    expect_sides("--after -3", "b,x,3,-7 ", "a,x,1,9 a,y,2,5 a,x,4,1 b,y,5,-2 ");
    expect_sides("--by time --leave-out 1", "a,y,2,5 b,x,3,-7 ", "a,x,1,9 a,x,4,1 b,y,5,-2 ");
}

Test(split, never_tests_an_earlier_pair_to_make_up_the_size)
{
    write_file("r.csv", "user,item,time\na,x,3\na,x,3\na,x,3\nb,x,2\nc,x,1\n");
    expect_sides("--by time --test-fraction 0.2", "a,x,3 a,x,3 a,x,3 b,x,2 c,x,1 ", "");
    expect_sides("--by time --test-fraction 0.4", "b,x,2 c,x,1 ", "a,x,3 a,x,3 a,x,3 ");
}

Test(split, tests_nothing_earlier_than_what_it_trains_on)
{
    make_timed(400, 300, 20000, 1000000);
    succeed(SPLIT "r.csv --by time && awk -F, 'FNR == 1 { next } NR == FNR { if ($4 > last) last = "
                  "$4; next } $4 >= at[$1, $2] { at[$1, $2] = $4 } "
                  "END { for (pair in at) if (at[pair] < last) exit 1 }' a b");
}

Test(split, compares_dates_across_zones_and_units)
{
    write_file("r.csv", "user,item,date\na,x,2024-01-31\nb,x,2024-01-31T01:00+02:00\n"
                        "c,x,1706659200001\nd,x,2024-01-30T23:00-02:00\n");
    expect_sides("--after 2024-01-31", "a,x,2024-01-31 b,x,2024-01-31T01:00+02:00 ",
                 "c,x,1706659200001 d,x,2024-01-30T23:00-02:00 ");
}

Test(split, breaks_ties_by_seed_and_not_by_input_order)
{
    make_timed(100, 100, 3000, 2);
    succeed("{ head -n 1 r.csv; tail -n +2 r.csv | tac; } > reversed.csv");
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        succeed(SPLIT "r.csv %s && sort b > first", ways[i]);
        succeed(SPLIT "reversed.csv %s && sort b | cmp - first", ways[i]);
        if (!strstr(ways[i], "--after"))
            succeed(SPLIT "r.csv %s --seed 2 && ! sort b | cmp -s - first", ways[i]);
    }
}

Test(split, leaves_out_the_latest_of_each_user_and_keeps_one)
{
    make_timed(3000, 300, 20000, 1000000000);
    succeed(SPLIT "r.csv --by time --leave-out 4");
    succeed(
        "awk -F, 'NR > 1 && $4 >= at[$1 \",\" $2] { at[$1 \",\" $2] = $4 } END { for (pair in at) "
        "print pair \",\" at[pair] }' r.csv | sort -t, -k1,1n -k3,3nr | awk -F, '$1 == user && "
        "++n <= 4 { print held } $1 != user { n = 0 } { user = $1; held = $1 \",\" $2 }' | sort "
        "> expected && tail -n +2 b | cut -d, -f1,2 | sort -u | cmp - expected");
    cr_assert_eq(figure("--leave-out 10000", "unseen_users"), 0);
    cr_assert_str_eq(succeed("tail -n +2 a | cut -d, -f1,2 | sort -u | wc -l"), "3000\n");
}

Test(split, gives_the_same_files_on_any_threads_and_budget)
{
    make_timed(60000, 20000, 200000, 1000);
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        succeed(SPLIT "r.csv %s --threads 1 --memory 48M && cat a b > first", ways[i]);
        succeed("gzip -1 < r.csv | " SPLIT "- %s --threads 5 && cat a b | cmp - first", ways[i]);
    }
}

Test(split, copies_ids_exactly)
{
    write_file("r.csv", "user;item;rating\n=1+1;007;1\n'=1+1;7;2\n\"#a\";\"x,\"\"y\"\"\";3\n"
                        "\" a \";\"two\nlines\";4\n\xE9;a|b::c;5\n@x y;9007199254740993;6\n");
    char original[256];
    snprintf(original, sizeof original, "%s", stored("r.csv"));
    cr_assert_eq(figure("--test-fraction 0.5", "test"), 3);
    cr_assert_str_eq(stored("a b --force"), original);
    succeed("cat a b | grep -qx '=1+1,007,1'");
}

Test(split, rounds_neither_ratings_nor_times)
{
    write_file("r.csv", "ts;note;score;movieId;userId\n1706659200123456789;;0,12345678901234;x;a\n"
                        "last week, or so;;16777217;x;b\n;;\" 1e-3\";x;c\n5;;NA;x;d\n");
    expect_sides("--leave-out 1",
                 "a,x,0.12345678901234,1706659200123456789 b,x,16777217,\"last week, or so\" "
                 "c,x,1e-3, ",
                 "");
    cr_assert_eq(figure("", "unrated"), 1);
}

Test(split, keeps_the_meaning_of_the_value_column)
{
    const char *const cases[][3] = {
        {"userId,movieId,Stars,timestamp\na,x,1,5\n", "", "user,item,rating,time\n"},
        {"user,artist,Play Count\na,x,1\n", "", "user,item,\"Play Count\"\n"},
        {"weight,user,item\n1,a,x\n", "", "user,item,weight\n"},
        {"user,item,clicks,age\na,x,1,2\n", "", "user,item,clicks\n"},
        {"user,item,year\na,x,1\n", "--rating-column year", "user,item,rating\n"},
        {"user,item,plays\na,x,1\n", "--rating-column none", "user,item\n"},
        {"user,item,date\na,x,2024-01-31\n", "", "user,item,time\n"},
        {"user,item,date\na,x,2024-01-31\n", "--time-column none", "user,item\n"},
        {"a x\n", "", "user,item\n"},
        {"1::2::3::978300760\n", "", "user,item,rating,time\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("r.csv", cases[i][0]);
        cr_assert_str_eq(succeed(SPLIT "r.csv -q %s && cat b", cases[i][1]), cases[i][2], "%zu", i);
        cr_assert_str_eq(stored("a --force"), strchr(cases[i][0], ':') ? "1,2,3 " : "a,x,1 ");
    }
}

Test(split, reads_the_other_formats)
{
    write_file("r.csv", "7:\n1,3,2005-09-06\n2,5,2005-05-13\n8:\n1,4,2004-01-01\n");
    expect_sides("--after 2005-06-01", "2,7,5,2005-05-13 1,8,4,2004-01-01 ", "1,7,3,2005-09-06 ");
    write_file("r.csv", "film,Ann,Bo\nx,5,?\ny,0,2.50\n");
    expect_sides("--wide", "Ann,x,5 Ann,y,0 Bo,y,2.50 ", "");
    write_file("r.csv", "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n3 1\n");
    expect_sides("--transpose", "2,1 1,3 ", "");
}

Test(split, joins_inputs_that_have_the_same_columns)
{
    write_file("r.csv", "user,item,plays,time\na,x,1,1\nb,x,2,2\n");
    write_file("more.csv", "time\tplays\titem\tuser\n3\t3\tx\ta\n");
    write_file("bare.csv", "c,x,4\n");
    expect_sides("more.csv --after 2", "b,x,2,2 ", "a,x,1,1 a,x,3,3 ");
    expect_failure(SPLIT "r.csv bare.csv", 1, "bare.csv has no time column, unlike");
    expect_sides("bare.csv --time-column none", "a,x,1 b,x,2 c,x,4 ", "");
}

Test(split, counts_the_ids_that_training_lacks)
{
    write_file("r.csv", "user,item,time\na,x,1\na,y,2\nb,x,2\nb,z,2\nx,w,2\n");
    cr_assert_eq(figure("--after 1", "unseen_users"), 2);
    cr_assert_eq(figure("--after 1", "unseen_items"), 3);
}

Test(split, names_the_line_of_a_bad_time_and_writes_nothing)
{
    succeed("echo old > a; { echo user,item,time; seq 90000 | sed 's/$/,x,5/'; } > r.csv");
    expect_failure("echo a,x, | cat r.csv - | " SPLIT "- --by time", 1,
                   ":90002: the time is missing");
    expect_failure("echo a,x,01/02/2024 >> r.csv; " SPLIT "r.csv --after 1", 1,
                   "r.csv:90002: time \"01/02/2024\" is neither");
    expect_failure("echo a,x,1 | " SPLIT "- --by time", 1, "has no time column (--time-column");
    expect_failure("printf 'user,item,time\\na,x,%0200d\\n' 1 | " SPLIT "-", 1,
                   ":2: the time is longer than");
    cr_assert_str_eq(succeed("cat a; ls -A | grep -cx '.*partial\\|b' || true"), "old\n0\n");
    cr_assert_eq(figure("--by time --skip-bad-rows", "bad_rows"), 1);
}

Test(split, refuses_to_overwrite_an_input_or_one_output_with_the_other)
{
    succeed("mkdir set && echo a,x,1 | tee set/ratings.csv > r.csv && ln -s r.csv link");
    expect_failure("cofi split r.csv --train link --test b", 2, "link is an input");
    expect_failure("cofi split - --train a --test r.csv < r.csv", 2, "r.csv is an input");
    expect_failure("cofi split r.csv set --train a --test set/ratings.csv", 2, "is an input");
    expect_failure("cofi split r.csv --train a --test set/../a", 2, "the same file");
    expect_failure("cofi split r.csv --train - --test -", 2, "the same file");
    cr_assert_str_eq(succeed("cat r.csv set/ratings.csv"), "a,x,1\na,x,1\n");
    cr_assert_str_eq(succeed("cofi split r.csv --train - --test b"), "user,item,rating\na,x,1\n");
}

Test(split, refuses_options_that_make_no_sense)
{
    write_file("r.csv", "a,x,1\n");
    expect_failure(SPLIT "r.csv --test-fraction 20", 2, "between 0 and 1");
    expect_failure(SPLIT "r.csv --test-fraction 0", 2, "between 0 and 1");
    expect_failure(SPLIT "r.csv --test-fraction 0.1 --leave-out 1", 2, "only one of");
    expect_failure(SPLIT "r.csv --leave-out 10001", 2, "from 1 to 10000");
    expect_failure(SPLIT "r.csv --by random --after 5", 2, "goes with --by time");
    expect_failure(SPLIT "r.csv --after yesterday", 2, "not \"yesterday\"");
    expect_failure("cofi convert r.csv -o data && " SPLIT "data", 1, "cofi export");
}

Test(split, fails_before_it_reads_if_it_could_not_finish)
{
    succeed("mkfifo silent");
    expect_failure(SPLIT "silent --memory 8M", 1, "at least --memory");
    expect_failure("cofi split silent --train a --test no/b", 1, "no");
    cr_assert(access("a", F_OK) != 0);
}

Test(split, leaves_neither_file_when_one_cannot_be_written)
{
    make_ratings("r.csv", 100, 100, 1000);
    expect_failure("cofi split r.csv --train a --test /dev/full", 1, "No space left");
    cr_assert(access("a", F_OK) != 0);
}

static bool stop_at_stage(void *stage, const cofi_progress *progress)
{
    return strcmp(progress->stage, stage) != 0;
}

Test(split, can_be_cancelled_in_each_phase)
{
    char stages[][16] = {"reading", "choosing", "writing"};
    cofi_split_options options = cofi_split_defaults();
    cofi_split_summary summary;
    make_ratings("r.csv", 100, 100, 1000);
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        options.runtime = (cofi_runtime){.on_progress = stop_at_stage, .context = stages[i]};
        cr_assert_eq(cofi_split(&(cofi_input){"r.csv"}, "a", "b", &options, NULL, &error),
                     COFI_CANCELLED);
        cr_assert(access("a", F_OK) != 0 && access("b", F_OK) != 0);
    }
    assert_ok(cofi_split(&(cofi_input){"r.csv"}, "a", "b", NULL, &summary, &error));
    cr_assert(summary.train_rows == 900 && summary.test_rows == 100);
}
