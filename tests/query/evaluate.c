#include "support/dense.h"

SUITE(evaluate);

enum { TOP = 7, TEST_USERS = 300, TEST_ITEMS = 201 };

typedef struct {
    const dense_model *model;
    bool has_candidates;
    bool relevant[DENSE_IDS][DENSE_IDS];
} protocol;

static bool is_candidate(size_t user, size_t item)
{
    return (user + item) % 9 == 0;
}

/* NAN for an item that is not ranked. */
static double score_of(const protocol *protocol, size_t user, size_t item)
{
    const dense_model *model = protocol->model;
    if (protocol->has_candidates ? !protocol->relevant[user][item] && !is_candidate(user, item)
                                 : !model->has[ITEMS][item] || !isnan(model->rating[user][item]))
        return NAN;
    return dense_predict(model, user, item) +
           0.5 * model->deviation * log1p(model->count[ITEMS][item]);
}

static size_t rank_of(const protocol *protocol, size_t user, size_t item)
{
    double own = score_of(protocol, user, item);
    size_t rank = isnan(own) ? DENSE_IDS : 1;
    for (size_t other = 1; other <= TEST_ITEMS; other++)
        rank += score_of(protocol, user, other) > own;
    return rank;
}

static void add_user(const protocol *protocol, size_t user, cofi_ranking *sums, double *users,
                     bool *listed)
{
    bool is_hit[TOP + 1] = {0};
    double relevant = 0, hits = 0, gain = 0, ideal = 0, precisions = 0;
    for (size_t item = 1; item <= TEST_ITEMS; item++)
        relevant += protocol->relevant[user][item];
    for (size_t item = 1; relevant > 0 && item <= TEST_ITEMS; item++) {
        size_t rank = rank_of(protocol, user, item);
        is_hit[rank <= TOP ? rank : 0] = protocol->relevant[user][item];
        listed[item] |= rank <= TOP && protocol->model->has[ITEMS][item];
    }
    for (int rank = 1; rank <= TOP; rank++) {
        hits += is_hit[rank];
        gain += is_hit[rank] / log2(rank + 1);
        ideal += (rank <= relevant) / log2(rank + 1);
        precisions += is_hit[rank] * hits / rank;
    }
    if (relevant == 0)
        return;
    *sums = (cofi_ranking){sums->recall + hits / relevant, sums->precision + hits / TOP,
                           sums->ndcg + gain / ideal, sums->map + precisions / fmin(relevant, TOP),
                           sums->hit_rate + (hits > 0)};
    ++*users;
}

static void check_ranking(const protocol *protocol, const char *options)
{
    cofi_ranking sums = {0};
    bool listed[DENSE_IDS] = {0};
    double users = 0, covered = 0;
    for (size_t user = 1; user <= TEST_USERS; user++)
        add_user(protocol, user, &sums, &users, listed);
    for (size_t item = 0; item < DENSE_IDS; item++)
        covered += listed[item];
    const char *found =
        succeed("cofi eval m test.csv --top %d --relevant-from 4 --json %s", TOP, options);
    const char *const keys[] = {"ranked_users", "recall",   "precision", "ndcg",
                                "map",          "hit_rate", "coverage"};
    double expected[] = {users * users, sums.recall,   sums.precision,       sums.ndcg,
                         sums.map,      sums.hit_rate, covered / 200 * users};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        cr_expect_float_eq(json_figure(found, keys[i]), expected[i] / users, 1e-8, "%s %s", keys[i],
                           options);
}

Test(evaluate, ranking_metrics_agree_with_their_definitions)
{
    static protocol protocol;
    make_ratings("r.csv", TEST_USERS, 200, 9000);
    succeed("cofi train r.csv -o m --rank 6");
    protocol.model = dense_load("m");
    FILE *test = fopen("test.csv", "w"), *candidates = fopen("candidates.csv", "w");
    cr_assert(test && candidates);
    for (size_t user = 1; user <= TEST_USERS + 5; user++)
        for (size_t item = 1; item <= 201; item++) {
            uint64_t bits = random_at(user, item);
            if (bits % (5 + user) == 0) {
                fprintf(test, "%zu,%zu,%d\n%zu,%zu,1\n", user, item, bits >> 63 ? 4 : 3, user,
                        item);
                protocol.relevant[user][item] = bits >> 63;
            }
        }
    for (size_t pair = 0; pair < (size_t)TEST_USERS * 201; pair++)
        if (is_candidate(1 + pair / 201, 1 + pair % 201))
            fprintf(candidates, "%zu,%zu\n", 1 + pair / 201, 1 + pair % 201);
    cr_assert(fclose(test) == 0 && fclose(candidates) == 0);
    check_ranking(&protocol, "");
    succeed("seq 200 > items.txt");
    check_ranking(&protocol, "--candidates items.txt");
    protocol.has_candidates = true;
    check_ranking(&protocol, "--candidates candidates.csv");
}

Test(evaluate, one_relevant_item_ranked_first_of_ten)
{
    succeed("(seq 12 | sed s/^/b,/; printf 'a,1\\nc,1\\nc,2\\n') | cofi train - -o m --lambda 0.5");
    succeed("echo a,2 | cofi eval m - --require 'precision=0.1,recall=1,ndcg=1,popular_ndcg=1'");
}

Test(evaluate, shows_baselines_and_tells_the_unseen_and_the_trained_on_apart)
{
    succeed("printf 'a,x,5\\nb,y,1\\n' | cofi train - -o m");
    write_file("test.csv", "a,x,5\na,y,3\nc,x,3\nc,z,7\nb,z,3\n");
    succeed("cofi eval m test.csv --require 'unseen=3,unseen_user=2,unseen_item=2,trained_on=1' "
            "--require mean_rmse=2 --require mean_mae=1.2");
    /* By symmetry, each bias b solves b = (2 - b) / (1 + 3). */
    double by_biases = json_figure(succeed("cofi eval m test.csv --json"), "bias_mae");
    cr_assert_float_eq(by_biases, (1.2 + 0 + 0.4 + 4 + 0.4) / 5, 1e-3);
    cr_assert(!strstr(succeed("cofi eval m test.csv --no-baselines"), "bias_rmse"));
}

Test(evaluate, a_requirement_decides_the_exit_status)
{
    succeed("printf 'a,x,5\\nb,y,1\\n' > r.csv && cofi train r.csv -o m && cofi eval m r.csv "
            "--require ' rmse < mean_rmse'");
    const outcome *unmet = run("cofi eval m r.csv --require 'rmse<=0.001'");
    cr_assert(unmet->status == 1 && strstr(unmet->out, "rmse") &&
              strstr(unmet->err, "rmse<=0.001 is not met"));
    expect_failure("cofi eval m r.csv --require 'unseen_user_rmse<9'", 1, "not met");
    expect_failure("cofi eval m r.csv --require 'ndcg>popular_ndcg'", 2, "need --top N");
    expect_failure("cofi eval m r.csv --top 3 --require '1>rsme'", 2,
                   "\"rsme\", which is not a key of this result\n");
    expect_failure("cofi eval m r.csv --require 'rmse<'", 2, "cannot read");
    expect_failure("cofi eval m r.csv --require 'rmse=<3'", 2, "cannot read");
    expect_failure("cofi eval m r.csv --relevant-from 4", 2, "need --top");
}

Test(evaluate, the_nightly_recipe_of_the_docs_publishes_only_a_good_model_and_rolls_back)
{
    succeed("awk '/^```/ { block = 0 } block; /^```bash/ { block = 1 }' " SOURCE_FOLDER
            "/docs/nightly.md > recipe.sh");
    make_ratings("good.csv", 600, 200, 40000);
    succeed("cp good.csv ratings.csv && bash recipe.sh monday && bash recipe.sh tuesday");
    succeed("awk -F, -v OFS=, 'NR > 1 { $3 = NR * 7919 %% 5 } 1' good.csv > ratings.csv");
    cr_assert_eq(run("bash recipe.sh wednesday")->status, 1);
    cr_assert_str_eq(succeed("readlink live && cofi recommend live --user 1 -o list"),
                     "models/tuesday\n");
    cr_assert_str_eq(
        succeed("mv -T previous live && readlink live && cofi recommend live --user 1 -o list"),
        "models/monday\n");
}
