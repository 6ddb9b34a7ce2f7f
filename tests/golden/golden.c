/* What earlier versions stored, with the answers that they gave. make.sh says what each one is. */
#include "support/support.h"

SUITE(golden);

#define GOLDEN SOURCE_FOLDER "/tests/golden/v1"

static const char *const finished[] = {"sgd", "item-mean", "logistic", "bayes", "ials", "updated"};

/* Stochastic descent took the tiles in another order then, so it ends near its answers. */
static const struct {
    const char *name;
    double tolerance;
} stopped[] = {{"sgd", 0.08},       {"patient", 0.08}, {"warm", 0.08}, {"update", 0.08},
               {"replacing", 0.08}, {"bpr", 0.02},     {"gd", 2e-3},   {"cg", 2e-3},
               {"als", 2e-3},       {"ials", 2e-3},    {"bayes", 2e-3}};

static void assert_predictions(const char *answers, double tolerance)
{
    const char *found = succeed("cofi predict m " GOLDEN "/inputs/new.csv | paste -d, - " GOLDEN
                                "/answers/%s.csv | awk -F, '$1 != $4 || $2 != $5 || NR > 1 && "
                                "!(($3 - $6) ^ 2 <= %g ^ 2) { print } END { print NR }'",
                                answers, tolerance);
    cr_assert_str_eq(found, "72\n", "%s: %s", answers, found);
}

/* Leaves a copy as `m`. */
static void check_model(const char *kind, const char *name)
{
    char answers[64];
    snprintf(answers, sizeof answers, "%s-%s", kind, name);
    succeed("rm -rf m && cp -r " GOLDEN "/%s/%s m && cofi verify m", kind, name);
    cofi_info info;
    assert_ok(cofi_describe("m", &info, &error));
    succeed("grep -q '\"digest\": \"%s\"' " GOLDEN "/answers/%s.json", info.digest, answers);
    assert_predictions(answers, 1e-5);
    assert_contains(succeed("cofi recommend m --user lectrice-é-2 -n 1"), "lectrice-é-2,1,");
    cr_assert_str_eq(succeed("cofi similar m --item 3 -n 4 | wc -l"), "5\n");
}

Test(golden, stores_hold_their_ratings_and_train)
{
    const char *const stores[] = {"stars", "long"};
    for (size_t i = 0; i < COUNT_OF(stores); i++) {
        succeed("rm -rf data && cp -r " GOLDEN "/stores/%s data && cofi verify data", stores[i]);
        succeed("cofi export data | LC_ALL=C sort | cksum | cmp - " GOLDEN
                "/answers/stores-%s.cksum",
                stores[i]);
        const char *found =
            succeed("cofi train data -o m --force -q && cofi export data -o r.csv && "
                    "cofi eval m r.csv --json");
        cr_assert_eq(json_figure(found, "trained_on"), json_figure(found, "ratings"));
        cr_assert_lt(json_figure(found, "rmse"), json_figure(found, "mean_rmse"));
    }
}

Test(golden, models_answer_and_go_on_learning)
{
    for (size_t i = 0; i < COUNT_OF(finished); i++) {
        check_model("finished", finished[i]);
        const char *next = succeed("printf 'user,item,rating\\nnewcomer,3,1\\n' > new.csv && "
                                   "cofi update m new.csv -o next --force -q && "
                                   "cofi eval next new.csv --json");
        cr_assert_eq(json_figure(next, "trained_on"), 1, "%s", finished[i]);
    }
    const char *log =
        succeed("cp -r " GOLDEN "/finished/sgd more && cofi resume more --epochs 21 --json");
    cr_assert_lt(json_figure(log, "validation_rmse"), 1.5);
}

Test(golden, titles_and_merged_inputs_are_remembered)
{
    assert_contains(succeed("cofi similar " GOLDEN "/finished/sgd --item 'the film 3' -n 23"),
                    "\"Film 4, The (2001)\"");
    assert_contains(
        run("cofi update " GOLDEN "/finished/updated " GOLDEN "/inputs/new.csv -o m")->err,
        "already");
}

Test(golden, checkpoints_answer_and_resume)
{
    for (size_t i = 0; i < COUNT_OF(stopped); i++) {
        check_model("stopped", stopped[i].name);
        const char *log = succeed("cofi resume m --json");
        cr_assert(strncmp(log, "{\"epoch\": 5,", 12) == 0, "%s: %s", stopped[i].name, log);
        char answers[64];
        snprintf(answers, sizeof answers, "stopped-%s-resumed", stopped[i].name);
        assert_predictions(answers, stopped[i].tolerance);
    }
}
