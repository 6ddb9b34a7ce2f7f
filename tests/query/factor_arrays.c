#include "support/support.h"

SUITE(factor_arrays);

typedef struct {
    const char *id;
    uint64_t index;
} search;

static bool find(void *context, const cofi_member *member)
{
    search *wanted = context;
    if (member->id.size == strlen(wanted->id) &&
        memcmp(member->id.bytes, wanted->id, member->id.size) == 0)
        wanted->index = member->index;
    return true;
}

Test(factor_arrays, give_the_predictions_after_the_model_has_gone)
{
    make_ratings("r.csv", 300, 100, 6000);
    succeed("cofi train r.csv -o m --rank 5 --threads 1");
    double expected =
        strtod(succeed("echo 123,45 | cofi predict m - | tail -1 | cut -d, -f3"), NULL);

    cofi_model *model;
    cofi_factors *factors;
    search user = {"123"}, item = {"45"};
    assert_ok(cofi_model_open("m", NULL, &model, &error));
    assert_ok(cofi_factors_open(model, &factors, &error));
    assert_ok(cofi_list_ids(cofi_model_store(model), false, NULL, find, &user, &error));
    assert_ok(cofi_list_ids(cofi_model_store(model), true, NULL, find, &item, &error));
    cr_assert_eq(factors->users.count, cofi_model_describe(model).store.users);
    cofi_model_close(model);
    succeed("rm -r m");

    cofi_rows users = factors->users, items = factors->items;
    float sum = factors->mean + users.biases[user.index * users.bias_stride] +
                items.biases[item.index * items.bias_stride];
    for (size_t k = 0; k < (size_t)factors->rank; k++)
        sum += users.factors[user.index * users.factor_stride + k] *
               items.factors[item.index * items.factor_stride + k];
    cr_assert_float_eq(fminf(fmaxf(sum, factors->min), factors->max), expected, 1e-4);
    cofi_factors_close(factors);
}
