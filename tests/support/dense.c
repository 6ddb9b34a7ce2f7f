#include "support/dense.h"

#include "model/model.h"
#include "model/settings.h"

size_t id_number(cofi_text id)
{
    size_t number = 0;
    for (size_t i = 0; i < id.size; i++)
        number = 10 * number + (size_t)(id.bytes[i] - '0');
    if (number >= DENSE_IDS)
        cr_assert_fail("id %zu is too large", number);
    return number;
}

static bool keep_row(void *context, side side, cofi_text id, const float *values, float bias,
                     cofi_error *unused)
{
    (void)unused;
    dense_model *dense = context;
    dense->has[side][id_number(id)] = true;
    dense->bias[side][id_number(id)] = bias;
    for (int k = 0; k < dense->rank; k++)
        dense->factors[side][id_number(id)][k] = values[k];
    return true;
}

static bool keep_rating(void *context, const cofi_member *user, const cofi_member *item,
                        float rating)
{
    dense_model *dense = context;
    dense->rating[id_number(user->id)][id_number(item->id)] = rating;
    dense->count[USERS][id_number(user->id)]++;
    dense->count[ITEMS][id_number(item->id)]++;
    return true;
}

dense_model *dense_load(const char *path)
{
    static dense_model dense;
    cofi_model *model;
    assert_ok(cofi_model_open(path, NULL, &model, &error));
    memset(&dense, 0, sizeof dense);
    memset(dense.rating, 0xFF, sizeof dense.rating);
    dense.rank = model->settings.rank;
    dense.mean = settings_mean(&model->settings, &model->store->record.info);
    dense.deviation = model->store->record.info.deviation;
    cr_assert_leq(dense.rank, DENSE_RANK);
    assert_done(model_each_row(model, keep_row, &dense, &error));
    assert_ok(cofi_list_ratings(model->store, NULL, keep_rating, &dense, &error));
    cofi_model_close(model);
    return &dense;
}

double dense_dot(const dense_model *model, side a_side, size_t a, side b_side, size_t b)
{
    double sum = 0;
    for (int k = 0; k < model->rank; k++)
        sum += model->factors[a_side][a][k] * model->factors[b_side][b][k];
    return sum;
}

double dense_predict(const dense_model *model, size_t user, size_t item)
{
    return model->mean + model->bias[USERS][user] + model->bias[ITEMS][item] +
           dense_dot(model, USERS, user, ITEMS, item);
}
