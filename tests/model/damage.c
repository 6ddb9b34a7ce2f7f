#include "support/support.h"

#include <sys/stat.h>

SUITE(damage);

static long size_of(const char *path)
{
    struct stat status = {0};
    cr_assert_eq(stat(path, &status), 0);
    return status.st_size;
}

static cofi_status evaluate(const char *path, double *rmse)
{
    cofi_model *model = NULL;
    cofi_metrics metrics = {0};
    cofi_runtime runtime = {.threads = 1};
    cofi_status status = cofi_model_open(path, &runtime, &model, &error);
    if (status == COFI_OK)
        status = cofi_evaluate(
            model, &(cofi_input){"r.csv"},
            &(cofi_eval_options){.relevant_from = NAN, .popularity = NAN, .runtime = runtime},
            &metrics, &error);
    cofi_model_close(model);
    *rmse = metrics.all.rmse;
    return status;
}

Test(damage, to_any_byte_is_found_and_never_gives_a_wrong_number)
{
    double right, found;
    cofi_verified verified;
    write_file("r.csv", "a,x,1\nb,x,4\nb,y,2\n");
    succeed("cofi train r.csv -o m --validate r.csv --rank 2");
    assert_ok(evaluate("m", &right));

    const char *const keys[] = {".current.store.user_ids", ".current.store.item_ids",
                                ".current.store.csr",      ".current.store.csc",
                                ".current.validation",     ".current.store.history.inputs",
                                ".current.newest.factors", NULL};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *path = keys[i] ? file_in("m", keys[i]) : "m/manifest.json";
        long size = size_of(path);
        for (long at = 0; at<size; at += size> 1000 ? 13 : 1) {
            flip_byte(path, at);
            cr_assert(evaluate("m", &found) != COFI_OK || found == right, "%s at %ld", path, at);
            cr_assert_neq(cofi_verify("m", NULL, &verified, &error), COFI_OK, "%s at %ld", path,
                          at);
            assert_contains(error.message, path + strlen("m/"));
            flip_byte(path, at);
        }
    }
    assert_ok(cofi_verify("m", NULL, &verified, &error));
    cr_assert_eq(verified.files, COUNT_OF(keys));
}

Test(damage, by_truncation_loss_or_exchange_names_the_file)
{
    make_ratings("r.csv", 50, 40, 600);
    succeed("cofi train r.csv -o good && cofi train r.csv -o other --seed 2");
    const char *const harms[] = {"truncate -s -1 $f", "truncate -s 0 $f", "rm $f", "echo >> $f",
                                 "cp other/*.factors $f"};
    for (size_t i = 0; i < COUNT_OF(harms); i++) {
        succeed("rm -rf m && cp -r good m && f=%s && %s", "$(echo m/*.factors)", harms[i]);
        expect_failure("cofi resume m", 1, file_in("m", ".current.newest.factors"));
        expect_failure("cofi eval m r.csv", 1, file_in("m", ".current.newest.factors"));
        expect_failure("cofi verify m", 1, file_in("m", ".current.newest.factors"));
    }
}

Test(damage, to_a_tile_stops_training)
{
    make_ratings("r.csv", 50, 40, 600);
    succeed("cofi convert r.csv -o data");
    flip_byte(file_in("data", ".csr"), 100);
    expect_failure("cofi train data -o m", 1, ".csr is damaged");
}

Test(damage, is_not_what_a_newer_format_is_called)
{
    write_file("r.csv", "a,x,1\n");
    succeed("cofi train r.csv -o m && sed -i '1s/\"version\": 1/\"version\": 2/' m/manifest.json");
    expect_failure("cofi info m", 1, "m/manifest.json has format version 2");
    expect_failure("cofi resume m", 1, "use a newer cofi");
}

static bool stop_after_three_epochs(void *context, const cofi_progress *progress)
{
    (void)context;
    return strcmp(progress->stage, "training") != 0 || progress->done < progress->total * 3 / 20;
}

Test(damage, to_the_newest_checkpoint_falls_back_to_the_one_before)
{
    make_ratings("r.csv", 200, 100, 5000);
    succeed("cofi train r.csv -o undisturbed");
    cofi_train_options options = cofi_train_defaults();
    options.run = (cofi_run_options){.runtime.on_progress = stop_after_three_epochs};
    cr_assert_eq(cofi_train(&(cofi_input){"r.csv"}, "m", &options, NULL, &error), COFI_CANCELLED);
    flip_byte(file_in("m", ".current.newest.factors"), 5000);

    expect_failure("cofi verify m", 1, file_in("m", ".current.newest.factors"));
    expect_failure("cofi eval m r.csv", 0, "using the checkpoint before it, with 2 epochs done");
    succeed("cp -r m hopeless");
    expect_failure("cofi resume m", 0, "using the checkpoint before it");
    assert_digest("m", digest_of("undisturbed"));
    succeed("cofi verify m");

    flip_byte(file_in("hopeless", ".current.previous.factors"), 5000);
    expect_failure("cofi resume hopeless", 1, file_in("hopeless", ".current.previous.factors"));
}
