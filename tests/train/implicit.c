#include "support/dense.h"

SUITE(implicit);

/* 400 users in four groups. Each has items of its own group of 50, and a few others. */
static void make_groups(void)
{
    FILE *files[] = {fopen("r.csv", "w"), fopen("test.csv", "w")};
    cr_assert(files[0] && files[1]);
    for (uint64_t user = 1; user <= 400; user++)
        for (uint64_t item = 1; item <= 200; item++) {
            uint64_t bits = random_at(user, item);
            if (random_uniform(bits) < (user % 4 == item % 4 ? 0.4 : 0.01))
                fprintf(files[bits % 8 == 0], "%d,%d\n", (int)user, (int)item);
        }
    cr_assert(fclose(files[0]) == 0 && fclose(files[1]) == 0);
}

static const char *solver_of(const char *rows)
{
    return succeed(
        "%s | cofi train - -o m --force -q --epochs 1 && cofi info m | tail -n 1 | cut -d, -f2",
        rows);
}

Test(implicit, is_the_default_for_interactions_and_counts_alone)
{
    cr_assert_str_eq(solver_of("printf 'a,x\\nb,y\\n'"), "ials\n");
    cr_assert_str_eq(solver_of("printf 'user,item,plays\\na,x,3\\nb,y,1\\n'"), "ials\n");
    cr_assert_str_eq(solver_of("seq 300 | awk '{ print $1 \",x,\" int(300 / $1) }'"), "ials\n");
    cr_assert_str_eq(solver_of("seq 300 | awk '{ print $1 \",x,\" $1 % 101 }'"), "sgd\n");
    cr_assert_str_eq(solver_of("printf 'a,x,1\\nb,y,1\\n'"), "ials\n");
    assert_contains(run("printf 'a,x\\n' | cofi train - -o m --force")->err, "the solver is ials");
    expect_failure("echo a,x,4 | cofi train - -o m --force --confidence 2", 0,
                   "--confidence is for implicit feedback, so the solver is ials");
}

Test(implicit, adds_repeats_up_unless_told_otherwise_and_in_an_update)
{
    write_file("r.csv", "user,item,quantity,timestamp\na,x,2,1700000001\na,x,3,1700000000\n");
    cr_assert_str_eq(stored("r.csv"), "a,x,5 ");
    cr_assert_str_eq(stored("r.csv --duplicates latest"), "a,x,2 ");
    cr_assert_eq(json_figure(succeed("cofi train r.csv -o m -q && echo a,x,4 | cofi update m - -o "
                                     "n -q && cofi info n --json"),
                             "mean"),
                 9);
}

static double cost_by_formula(const dense_model *model, double confidence, double lambda)
{
    double sum = 0;
    for (size_t user = 1; user <= 400; user++)
        for (size_t item = 1; item <= 200; item++) {
            double score = dense_predict(model, user, item);
            sum += score * score +
                   (isnan(model->rating[user][item]) ? 0 : confidence * (1 - score) * (1 - score));
        }
    for (side side = USERS; side <= ITEMS; side++)
        for (size_t id = 0; id < DENSE_IDS; id++)
            sum += (lambda + 0.1 * model->count[side][id]) * dense_dot(model, side, id, side, id);
    return sum / 2;
}

Test(implicit, ials_reports_its_true_cost_and_steps_reach_what_exact_solves_do)
{
    make_groups();
    double costs[2];
    for (int i = 0; i < 2; i++) {
        costs[i] = json_figure(succeed("cofi train r.csv -o m --force --json --confidence 4 "
                                       "--lambda 30 --lambda-per-rating 0.1 --rank %d",
                                       32 + i),
                               "cost");
        cr_assert_float_eq(costs[i], cost_by_formula(dense_load("m"), 4, 30), 1e-5 * costs[i]);
    }
    cr_assert_float_eq(costs[0], costs[1], 1e-3 * costs[0]);
}

Test(implicit, both_solvers_find_the_groups_for_known_new_and_updated_users)
{
    make_groups();
    const char *const solvers[] = {"ials", "bpr", "bpr --kernel baseline --rank 32"};
    for (size_t i = 0; i < COUNT_OF(solvers); i++) {
        double validated = json_figure(
            succeed("cofi train r.csv -o m --force --json --validate test.csv --solver %s",
                    solvers[i]),
            "validation_ndcg");
        double ndcg = json_figure(
            succeed(
                "cofi eval m test.csv --require 'ndcg>3e-2,ndcg>popular_ndcg,recall>0.25' --json"),
            "ndcg");
        cr_assert_float_eq(ndcg, validated, 1e-9);
        const char *groups = "tail -n +2 | awk -F, '{ print $3 % 4 }' | sort -u";
        cr_expect_str_eq(succeed("seq 2 4 30 | cofi recommend m --ratings - | %s", groups), "2\n",
                         "%s", solvers[i]);
        cr_expect_str_eq(succeed("seq 3 4 50 | sed s/^/new,/ | cofi update m - -o n --force -q && "
                                 "cofi recommend n --user new -n 5 | %s",
                                 groups),
                         "3\n", "%s", solvers[i]);
    }
}

Test(implicit, a_low_rating_is_no_liking)
{
    make_groups();
    succeed("awk -F, '{ print $0 \",\" 3 + NR %% 3 }' r.csv | cofi train - -o m --solver ials");
    cr_assert_str_eq(
        succeed(
            "(seq 1 4 20 | sed s/$/,5/; seq 2 4 90 | sed s/$/,1/) | cofi recommend m --ratings - | "
            "tail -n +2 | awk -F, '{ print $3 %% 4 }' | sort -u"),
        "1\n");
}

Test(implicit, a_stranger_gets_the_most_popular_and_a_user_with_every_item_is_no_trouble)
{
    succeed("printf 'a,x\\na,y\\na,z\\nb,y\\nc,y\\nc,z\\n' > r.csv && cofi train r.csv -o pairs "
            "--solver bpr && cofi train r.csv -o m");
    cr_assert_str_eq(succeed("cofi recommend m --user nobody | cut -d, -f3 | xargs"),
                     "item y z x\n");
    expect_failure("cofi cost r.csv --init m", 1, "not trained on");
    expect_failure("cofi train r.csv -o n --solver bpr --confidence 2", 2, "for ials");
}

Test(implicit, gives_the_same_model_on_any_threads_and_budget_and_after_a_resume)
{
    succeed("cofi synth --users 50000 --items 20000 --ratings 300000 | cut -d, -f1,2 > r.csv");
    const cofi_solver solvers[] = {COFI_SOLVER_IALS, COFI_SOLVER_BPR};
    for (size_t i = 0; i < COUNT_OF(solvers); i++) {
        succeed("cofi train r.csv -o first --force --epochs 4 --threads 1 --solver %s",
                cofi_solver_names()[solvers[i]]);
        cofi_settings settings = cofi_train_defaults().settings;
        settings.solver = solvers[i];
        settings.epochs = 4;
        train_with_stops(settings, "--memory 27M");
        assert_digest("m", digest_of("first"));
    }
}

Test(implicit, the_default_penalty_leaves_something_of_very_little_data)
{
    succeed("seq 60 | awk '{ print int(($1 + 2) / 3) \",\" $1 %% 2 * 10 + $1 %% 7 }' | cofi train "
            "- -o m");
    cr_assert_gt(json_figure(succeed("cofi recommend m --user 1 -n 1 --json"), "score"), 0.01);
}

Test(implicit, pairs_alone_never_join_ratings_and_a_warm_start_keeps_its_solver)
{
    succeed("printf 'a,x,4\\nb,y,2\\n' > r.csv && echo a,x > pairs.csv && cofi train r.csv -o m "
            "--solver bpr");
    expect_failure("cofi update m pairs.csv -o n", 1, "has no ratings");
    expect_failure("cofi convert r.csv pairs.csv -o data", 1, "has no ratings");
    assert_contains(succeed("cofi train r.csv -o n -q --init m && cofi info n"), ",bpr,");
}
