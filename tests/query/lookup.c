#include "support/support.h"

static void train_on_films(void)
{
    enter_scratch_folder();
    write_file("titles.csv", "movieId,title\n1,\"Matrix, The (1999)\"\n2,Heat (1995)\n3,\"Heat, "
                             "The (2013)\"\n4,Hamlet (1948)\n5,Hamlet (1996)\n"
                             "6,\"Amelie (Fabuleux destin d'Amélie Poulain, Le) (2001)\"\n7,Seven "
                             "(a.k.a. Se7en) (1995)\n8,Blade Runner (1982)\n"
                             "9,Blade Runner 2049 (2017)\n10,300 (2007)\n11,Брат (1997)\n12,=Fast "
                             "& Furious <b> (2009)\n");
    succeed("seq 12 | awk '{ print \"a,\" $1 \",4\"; print \"b,\" $1 \",\" $1 %% 5 }' | cofi train "
            "- -o m --names titles.csv");
}

TestSuite(lookup, .init = train_on_films, .fini = leave_scratch_folder);

Test(lookup, finds_a_title_whatever_its_case_year_or_article)
{
    const char *const names[][2] = {{"The Matrix", "1"},
                                    {"matrix", "1"},
                                    {"MATRIX, THE (1998)", "1"},
                                    {"Heat", "2"},
                                    {"the heat", "3"},
                                    {"Heat (2013)", "3"},
                                    {"hamlet 1996", "5"},
                                    {"AMÉLIE", "6"},
                                    {"Le fabuleux destin d’Amelie Poulain", "6"},
                                    {"se7en", "7"},
                                    {"Blade Runner", "8"},
                                    {"blade runner 2049", "9"},
                                    {"300 (2007)", "10"},
                                    {"брат", "11"},
                                    {"fast and furious b", "12"},
                                    {"4", "4"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        cr_expect_str_eq(
            succeed("cofi similar m -n 1 --item '%s' | tail -n 1 | cut -d, -f1 | tr -d '\\n'",
                    names[i][0]),
            names[i][1], "%s", names[i][0]);
}

Test(lookup, lists_near_matches_of_an_ambiguous_or_unknown_title)
{
    expect_failure("cofi similar m --item Hamlet", 1,
                   "more than one of the model's items; near matches: \"Hamlet (19");
    expect_failure("cofi similar m --item Matirx", 1,
                   "near matches: \"Matrix, The (1999)\" (id 1)");
    expect_failure("cofi similar m --item 'Blade Runner 2050'", 1,
                   "\"Blade Runner 2049 (2017)\" (id 9)");
    expect_failure("cofi similar m --item 30.0", 1, "is none");
    expect_failure("cofi similar m --item 300", 1, "\"300 (2007)\" (id 10)");
    expect_failure("printf 'Heat,5\\nMatirx,4\\n' | cofi recommend m --ratings -", 1, "(id 1)");
}

Test(lookup, reads_one_persons_ratings_as_they_type_them)
{
    succeed("printf 'user,item,rating\\nnew,1,5\\nnew,8,1.5\\n' | cofi recommend m --ratings - -o "
            "clean");
    assert_contains(succeed("cat clean"), ",\"'=Fast & Furious <b> (2009)\"\n");
    const char *const files[] = {"1,5\n8,1.5\n",
                                 "title,rating\n\"Matrix, The\",5\nBlade Runner,1.5\n",
                                 "Matrix, The (1999), 5\r\nBlade Runner, 1.5",
                                 "The Matrix 5\nBlade Runner 1.5\n",
                                 "rating;movie\n5;matrix\n1,5;blade runner\n",
                                 "1\t2\n8\t1.5\n999\t3\nmatrix\t5\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        write_file("mine.csv", files[i]);
        cr_expect_eq(run("cofi recommend m --ratings mine.csv | cmp - clean")->status, 0, "%s",
                     files[i]);
    }
    expect_failure("printf 'The Matrix\\nHeat\\n' | cofi recommend m --ratings -", 1,
                   "has no ratings");
}
