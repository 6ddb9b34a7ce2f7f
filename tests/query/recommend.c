#include "support/dense.h"

#include <pthread.h>

SUITE(recommend);

typedef struct {
    const dense_model *model;
    size_t length;
    bool of_users, include_seen;
    double popularity, shrink, least_ratings;
    double (*score)(const void *check, size_t subject, size_t choice); /* NAN if it is barred */
    size_t lists;
} list_check;

static double recommendation(const void *context, size_t user, size_t item)
{
    const list_check *check = context;
    const dense_model *model = check->model;
    if (!model->has[ITEMS][item] || model->count[ITEMS][item] < check->least_ratings ||
        (!check->include_seen && !isnan(model->rating[user][item])))
        return NAN;
    return dense_predict(model, user, item) +
           check->popularity * model->deviation * log1p(model->count[ITEMS][item]);
}

static double similarity(const void *context, size_t a, size_t b)
{
    const list_check *check = context;
    const dense_model *model = check->model;
    side side = check->of_users ? USERS : ITEMS;
    if (a == b || !model->has[side][b])
        return NAN;
    double shared = 0;
    for (size_t via = 1; via <= 300; via++)
        shared += !isnan(side == USERS ? model->rating[a][via] + model->rating[b][via]
                                       : model->rating[via][a] + model->rating[via][b]);
    return dense_dot(model, side, a, side, b) /
           sqrt(dense_dot(model, side, a, side, a) * dense_dot(model, side, b, side, b)) *
           (check->shrink > 0 ? shared / (shared + check->shrink) : 1);
}

/* Each score is right, they fall, and nothing that was left out is better than the last. */
static bool check_list(void *context, const cofi_list *list)
{
    list_check *check = context;
    size_t subject = id_number(list->id), eligible = 0;
    bool listed[DENSE_IDS] = {0}, right = true;
    for (size_t i = 0; i < list->count; i++) {
        size_t choice = id_number(list->choices[i].id);
        right &= !listed[choice] &&
                 fabs(list->choices[i].score - check->score(check, subject, choice)) < 1e-5 &&
                 (i == 0 || list->choices[i].score <= list->choices[i - 1].score);
        listed[choice] = true;
    }
    for (size_t choice = 0; choice < DENSE_IDS; choice++) {
        double score = check->score(check, subject, choice);
        eligible += isnan(score) ? 0U : 1U;
        right &= listed[choice] || isnan(score) ||
                 (list->count && score < list->choices[list->count - 1].score + 1e-5);
    }
    cr_assert(right && list->count == smaller(eligible, check->length), "the list of %zu", subject);
    check->lists++;
    return true;
}

static cofi_model *open_model(void)
{
    cofi_model *model;
    assert_ok(cofi_model_open("m", NULL, &model, &error));
    return model;
}

Test(recommend, gives_the_lists_of_brute_force)
{
    make_ratings("r.csv", 900, 700, 40000);
    succeed("cofi train r.csv -o m --rank 21 --lambda 2");
    cofi_model *model = open_model();
    list_check checks[] = {{.length = 10, .popularity = 0.5},
                           {.length = 1, .include_seen = true},
                           {.length = 700},
                           {.length = 40, .popularity = -1, .least_ratings = 30}};
    for (list_check *check = checks; check < checks + COUNT_OF(checks); check++) {
        check->model = dense_load("m");
        check->score = recommendation;
        cofi_recommend_options options = {{(int)check->length, (int)check->least_ratings},
                                          check->include_seen,
                                          check->popularity,
                                          {.threads = 3}};
        assert_ok(cofi_recommend(model, NULL, &options, check_list, check, NULL, &error));
        cr_assert_eq(check->lists, 900);
    }
    cofi_model_close(model);
}

Test(recommend, similar_gives_the_lists_of_brute_force)
{
    make_ratings("r.csv", 300, 200, 5000);
    succeed("cofi train r.csv -o m --rank 6 --lambda 1");
    cofi_model *model = open_model();
    list_check checks[] = {{.length = 10, .shrink = 50},
                           {.length = 5},
                           {.length = 190, .shrink = 3},
                           {.length = 7, .of_users = true, .shrink = 10}};
    for (list_check *check = checks; check < checks + COUNT_OF(checks); check++) {
        check->model = dense_load("m");
        check->score = similarity;
        cofi_similar_options options = {{(int)check->length}, check->of_users, check->shrink};
        assert_ok(cofi_similar(model, NULL, &options, check_list, check, NULL, &error));
        cr_assert_eq(check->lists, check->of_users ? 300 : 200);
    }
    cofi_model_close(model);
}

Test(recommend, leaves_out_what_was_seen_and_pads_nothing)
{
    succeed("printf 'a,x,5\\nb,x,5\\nb,y,1\\n' | cofi train - -o m && mkdir away && cp -r m away "
            "&& rm -r m");
    cr_assert_str_eq(succeed("cofi recommend away/m --user a | cut -d, -f1-3"),
                     "user,rank,item\na,1,y\n");
    cr_assert_str_eq(succeed("cofi recommend away/m --user b"), "user,rank,item,score\n");
    const outcome *unknown = run("cofi recommend away/m --user c --user a | cut -d, -f1,3 | xargs");
    cr_assert_str_eq(unknown->out, "user,item c,x c,y a,y\n");
    assert_contains(unknown->err, "1 of 2 users is unknown");
    assert_contains(run("cofi recommend away/m --all --include-seen -n 1")->err,
                    "1 distinct items of 2");
    expect_failure("cofi recommend away/m", 2, "give one of");
    expect_failure("cofi recommend away/m --all --user a", 2, "give one of");
}

Test(recommend, similar_handles_parallel_rows_and_a_row_of_zeros)
{
    write_file("f.csv", "x,2,0\ny,4,0\nz,0,0\n");
    succeed("printf 'a,x,5\\nb,y,5\\nb,z,1\\n' | cofi train - -o m --init f.csv --freeze items");
    cr_assert_str_eq(succeed("cofi similar m --item x --shrink 0"),
                     "item,rank,similar,score\nx,1,y,1.000000\nx,2,z,0\n");
    cr_assert_str_eq(succeed("cofi similar m --item z | cut -d, -f4 | xargs"), "score 0 0\n");
    expect_failure("cofi similar m --user nobody", 1, "none of the model's users");
}

Test(recommend, keeps_to_lists_of_allowed_and_denied_items_however_they_are_saved)
{
    make_ratings("r.csv", 50, 40, 400);
    succeed("cofi train r.csv -o m && echo 3 > deny.txt");
    const char *const files[] = {"1\n2\n3\n",
                                 "\xEF\xBB\xBFmovieId\r\n1\r\n\"2\"\r\n\r\n 3",
                                 "name;item\nOne, two;1\nb;2\nc;3\n",
                                 "# chosen\n1,a\n2,b\n3,c\n",
                                 "Chosen items\n\nitem id,note\n1,a\n2,\n",
                                 "sep=,\nid\n2\n1\n2\n999\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        write_file("allow.txt", files[i]);
        cr_expect_str_eq(succeed("cofi recommend m --user 1 --include-seen --allow allow.txt "
                                 "--deny deny.txt | tail -n +2 | cut -d, -f3 | sort | xargs"),
                         "1 2\n", "%zu", i);
    }
    cr_assert_str_eq(succeed(": > none && cofi recommend m --all --allow none"),
                     "user,rank,item,score\n");
}

Test(recommend, gives_the_same_lists_on_any_threads_and_budget)
{
    make_ratings("r.csv", 40000, 30000, 300000);
    succeed("cofi train r.csv -o m --epochs 3 --rank 64 && head -n 20000 r.csv > new.csv");
    const char *const commands[] = {"recommend m --all", "recommend m --ratings new.csv",
                                    "similar m --item 5 --item 77"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        succeed("cofi %s --threads 1 -o one && cofi %s --threads 5 --memory 56M | cmp - one",
                commands[i], commands[i]);
}

/* After als, a user's row is the best for the items as they were before their own last fit. */
Test(recommend, folds_a_user_in_to_the_row_that_training_finds)
{
    make_ratings("r.csv", 300, 200, 9000);
    succeed(
        "cofi train r.csv -o first --rank 5 && cofi train r.csv -o m --init first --freeze items");
    succeed("cofi recommend m --all | sort > trained && cofi recommend m --ratings r.csv | sort | "
            "cmp - trained");
    succeed("(echo 7,1 && grep '^7,' r.csv | cut -d, -f2,3) | sed 1s/.*/item,rating/ | cofi "
            "recommend m --ratings - | sed -n 's/^new/7/p' | sort > alone");
    succeed("grep '^7,' trained | cmp - alone");
}

static bool add_scores(void *sum, const cofi_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        *(double *)sum += list->choices[i].score;
    return true;
}

typedef struct {
    const cofi_model *model;
    double sum;
    cofi_status status;
} caller;

static void *call(void *context)
{
    caller *caller = context;
    cofi_error own;
    cofi_recommend_options options = cofi_recommend_defaults();
    caller->status =
        cofi_recommend(caller->model, NULL, &options, add_scores, &caller->sum, NULL, &own);
    return NULL;
}

Test(recommend, serves_several_threads_from_one_open_model)
{
    make_ratings("r.csv", 3000, 900, 40000);
    succeed("cofi train r.csv -o m");
    cofi_model *model = open_model();
    caller callers[6];
    pthread_t threads[COUNT_OF(callers)];
    for (size_t i = 0; i < COUNT_OF(callers); i++) {
        callers[i] = (caller){model};
        cr_assert_eq(pthread_create(&threads[i], NULL, call, &callers[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(callers); i++) {
        pthread_join(threads[i], NULL);
        cr_assert(callers[i].status == COFI_OK && callers[i].sum > 0 &&
                  callers[i].sum == callers[0].sum);
    }
    cofi_model_close(model);
}
