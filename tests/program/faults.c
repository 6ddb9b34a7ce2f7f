/* Fails, or kills the program at, each write, sync, rename and allocation in turn. */
#include "support/support.h"

#include <stdlib.h>
#include <unistd.h>

SUITE(faults);

#define TRAIN "train r.csv -o m --rank 3 --epochs 3 --checkpoint-every 0 --validate r.csv -q"

/* What must hold after the fault, and how to recover. `succeeded` is whether it exited with 0. */
typedef void aftermath(bool succeeded);

static digest old_model, new_model;

static void prepare(void)
{
    write_file("old.csv", "c,z,2\n");
    write_file("r.csv", "a,x,1\nb,x,4\nb,y,2\nb,y,3\n");
    succeed("cofi train old.csv -o old && cofi " TRAIN
            " && mv m new && cofi convert r.csv -o store");
    old_model = digest_of("old");
    new_model = digest_of("new");
}

static void inject_each(const char *kind, const char *setup, const char *command, aftermath *check)
{
    int nth = 1, step = SANITIZED ? 5 : 1;
    /* jansson allocates thousands of times, and every failure takes one of a few paths. */
    step *= strcmp(kind, "json") == 0 ? 29 : 1;
    for (;; nth += step) {
        const outcome *result = run("rm -rf m; %s; FAULT='%s %d' exec cofi-faulty %s --threads 1",
                                    setup, kind, nth, command);
        if (!strstr(result->err, "injected"))
            break;
        bool reported = result->status == 1 && strstr(result->err, "cofi: ");
        cr_assert(strcmp(kind, "kill") == 0 || result->status == 0 || reported,
                  "%s %d: status %d: %s", kind, nth, result->status, result->err);
        cr_assert_not(strstr(result->err, "damaged"), "%s %d: %s", kind, nth, result->err);
        check(result->status == 0);
    }
    cr_assert_gt(nth, 10);
}

static void inject_all(const char *setup, const char *command, aftermath *check)
{
    prepare();
    const char *const kinds[] = {"disk", "memory", "json", "kill"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        inject_each(kinds[i], setup, command, check);
}

static void assert_tidy(uint64_t files)
{
    cofi_verified verified;
    assert_ok(cofi_verify("m", NULL, &verified, &error));
    cr_assert_eq(verified.files, files);
    succeed("[ $(ls -A m | wc -l) = %d ] && [ ! -e .m.cofi-partial ]", (int)files);
}

static void after_convert(bool succeeded)
{
    cofi_info info;
    cofi_verified verified;
    if (succeeded || access("m", F_OK) == 0) {
        assert_ok(cofi_verify("m", NULL, &verified, &error));
        assert_ok(cofi_describe("m", &info, &error));
        cr_assert(info.store.ratings == 3 || (!succeeded && info.store.ratings == 1));
    }
    cofi_convert_options options = {true, {.threads = 1}};
    assert_ok(cofi_convert(&(cofi_input){"r.csv"}, "m", &options, NULL, &error));
    assert_tidy(6);
}

static void after_train(bool succeeded)
{
    cofi_run_options options = {{.threads = 1}, .checkpoint_every = NAN};
    if (!succeeded && access("m", F_OK) != 0)
        succeed("cofi " TRAIN);
    else
        assert_ok(cofi_resume("m", 0, &options, NULL, &error));
    assert_digest("m", new_model);
    assert_tidy(8);
}

static void after_forced_train(bool succeeded)
{
    cofi_verified verified;
    assert_ok(cofi_verify("m", NULL, &verified, &error));
    cr_assert(has_digest("m", new_model) || (!succeeded && has_digest("m", old_model)));
    assert_ok(cofi_resume("m", 0, &(cofi_run_options){{.threads = 1}, .checkpoint_every = NAN},
                          NULL, &error));
    cr_assert(has_digest("m", new_model) || has_digest("m", old_model));
    assert_tidy(has_digest("m", new_model) ? 8 : 7);
}

static void after_extension(bool succeeded)
{
    (void)succeeded;
    if (access("extended", F_OK) != 0)
        succeed("cp -r new extended && cofi resume extended --epochs 5");
    assert_ok(cofi_resume("m", 5, &(cofi_run_options){{.threads = 1}, .checkpoint_every = NAN},
                          NULL, &error));
    assert_digest("m", digest_of("extended"));
    assert_tidy(8);
}

#define UPDATE "update m more.csv old.csv -o m --force --duplicates sum --epochs 1 -q"

static void after_update(bool succeeded)
{
    digest updated = digest_of("updated");
    cr_assert(has_digest("m", updated) || (!succeeded && has_digest("m", digest_of("base"))));
    succeed("cofi " UPDATE " --threads 1 && cofi verify m && [ $(ls -A m | wc -l) = 7 ]");
    assert_digest("m", updated);
}

static void after_predict(bool succeeded)
{
    cr_assert(!succeeded || access("m", F_OK) == 0);
    succeed("[ ! -e .m.cofi-partial ] && { [ ! -e m ] || cofi predict new r.csv | cmp - m; }");
}

static void after_split(bool succeeded)
{
    cr_assert(!succeeded || (access("m", F_OK) == 0 && access("t", F_OK) == 0));
    succeed("{ [ ! -e m ] || cmp m whole.m; } && { [ ! -e t ] || cmp t whole.t; }");
}

Test(faults, leave_a_new_store_whole_or_absent)
{
    inject_all("true", "convert r.csv -o m", after_convert);
}

Test(faults, leave_a_replaced_store_old_or_new)
{
    inject_all("cofi convert old.csv -o m", "convert r.csv -o m --force", after_convert);
}

Test(faults, leave_a_run_that_resumes_to_the_same_model)
{
    inject_all("true", TRAIN, after_train);
}

Test(faults, leave_a_replaced_model_old_or_new)
{
    inject_all("cp -r old m",
               "train store -o m --force --rank 3 --epochs 3 --checkpoint-every 0 --validate r.csv",
               after_forced_train);
}

Test(faults, leave_an_extension_that_resumes_to_the_same_model)
{
    inject_all("cp -r new m", "resume m --epochs 5 --checkpoint-every 0", after_extension);
}

Test(faults, leave_an_update_that_can_be_repeated)
{
    write_file("more.csv", "c,z,1\nd,z,1\n");
    succeed("(echo c,z,2; seq 20 | sed 's/$/,z,3/') | cofi train - -o m && cp -r m base && "
            "echo c,z,2 > old.csv && cofi " UPDATE " && mv m updated");
    inject_all("cp -r base m", UPDATE, after_update);
}

Test(faults, leave_predictions_whole_or_absent)
{
    prepare();
    inject_each("memory", "true", "predict new r.csv -o m", after_predict);
}

Test(faults, leave_each_side_of_a_split_whole_or_absent)
{
    make_ratings("r.csv", 20, 20, 100);
    succeed("cofi split r.csv --train whole.m --test whole.t");
    inject_each("memory", "rm -f t", "split r.csv --train m --test t", after_split);
}

Test(faults, such_as_a_file_size_limit_keep_the_last_checkpoint)
{
    make_ratings("r.csv", 3000, 2000, 20000);
    succeed("cofi train r.csv -o m --epochs 2");
    digest before = digest_of("m");
    expect_failure("ulimit -f 100; cofi resume m --epochs 4", 1, "File too large");
    assert_contains(succeed("cofi info m"), before.text);
    succeed("cofi eval m r.csv && cofi resume m");
}

Test(faults, such_as_no_room_for_the_live_factors_come_before_the_first_epoch)
{
    make_ratings("r.csv", 30000, 2000, 60000);
    succeed("cofi convert r.csv -o data");
    expect_failure("ulimit -f 4000; cofi train data -o m --rank 512 --memory 56M", 1,
                   "cannot reserve");
}
