#include "input/column.h"
#include "support/support.h"

#include <inttypes.h>

SUITE(table);

static cofi_store_info info;

static cofi_status convert(cofi_input input, cofi_table table)
{
    input.table = &table;
    return cofi_convert(&input, "data", &(cofi_convert_options){true, {.threads = 2}}, &info,
                        &error);
}

static const char *exported(void)
{
    return succeed(
        "cofi export data --format csv -o - | tail -n +2 | LC_ALL=C sort | tr '\\n' ' '");
}

Test(table, spells_numbers_as_printf_does)
{
    for (uint64_t i = 0; i < 400000; i++) {
        char ours[SPELLING_BYTES], theirs[SPELLING_BYTES];
        int64_t number = i < 20000 ? (int64_t)i : (int64_t)random_at(1, i) >> i % 64;
        cofi_text text = spell_whole(number, ours);
        if (text.size != (size_t)sprintf(theirs, "%" PRId64, number) ||
            memcmp(text.bytes, theirs, text.size) != 0)
            cr_assert_fail("%s is misspelled", theirs);
    }
}

Test(table, gives_the_model_of_its_csv_at_any_budget)
{
    enum { ROWS = 150000 };
    struct __attribute__((packed)) {
        int8_t item;
        uint64_t user;
        double rating;
        int32_t time;
    } *rows = calloc(ROWS, sizeof *rows);
    const cofi_text labels[] = {{"007", 3}, {"7", 1}, {"a rather long id", 16}};
    FILE *csv = fopen("r.csv", "w");
    for (uint64_t i = 0; i < ROWS; i++) {
        rows[i].item = (int8_t)(random_at(1, i) % 3);
        rows[i].user = random_at(2, random_at(3, i) % 90000) >> i % 2 * 44;
        rows[i].rating = i % 50 ? (double)(random_at(4, i) % 41) / 10 : NAN;
        rows[i].time = (int32_t)(1000000000 + random_at(5, i) % 1000);
        fprintf(csv, "%" PRIu64 ",%s,%g,%d\n", rows[i].user, labels[rows[i].item].bytes,
                rows[i].rating, rows[i].time);
    }
    fclose(csv);
    succeed("cofi train r.csv -o text --rank 2 --epochs 1 --threads 1");

    const cofi_column columns[] = {
        {COFI_UINT64, &rows->user, sizeof *rows},
        {COFI_INT8, &rows->item, sizeof *rows, .labels = labels, .label_count = 3},
        {COFI_DOUBLE, &rows->rating, sizeof *rows},
        {COFI_INT32, &rows->time, sizeof *rows}};
    const cofi_runtime runtimes[] = {{.threads = 3}, {.threads = 1, .memory = 56 * MIB}};
    for (size_t i = 0; i < COUNT_OF(runtimes); i++) {
        cofi_train_options options = cofi_train_defaults();
        options.settings.rank = 2;
        options.settings.epochs = 1;
        options.force = true;
        options.run.runtime = runtimes[i];
        assert_ok(cofi_train(&(cofi_input){.table = &(cofi_table){columns, 4, ROWS}}, "m", &options,
                             NULL, &error));
        assert_digest("m", digest_of("text"));
    }
    free(rows);
}

Test(table, finds_columns_by_name_and_reads_files_after_it)
{
    const cofi_column columns[] = {{COFI_FLOAT, (float[]){1.125F, 999, -1}, .name = "value"},
                                   {.name = "review"},
                                   {COFI_INT16, (int16_t[]){-5, 6, 7}, .name = "movieId"},
                                   {COFI_INT64, (int64_t[]){INT64_MIN, 0, 0}, .name = "User ID"}};
    write_file("more.csv", "a,x,2\n");
    cofi_input input = {
        .missing = "-1", .more_paths = (const char *[]){"more.csv"}, .more_count = 1};
    assert_ok(convert(input, (cofi_table){columns, 4, 3}));
    cr_assert_str_eq(exported(), "-9223372036854775808,-5,1.125 0,6,999 a,x,2 ");
    cr_assert_eq(info.unrated, 1);

    bool needed[4];
    cofi_table_needs(&(cofi_input){.table = &(cofi_table){columns, 4, 3}}, needed);
    cr_assert(needed[0] && !needed[1] && needed[2] && needed[3]);
}

Test(table, declares_ids_from_zero)
{
    const cofi_column columns[] = {{COFI_UINT8, (uint8_t[]){0}}, {COFI_UINT32, (uint32_t[]){2}}};
    assert_ok(convert((cofi_input){0}, (cofi_table){columns, 2, 1, .users = 70000, .items = 3}));
    cr_assert(info.users == 70000 && info.items == 3 && info.ratings == 1 && info.counts);
}

Test(table, names_the_bad_row_or_skips_it)
{
    enum { ROWS = 20000 };
    static float users[ROWS];
    static double ratings[ROWS];
    for (int i = 0; i < ROWS; i++)
        users[i] = (float)i;
    const cofi_column columns[] = {
        {COFI_FLOAT, users}, {COFI_FLOAT, users}, {COFI_DOUBLE, ratings}};
    cofi_table table = {columns, 3, ROWS, .name = "stars"};
    ratings[17000] = 1e99;
    cr_assert_eq(convert((cofi_input){0}, table), COFI_BAD_INPUT);
    assert_contains(error.message, "stars:17001: rating \"1e+99\" is beyond the limit of 1e30");
    users[9000] = 0x1p24F;
    cr_assert_eq(convert((cofi_input){0}, table), COFI_BAD_INPUT);
    assert_contains(error.message, "stars:9001: the user id 16777216 is not a whole number that");
    assert_ok(convert((cofi_input){.skip_bad_rows = true}, table));
    cr_assert(info.bad_rows == 2 && info.ratings == ROWS - 2);
    users[12000] = 4;
    cr_assert_eq(
        convert((cofi_input){.skip_bad_rows = true, .duplicates = COFI_DUPLICATES_ERROR}, table),
        COFI_BAD_INPUT);
    assert_contains(error.message, "stars:12001: this pair is already rated, at stars:5");
}

Test(table, refuses_what_it_cannot_read_safely)
{
    const cofi_text label = {"a", 1};
    cofi_column columns[] = {{COFI_INT8, (int8_t[]){0, 1}, .labels = &label, .label_count = 1},
                             {COFI_INT8, (int8_t[]){0, 0}}};
    cofi_table table = {columns, 2, 2};
    cr_assert_eq(convert((cofi_input){.skip_bad_rows = true}, table), COFI_BAD_ARGUMENT);
    assert_contains(error.message, "table:2: the value is past the last of its column's 1 labels");
    cr_assert_eq(convert((cofi_input){"r.csv"}, (cofi_table){columns, 2, 1}), COFI_BAD_ARGUMENT);
    cr_assert_eq(convert((cofi_input){0}, (cofi_table){columns, 2, 0}), COFI_BAD_INPUT);
    columns[0].type = COFI_FLOAT;
    cr_assert_eq(convert((cofi_input){0}, table), COFI_BAD_ARGUMENT);
}
