#include "support/support.h"

SUITE(overwrite);

#define CONTENTS "cat r.csv ids set/* m/* data/* | cksum"

static void make_files(void)
{
    make_ratings("r.csv", 30, 20, 300);
    succeed("cofi convert r.csv -o data && cofi train data -o m --epochs 1 && echo 1 > ids && "
            "mkdir set && cp r.csv set/ratings.csv && echo 1,Up > set/movies.csv && "
            "ln -s r.csv link && ln -s m/manifest.json inner && ln -s m alias && " CONTENTS
            " > before");
}

Test(overwrite, no_command_writes_over_what_it_reads)
{
    static const char *const commands[] = {
        "cofi predict m r.csv -o r.csv",
        "cofi predict m ids r.csv -o set/../r.csv",
        "cofi predict m - -o r.csv < r.csv",
        "cofi predict m r.csv >> r.csv",
        "cofi eval m link -o r.csv",
        "cofi eval m r.csv -o link",
        "cofi eval m set -o set/ratings.csv",
        "cofi eval m r.csv --top 3 --candidates ids -o ids",
        "cofi recommend m --users ids -o ids",
        "cofi recommend m --ratings r.csv -o r.csv",
        "cofi recommend m --all --allow ids -o ids",
        "cofi similar m --all --deny ids -o ids",
        "cofi report m r.csv -o r.csv",
        "cofi cost r.csv --init m --gradient r.csv",
        "cofi cost data --init ids -o ids",
        "cofi tune set -o set/movies.csv",
        "cofi tune r.csv --names ids -o ids",
        "cofi split r.csv --train a --test b -o r.csv",
    };
    make_files();
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        expect_failure(commands[i], 2, "is an input");

    cofi_model *model;
    assert_ok(cofi_model_open("m", NULL, &model, &error));
    cr_assert_eq(cofi_report(model, "link", &(cofi_report_options){.test = {"r.csv"}}, &error),
                 COFI_BAD_ARGUMENT);
    cofi_model_close(model);
    succeed(CONTENTS " | cmp - before");
}

Test(overwrite, no_command_writes_over_a_file_of_a_store_or_a_model)
{
    static const char *const commands[] = {
        "cofi info m -o m/manifest.json",
        "cofi verify m -o inner",
        "cd m && cofi resume . -o manifest.json",
        "cofi export m --format mat -o m/*.factors",
        "cofi export data -o data/*.csr",
        "cofi heatmap m -o alias/manifest.json",
        "cofi report m -o m/cofi-99.factors",
        "cofi cost data --init m --gradient data/manifest.json",
        "cofi split r.csv --train a --test data/manifest.json",
        "cofi synth --users 2 --items 2 --ratings 3 -o data/manifest.json",
    };
    make_files();
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        expect_failure(commands[i], 2, "is part of a");
    succeed(CONTENTS " | cmp - before");
    succeed("cofi info m -o m/notes.csv && cofi info m -o set/manifest.json && cofi verify m");
}

Test(overwrite, appends_to_a_log_that_standard_output_names)
{
    write_file("r.csv", "a,x,1\n");
    write_file("log", "earlier\n");
    succeed("cofi convert r.csv -o data && cofi export data -o /dev/stdout >> log");
    cr_assert_str_eq(succeed("cat log"), "earlier\nuser,item,rating\na,x,1\n");
}
