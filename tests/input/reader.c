#include "input/reader.h"
#include "input/rating.h"
#include "support/support.h"

#include <stdlib.h>

SUITE(reader);

static bool keep(void *entries, const stamped_entry *more, size_t count, bool stamped,
                 cofi_error *failure)
{
    (void)stamped;
    return buffer_append(entries, more, count * sizeof *more, failure);
}

/* The rows as "user|item|rating ", or the error. */
static const char *read_as(const char *text, cofi_input input)
{
    static char rows[4096];
    job job;
    buffer kept = {0};
    input.path = "r.csv";
    if (text)
        write_file(input.path, text);
    assert_done(job_begin(&job, NULL, &error));
    reader *reader = reader_open(&input, READ_TO_STORE, &job, (allowance){3, 64 * MIB}, &error);
    bool ok = reader && reader_read_batch(reader, UINT64_MAX, keep, &kept, &error);
    char *at = rows;
    for (size_t i = 0; ok && i < kept.size / sizeof(stamped_entry); i++) {
        entry row = ((stamped_entry *)kept.data)[i].entry;
        cofi_text user = reader_id(reader, USERS, row.of[USERS]),
                  item = reader_id(reader, ITEMS, row.of[ITEMS]);
        at += sprintf(at, "%.*s|%.*s|%g ", (int)user.size, user.bytes, (int)item.size, item.bytes,
                      row.rating);
    }
    reader_close(reader);
    buffer_free(&kept);
    return ok ? rows : error.message;
}

static void expect_rows(const char *text, const char *expected)
{
    const char *found = read_as(text, (cofi_input){0});
    cr_expect(strncmp(found, expected, strlen(expected)) == 0, "%s\ngave: %s\nnot:  %s", text,
              found, expected);
}

Test(reader, takes_the_same_rows_however_they_are_saved)
{
    const char *const forms[] = {
        "a,x,4\nb,y,2.5\n",
        "a,x,4\nb,y,2.5",
        "a\tx\t4\nb\ty\t2.5\n",
        "a x 4\n  b   y \t2.5  \n",
        "a::x::4::978300760\nb::y::2.5::978300761\n",
        "a;x;4\r\nb;y;2.5\r\n",
        "a|x|4\nb|y|2.5\n",
        "\"a\";\"x\";\"4\"\r\n\"b\";\"y\";\"2.5\"\r\n",
        "\xEF\xBB\xBFuser,item,rating\na,x,4\nb,y,2.5\n",
        "\n\nuser_id , Item ID , Stars\n\n a , x , 4.0 \n,,\nb,y,+25e-1\n\n",
        "timestamp,rating,movieId,userId\n1,4,x,a\n2,2.5,y,b\n",
        ",user,item,liking\n0,a,x,4\n1,b,y,2.5\n",
        "Unnamed: 0.1,Unnamed: 0,u,i,rating\n0,0,a,x,4\n1,1,b,y,2.5\n",
        "MovieTitle,CustomerName,Rating\nx,a,4\ny,b,2.5\n",
        "a,x,4\rb,y,2.5\r",
        "a;x;4,0\nb;y;2,5\n",
        "a,x,\"4,0\",,\nb,y,\"2,5\"\n",
        "sep=;\nuser;item;score\na;x;4\nb;y;2,5\n",
        "Ratings for March 2024\nexported by the shop,,\n\ncustomer,asin,stars\na,x,4\nb,y,2.5\n",
        "# made by hand\n#\na,x,4\n# c,z,1\nb,y,2.5\n",
        "# user item rating\na x 4.000e+00\nb y 2.500e+00\n",
        "user,item,rating\na,x,4\nuser,item,rating\nb,y,2.5\n",
        "Unnamed: 0,userName,userId,title,movieId,rating\n0,Al,a,Ex,x,4\n1,Bo,b,Why,y,2.5\n",
        "user,review,item,rating\na,\"one\n\"\"two\"\",3,4\n\",x,4\nb,,y,2.5\n",
        "user,item,rating,note\na,x,4,\"good, really\"\nb,y,2.5,\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        expect_rows(forms[i], "a|x|4 b|y|2.5 ");
}

Test(reader, keeps_ids_as_typed)
{
    expect_rows("007,1,4\n7,1,3\n", "007|1|4 7|1|3 ");
    expect_rows("9007199254740992,x,1\n9007199254740993,x,2\n",
                "9007199254740992|x|1 9007199254740993|x|2 ");
    expect_rows("caf\xE9,New York City,1\nuser,a:b,2\n", "caf\xE9|New York City|1 user|a:b|2 ");
    expect_rows("\"1\";\"\\\"88\\\"\";\"0\"\n", "1|\\\"88\\\"|0 ");
    expect_rows("\"say \"\"hi\"\"\",\"a,b\",1\n", "say \"hi\"|a,b|1 ");
    expect_rows("urn:a::http://x::1\n", "urn:a|http://x|1 ");
}

Test(reader, skips_unrated_rows_and_keeps_zeros)
{
    expect_rows("a,x,\na,y,?\na,z,NA\nb,x,NaN\nb,y,null\nb,z,0\nc,z,-0.0\n", "b|z|0 c|z|0 ");
}

Test(reader, names_the_line_and_the_cause)
{
    expect_rows("a,x,1\nb,x,five\n", "r.csv:2: rating \"five\" is not a number (--skip-bad-rows");
    expect_rows("a,x,1,\"\n\n\"\nb,x,five,\n", "r.csv:4: rating");
    expect_rows("a,x,1\nb,\"x,4\nc,\"y\",3\n", "r.csv:2: a quote is not closed");
    expect_rows("a\tx\t1,234\n", "r.csv:1: rating \"1,234\" could have");
    expect_rows("review,author,hotel,rating\n1,al,x,4\n",
                "r.csv: more than one column could be the user");
    expect_rows("0,10,20,4\n1,10,21,3\n", "r.csv: more than one column could be the rating");
    expect_rows("0,1,2\n10,20,4\n", "r.csv: the first row, 0,1,2, could be");
    expect_rows("a;x;13.883\na;y;883\n", "r.csv: the points in column 3 could mark thousands");
    expect_rows("1,2,978300760\n", "r.csv: column 3 looks like times");
    expect_rows("user,item,rating,score\na,x,1,2\n",
                "r.csv: more than one column could be the rating");
    expect_rows("user,item,rating,r\xE9gion\na,x,1,2\n",
                "r.csv:1: the header is not UTF-8 (--encoding");
    expect_rows("a,x,five\nb,x,1\n", "r.csv:1: rating \"five\" is not a number");
    expect_rows("user,item,rating\n\na,x,inf\n", "r.csv:3: rating \"inf\" is beyond");
    expect_rows("a,x,1e99\n", "r.csv:1: rating \"1e99\" is beyond");
    expect_rows("a,x,1\nb,x,4,5\n", "r.csv:2: the row has 4 columns, not 3");
    expect_rows("a,x,1\n,x,4\n", "r.csv:2: the user id is empty");
    expect_rows("a,x,1\nb,\"x,4\n", "r.csv:2: a quote is not closed");
    expect_rows("a,x,1\nb,x,\033[2J\n", "r.csv:2: rating \"?[2J\"");
    expect_rows("", "r.csv is empty");
    expect_rows("user,item,rating\n", "r.csv has a header and no rows");
    expect_rows("a,x,?\n", "r.csv has no ratings");
}

Test(reader, takes_two_columns_as_interactions)
{
    expect_rows("#tag,x\nb,y\n", "#tag|x|1 b|y|1 ");
    expect_rows("user,item,date\na,x,2020-01-01\n", "a|x|1 ");
    cr_assert_str_eq(read_as("1,2,978300760\n", (cofi_input){.rating_column = "none"}), "1|2|1 ");
}

Test(reader, follows_the_options)
{
    cr_assert_str_eq(read_as("a,x,0.0\na,y,3\n", (cofi_input){.missing = "0"}), "a|y|3 ");
    cr_assert_str_eq(read_as("a,x,-\na,y,3\n", (cofi_input){.missing = "-", .transpose = true}),
                     "y|a|3 ");
    cr_assert_str_eq(read_as("a,b~x,y~3\n", (cofi_input){.separator = "~"}), "a,b|x,y|3 ");
    cr_assert_str_eq(read_as("caf\xE9,x,3\n", (cofi_input){.encoding = "latin1"}),
                     "caf\xC3\xA9|x|3 ");
}

Test(reader, counts_lines_across_pieces)
{
    make_ratings("r.csv", 1000, 500, 100000);
    succeed("echo 1,1,five >> r.csv");
    expect_rows(NULL, "r.csv:100002: rating");
}

Test(reader, refuses_ids_and_lines_past_the_limits)
{
    succeed("printf 'a,x,1\\na,%%01025d,1\\n' 0 > r.csv");
    expect_rows(NULL, "r.csv:2: the item id is longer than 1024 bytes");
    succeed("printf 'a,x,1\\na,x,%%0300000d\\n' 0 > r.csv");
    expect_rows(NULL, "r.csv:2: the line is longer than 262144 bytes");
    expect_failure("yes | tr -d '\\n' | cofi convert - -o data", 1,
                   "standard input:1: the line is longer");
}

Test(reader, asks_when_the_rating_column_is_in_doubt)
{
    const char *text = "user,item,food,service\na,x,1,2\n";
    expect_rows(text, "r.csv: more than one column could be the rating (--rating-column");
    cr_assert_str_eq(read_as(text, (cofi_input){.rating_column = "Service"}), "a|x|2 ");
    cr_assert_str_eq(read_as("1,x,a\n", (cofi_input){NULL, "3", "2", "1"}), "a|x|1 ");
}

Test(reader, rounds_ratings_as_strtof_does)
{
    size_t wrong = 0;
    for (uint64_t i = 0; i < 200000; i++) {
        char text[32];
        float parsed = 0;
        double value = (random_uniform(random_at(1, i)) - 0.5) * pow(10, (double)(i % 8));
        int size = snprintf(text, sizeof text, "%.*f", (int)(random_at(2, i) % 8), value);
        wrong += rating_parse((cofi_text){text, (size_t)size}, false, &parsed) != RATING_GIVEN ||
                 parsed != strtof(text, NULL);
    }
    cr_assert_eq(wrong, 0);
}

Test(reader, takes_words_above_a_column_of_numbers_as_a_header)
{
    expect_rows("kunde,artikel\n1,x\n2,y\n", "1|x|1 2|y|1 ");
    expect_rows("kunde,artikel\na,1\nb,2\n", "a|1|1 b|2|1 ");
    expect_rows("kunde,artikel,note\na,1,4\nb,2,3\n", "a|1|4 b|2|3 ");
    expect_rows("a,034545104X\na,0155061224\nb,0446520802\n", "a|034545104X|1 ");
    expect_rows("a,x\na,1\nb,y\nb,2\n", "a|x|1 ");
}

Test(reader, leaves_out_the_ratings_of_the_netflix_layout_on_request)
{
    cr_assert_str_eq(read_as("7:\n1,3,2005-09-06\n", (cofi_input){.rating_column = "none"}),
                     "1|7|1 ");
}
