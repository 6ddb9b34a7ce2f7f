#include "support/support.h"

SUITE(bytes);

static const char *const packers[] = {"gzip -c r.csv", "zstd -qc r.csv", "xz -c r.csv",
                                      "bzip2 -c r.csv", "zip -q - r.csv | cat"};

Test(bytes, give_the_same_store_however_they_are_packed)
{
    make_ratings("r.csv", 2000, 900, 60000);
    succeed("cofi convert r.csv -o plain");
    const char *same = "cmp data/*.csr plain/*.csr && cmp data/*.users plain/*.users";
    for (size_t i = 0; i < COUNT_OF(packers); i++)
        succeed("%s > packed && cofi convert packed -o data --force && %s && cat packed | cofi "
                "convert - -o data --force && %s",
                packers[i], same, same);
    succeed("iconv -t UTF-16 r.csv | gzip | cofi convert - -o data --force && %s", same);
    succeed("{ head -n 9 r.csv | gzip; tail -n +10 r.csv | gzip; } | cofi convert - -o data "
            "--force && %s",
            same);
    succeed("head -n 9 r.csv | xz > a && tail -n +10 r.csv | tr , '\\t' > b && cofi convert a b -o "
            "data --force && %s",
            same);
    succeed("sed '1s/$/,note/; 2,$s/$/,\"one\\n1,2,3,\"\"\\n\"/' r.csv | cofi convert - -o data "
            "--force && %s",
            same);
}

Test(bytes, that_are_truncated_or_corrupt_are_errors)
{
    make_ratings("r.csv", 200, 90, 6000);
    for (size_t i = 0; i < COUNT_OF(packers); i++) {
        succeed("%s > packed && head -c -3 packed > short && head -c 3000 packed > shorter",
                packers[i]);
        flip_byte("packed", 2000);
        expect_failure("cofi convert packed -o data --skip-bad-rows", 1, "truncated or corrupt");
        expect_failure("cofi convert short -o data", 1, "truncated or corrupt");
        expect_failure("cofi convert - -o data < shorter", 1, "truncated or corrupt");
    }
    succeed("gzip -c r.csv > packed");
    flip_byte("packed", -6); /* in the CRC */
    expect_failure("cofi convert packed -o data", 1, "truncated or corrupt");
}

Test(bytes, of_each_movielens_layout_come_with_titles)
{
    const struct {
        const char *ratings_name, *ratings, *titles_name, *titles, *others;
    } sets[] = {
        {"u.data", "7\t1\t4\t881250949\n", "u.item",
         "1|L\xE9on, le (1994)|01-Jan-1994||http://x|0|1\n", "u1.base README"},
        {"ratings.dat", "7::1::4::978300760\n", "movies.dat",
         "1::L\xE9on, le (1994)::Crime|Drama\n", "users.dat README"},
        {"ratings.dat", "7::1::4::978300760\n", "movies.dat",
         "1::L\xC3\xA9on, le (1994)::Crime|Drama\n", "tags.dat README.html"},
        {"ratings.csv", "userId,movieId,rating,timestamp\r\n7,1,4.0,964982703\r\n", "movies.csv",
         "movieId,title,genres\r\n1,\"L\xC3\xA9on, le (1994)\",Crime|Drama\r\n",
         "links.csv tags.csv"},
    };
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        write_file(sets[i].ratings_name, sets[i].ratings);
        write_file(sets[i].titles_name, sets[i].titles);
        succeed("rm -rf ml ml.zip; mkdir ml; touch %s; mv %s %s %s ml; zip -qr ml.zip ml",
                sets[i].others, sets[i].others, sets[i].ratings_name, sets[i].titles_name);
        for (int zipped = 0; zipped < 2; zipped++) {
            cr_assert_str_eq(stored(zipped ? "ml.zip" : "ml"), "7,1,4 ");
            cr_assert_str_eq(succeed("cofi export data --format titles"),
                             "item,name\n1,\"L\xC3\xA9on, le (1994)\"\n");
        }
    }
    succeed("cofi train ml.zip -o m && cofi eval m ml && cofi verify m");
    expect_failure("rm ml/ratings.csv; cofi convert ml -o other", 1, "ml holds 3 files");
}

Test(bytes, names_a_store_a_model_or_an_export_that_is_given_for_a_file)
{
    write_file("r.csv", "a,x,1\n");
    succeed("cofi convert r.csv -o data && cofi train data -o m && cofi export m -o tables && "
            "cofi export m --format npy -o arrays");
    expect_failure("cofi eval m data", 1, "data is a store, where a file is expected");
    expect_failure("cofi train r.csv -o n --validate data", 1, "cofi export data -o FILE");
    expect_failure("cofi split data --train a --test b", 1, "data is a store");
    expect_failure("cofi update m data -o n", 1, "data is a store");
    expect_failure("cofi predict m m", 1, "m is a model");
    expect_failure("cofi train r.csv -o n --init tables", 1, "tables is the export of a model");
    expect_failure("cofi train r.csv -o n --init arrays", 1, "arrays is the export of a model");
}

Test(bytes, lose_no_part_of_an_archive_silently)
{
    write_file("a.csv", "a,x,1\n");
    write_file("b.csv", "b,y,2\n");
    write_file("README", "Ratings.\n");
    succeed("zip -q two.zip a.csv b.csv && zip -q one.zip README a.csv");
    expect_failure("cofi convert - -o data < two.zip", 1, "several files");
    cr_assert_str_eq(stored("- < one.zip"), "a,x,1 ");

    succeed("bzip2 -c a.csv > first && bzip2 -c b.csv > second && cat first second > both");
    cr_assert_str_eq(stored("both"), "a,x,1 b,y,2 ");
    succeed("{ cat first; head -c 5 second; } > cut && { cat first; echo; cat second; } > damaged");
    expect_failure("cofi convert cut -o other", 1, "truncated or corrupt");
    expect_failure("cofi convert damaged -o other", 1, "truncated or corrupt");
}

Test(bytes, pass_over_zeros_after_gzip)
{
    succeed("{ echo a,x,1 | gzip; head -c 700 /dev/zero; } > padded");
    cr_assert_str_eq(stored("padded"), "a,x,1 ");
}
