#include "support/support.h"

SUITE(predict);

typedef struct {
    size_t count;
    cofi_prediction kept[8];
} predictions;

static bool keep(void *context, const cofi_prediction *more, size_t count)
{
    predictions *all = context;
    memcpy(all->kept + all->count, more, count * sizeof *more);
    all->count += count;
    return true;
}

Test(predict, gives_unseen_ids_the_mean_and_whichever_bias_is_known)
{
    write_file("r.csv", "kind,good,5\nkind,bad,3\nharsh,good,3\nharsh,bad,1\n");
    write_file("pairs.csv", "who,what\nkind,what\nwho,bad\nkind,bad\n");
    cofi_train_options options = cofi_train_defaults();
    options.settings.epochs = 2000;
    options.settings.lambda_bias = 2;
    cofi_model *model = NULL;
    predictions found = {0};
    assert_ok(cofi_train(&(cofi_input){"r.csv"}, "m", &options, &model, &error));
    assert_ok(cofi_predict(model, &(cofi_input){"pairs.csv"}, NULL, keep, &found, &error));
    cofi_model_close(model);

    /* Each bias has two residuals of 1 and a penalty of 2, so it settles at a half. */
    const float expected[] = {3, 3.5F, 2.5F, 3};
    cr_assert_eq(found.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        cr_expect_float_eq(found.kept[i].rating, expected[i], 0.01);
        cr_expect_eq(found.kept[i].unseen, i < 3);
    }
}

Test(predict, keeps_input_order_and_agrees_with_eval_and_validation)
{
    make_ratings("all.csv", 100000, 20000, 400000);
    succeed("awk 'NR > 1 { print > (NR %% 2 ? \"r.csv\" : \"test.csv\") }' all.csv");
    double validated = json_figure(
        succeed("cofi train r.csv -o m --epochs 2 --validate test.csv --json"), "validation_rmse");
    const char *metrics = succeed("cofi eval m test.csv --json");
    double rmse = json_figure(metrics, "rmse"), mae = json_figure(metrics, "mae"),
           unseen = json_figure(metrics, "unseen");
    cr_assert_eq(json_figure(metrics, "ratings"), 200000);
    cr_assert_float_eq(validated, rmse, 1e-8);

    succeed("cofi predict m test.csv -o a --threads 3 && cofi predict m - --memory 50M < test.csv "
            "| cmp - a");
    const char *by_awk = succeed(
        "tail -n +2 a | paste -d, - test.csv | awk -F, 'NR == FNR { user[$1]; item[$2]; next } "
        "$1 != $4 || $2 != $5 || $3 < 0.5 || $3 > 5 { exit 1 } "
        "{ e = $3 - $6; s += e * e; a += e < 0 ? -e : e; u += !($1 in user && $2 in item) } "
        "END { printf \"{\\\"rmse\\\": %%.8f, \\\"mae\\\": %%.8f, \\\"unseen\\\": %%d}\", "
        "sqrt(s / FNR), a / FNR, u }' r.csv -");
    cr_assert_float_eq(json_figure(by_awk, "rmse"), rmse, 1e-6);
    cr_assert_float_eq(json_figure(by_awk, "mae"), mae, 1e-6);
    cr_assert(unseen > 0 && json_figure(by_awk, "unseen") == unseen);
}

Test(predict, works_on_an_open_model_whose_folder_is_gone)
{
    make_ratings("r.csv", 50, 40, 600);
    cofi_train_options options = cofi_train_defaults();
    cofi_model *model = NULL;
    cofi_metrics before, after[4];
    assert_ok(cofi_train(&(cofi_input){"r.csv"}, "m", &options, &model, &error));
    assert_ok(cofi_evaluate(model, &(cofi_input){"r.csv"}, NULL, &before, &error));
    succeed("rm -r m");
    int same = 0;
#pragma omp parallel for num_threads(4) reduction(+ : same)
    for (size_t i = 0; i < COUNT_OF(after); i++) {
        cofi_error own;
        same += cofi_evaluate(model, &(cofi_input){"r.csv"}, NULL, &after[i], &own) == COFI_OK &&
                after[i].all.rmse == before.all.rmse;
    }
    cr_assert_eq(same, 4);
    cofi_model_close(model);
}
