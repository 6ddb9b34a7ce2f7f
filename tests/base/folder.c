#include "support/support.h"

#include <sys/stat.h>
#include <unistd.h>

SUITE(folder);

Test(folder, is_replaced_only_with_force)
{
    write_file("one.csv", "a,x,1\n");
    write_file("two.csv", "a,x,1\nb,x,2\n");
    succeed("cofi convert one.csv -o data && echo mine > data/notes.txt");
    expect_failure("cofi convert two.csv -o data", 1, "--force");
    cr_assert_eq(json_figure(succeed("cofi info data --json"), "ratings"), 1);
    cr_assert_eq(json_figure(succeed("cofi convert two.csv -o data/ --force --json"), "ratings"),
                 2);
    cr_assert_str_eq(succeed("cat data/notes.txt; ls data | wc -l"), "mine\n7\n");
}

Test(folder, that_cofi_did_not_write_is_never_replaced)
{
    write_file("r.csv", "a,x,1\n");
    succeed("mkdir photos app && touch photos/cat.jpg && echo {} > app/manifest.json");
    expect_failure("cofi convert r.csv -o photos --force", 1, "did not write");
    expect_failure("cofi train r.csv -o app --force", 1, "did not write");
    expect_failure("cofi convert r.csv -o r.csv --force", 1, "is a file");
    expect_failure("cofi convert r.csv -o data && cofi train data -o data --force", 1,
                   "is a store");
    cr_assert_str_eq(succeed("ls photos; cat app/* r.csv"), "cat.jpg\n{}\na,x,1\n");
}

Test(folder, may_be_an_empty_one)
{
    write_file("r.csv", "a,x,1\n");
    succeed("mkdir empty && cofi train r.csv -o empty && cofi verify empty");
}

Test(folder, that_cannot_be_written_fails_before_any_work)
{
    enum { NOBODY = 65534 };
    uid_t user = geteuid();
    write_file("r.csv", "a,x,1\nb,x,2\n");
    succeed("cofi train r.csv -o m && chmod 555 m && chmod 555 .");
    cr_assert(user != 0 || seteuid(NOBODY) == 0);

    cofi_train_options options = cofi_train_defaults();
    options.force = true;
    cr_assert_eq(cofi_train(&(cofi_input){"r.csv"}, "new", &options, NULL, &error), COFI_SYSTEM);
    cr_assert_str_eq(error.message, "cannot create new: Permission denied");
    cr_assert_eq(cofi_train(&(cofi_input){"r.csv"}, "m", &options, NULL, &error), COFI_SYSTEM);
    cr_assert_str_eq(error.message, "cannot write in m: Permission denied");

    cr_assert(seteuid(user) == 0 && chmod(".", 0700) == 0);
    succeed("cofi eval m r.csv && chmod 700 m");
}

Test(folder, admits_one_writer)
{
    write_file("r.csv", "a,x,1\n");
    succeed("mkfifo slow");
    for (int round = 0; round < 2; round++) {
        pid_t first = start("exec cofi convert slow -o data --force");
        FILE *slow = fopen("slow", "we"); /* opens once the first writer holds the lock */
        expect_failure("cofi convert r.csv -o data --force", 1, "being written by another process");
        cr_assert(slow && fputs("b,y,2\n", slow) >= 0 && fclose(slow) == 0);
        cr_assert_eq(finish(first)->status, 0);
    }
}

Test(folder, output_files_appear_whole_or_not_at_all)
{
    write_file("r.csv", "a,x,1\n");
    write_file("bad.csv", "a,x\nb\n");
    succeed("cofi train r.csv -o m && echo old > kept && chmod 600 kept && ln -s kept link");
    expect_failure("cofi predict m bad.csv -o link", 1, "bad.csv:2");
    expect_failure("cofi predict m bad.csv -o new", 1, "bad.csv:2");
    cr_assert_str_eq(succeed("cat kept; ls -A | grep -c -e new -e partial; true"), "old\n0\n");
    cr_assert_str_eq(succeed("cofi predict m r.csv -o link; head -n 1 kept; stat -c %%a kept"),
                     "user,item,prediction\n600\n");
}
