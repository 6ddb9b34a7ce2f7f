#include "model/import.h"

#include "base/arithmetic.h"
#include "model/row_sort.h"
#include "model/settings.h"
#include "store/convert.h"
#include "store/id_table.h"

static const size_t least_batch_bytes = MIB, most_batch_bytes = 256 * MIB;

/* A batch's buffers may double. */
static const size_t least_bytes = ID_READER_BYTES + ROW_SORT_BYTES + 2 * MIB;

/* Beside its values and its text: its slot, place and move, in buffers that are growing. */
enum { ROW_OVERHEAD_BYTES = 128 };

bool given_rows_borrow(given_rows *given, const cofi_model *model, const char *name,
                       cofi_error *error)
{
    *given = (given_rows){name,
                          {model->settings.rank,
                           {true, true},
                           settings_mean(&model->settings, &model->store->record.info),
                           least_bytes},
                          model};
    return model_rows_memory(model, &given->shape.memory, error);
}

bool given_rows_open(given_rows *given, const char *path, side table_side, const job *job,
                     cofi_error *error)
{
    *given = (given_rows){path};
    if (input_is_store(&(cofi_input){path})) {
        cofi_model *model;
        if (cofi_model_open(path, &job->runtime, &model, error) != COFI_OK)
            return false;
        bool ok = given_rows_borrow(given, model, path, error);
        given->opened = model;
        given->shape.memory += store_memory(model->store);
        return ok;
    }
    allowance granted;
    if (!job_plan(job, 0, 0, &granted, error) ||
        !(given->file =
              parameters_open(path, table_side, job, granted.spare / 2, &given->shape, error)))
        return false;
    given->shape.memory += least_bytes;
    return true;
}

void given_rows_close(given_rows *given)
{
    cofi_model_close(given->opened);
    parameters_close(given->file);
    *given = (given_rows){0};
}

bool given_rows_settle(const given_rows *given, cofi_settings *settings, cofi_error *error)
{
    bool is_product = given->shape.has[USERS] && given->shape.has[ITEMS] && given->shape.mean == 0;
    if (settings->model == COFI_MODEL_USUAL)
        settings->model = given->model ? given->model->settings.model
                          : is_product ? COFI_MODEL_PLAIN
                                       : COFI_MODEL_BIASED;
    /* What the rows mean does not change. */
    if (given->model && settings->solver == COFI_SOLVER_USUAL &&
        solver_is(&given->model->settings, IMPLICIT))
        settings->solver = given->model->settings.solver;
    if (given->model && given->model->settings.loss == COFI_LOSS_LOGISTIC) {
        if (settings->loss == COFI_LOSS_ABSOLUTE)
            return fail(
                error, COFI_BAD_ARGUMENT,
                "--loss absolute cannot start from %s, which was trained with the logistic loss",
                given->path);
        settings->loss = COFI_LOSS_LOGISTIC;
    }
    if (settings->rank == 0)
        settings->rank = given->shape.rank;
    return settings->rank == given->shape.rank ||
           fail(error, COFI_BAD_ARGUMENT, "--rank is %d, and the rows of %s have %d factors",
                settings->rank, given->path, given->shape.rank);
}

typedef struct {
    place to;
    uint32_t number; /* of its id in the batch */
} move;

typedef struct {
    const factors *to;
    import_rule rule;
    size_t batch_bytes, width; /* a row's values are its factors, and then its bias */
    uint64_t *matched;
    row_sort *sort; /* optional */

    /* The batch under way. */
    side side;
    dictionary ids;
    buffer values, moves;
    id_reader reader;
} importer;

static int by_place(const void *left, const void *right)
{
    place a = ((const move *)left)->to, b = ((const move *)right)->to;
    return (a > b) - (a < b);
}

static const float *values_of(const importer *importer, move move)
{
    return (const float *)importer->values.data + move.number * importer->width;
}

static void set_row(importer *importer, side side, factor_block block, size_t row,
                    const float *values, float bias)
{
    const import_rule *rule = &importer->rule;
    size_t rank = importer->width - 1;
    float *factors = block.rows + row * block.stride;
    importer->matched[side]++;
    if (rule->skips_unrated && block.terms[row].pace > 0 && block.terms[row].ratings == 0)
        return;
    for (size_t k = 0; k < rank; k++)
        factors[k] = rule->noise > 0 ? values[k] + rule->noise * factors[k] : values[k];
    block.terms[row].pace *= 1 - rule->damping;
    if (rule->with_biases)
        block.terms[row].bias = bias + rule->shift[side];
}

static void set_values(void *context, side side, factor_block block, size_t row,
                       const float *values)
{
    importer *importer = context;
    set_row(importer, side, block, row, values, values[importer->width - 1]);
}

static bool copy_block(void *context, block_id id, factor_block given, cofi_error *error)
{
    importer *importer = context;
    factor_block block;
    if (!factors_acquire(importer->to, id, TO_WRITE, &block, error))
        return false;
    for (size_t row = 0; row < given.count; row++)
        set_row(importer, id.side, block, row, given.rows + row * given.stride,
                given.terms[row].bias);
    factors_release(importer->to, id);
    return true;
}

/* Takes the moves into one block off the front of those from `*next` to `end`. */
static bool fill_block(importer *importer, const move **next, const move *end, cofi_error *error)
{
    block_id id = {importer->side, block_of((*next)->to)};
    factor_block block;
    if (!factors_acquire(importer->to, id, TO_WRITE, &block, error))
        return false;
    for (; *next < end && block_of((*next)->to) == id.block; ++*next)
        set_values(importer, id.side, block, row_of((*next)->to), values_of(importer, **next));
    factors_release(importer->to, id);
    return true;
}

static bool place_batch(importer *importer, cofi_error *error)
{
    uint32_t count = importer->ids.size;
    move *moves = buffer_resize(&importer->moves, count * sizeof *moves, error);
    bool ok = moves && id_find(&importer->reader, importer->to->shape.store, importer->side,
                               &importer->ids, &moves->to, sizeof *moves / sizeof moves->to, error);
    move *end = moves;
    for (uint32_t number = 0; ok && number < count; number++) {
        move next = {moves[number].to, number};
        const float *values = values_of(importer, next);
        if (next.to != NOWHERE && importer->sort)
            ok = row_sort_place(importer->sort, importer->side, next.to, values, error);
        else if (next.to != NOWHERE)
            *end++ = next;
        else if (importer->rule.on_orphan)
            ok = importer->rule.on_orphan(importer->rule.context, importer->side,
                                          dictionary_id(&importer->ids, number), values,
                                          values[importer->width - 1], error);
    }
    if (ok)
        qsort(moves, (size_t)(end - moves), sizeof *moves, by_place);
    for (const move *next = moves; ok && next < end;)
        ok = fill_block(importer, &next, end, error);
    dictionary_clear(&importer->ids);
    importer->values.size = 0;
    return ok;
}

/* Of two rows with one id, the later counts. */
static bool take_row(void *context, side side, cofi_text id, const float *values, float bias,
                     cofi_error *error)
{
    importer *importer = context;
    dictionary *ids = &importer->ids;
    size_t held = importer->values.size + ids->text.size + ROW_OVERHEAD_BYTES * (size_t)ids->size;
    if ((side != importer->side || held >= importer->batch_bytes) && !place_batch(importer, error))
        return false;
    importer->side = side;
    const id_slot *slot = dictionary_intern(ids, id, error);
    float *kept =
        slot ? buffer_resize(&importer->values, ids->size * importer->width * sizeof *kept, error)
             : NULL;
    if (kept)
        *(float *)mempcpy(kept + slot->number * importer->width, values,
                          (importer->width - 1) * sizeof *kept) = bias;
    return kept;
}

/* Sorting costs about as much as a few more batches. */
static bool needs_sorting(const importer *importer, const cofi_model *model)
{
    const cofi_store_info *rows = &model->store->record.info;
    size_t row_bytes = importer->width * sizeof(float) + ROW_OVERHEAD_BYTES;
    return importer->rule.scratch &&
           larger(rows->users, rows->items) * row_bytes > 4 * importer->batch_bytes;
}

static bool take_model(importer *importer, const cofi_model *model, cofi_error *error)
{
    const factors *to = importer->to;
    bool keeps_places;
    if (!id_places_kept(model->store, to->shape.store, &keeps_places, error))
        return false;
    if (keeps_places) {
        factors_plan_scan(to, shape_plane_blocks(to->shape), 1);
        return model_each_block(model, copy_block, importer, error);
    }
    if (!needs_sorting(importer, model))
        return model_each_row(model, take_row, importer, error);
    size_t spare = importer->batch_bytes - least_batch_bytes;
    importer->batch_bytes = least_batch_bytes;
    importer->sort = row_sort_create(importer->to->shape, importer->rule.scratch, spare, error);
    return importer->sort && model_each_row(model, row_sort_add, importer->sort, error) &&
           row_sort_by_hash(importer->sort, take_row, importer, error) &&
           place_batch(importer, error) &&
           row_sort_by_block(importer->sort, importer->to, set_values, importer, error);
}

bool import_rows(const given_rows *given, const factors *to, import_rule rule, size_t spare,
                 uint64_t matched[SIDES], cofi_error *error)
{
    importer importer = {to, rule, smaller(least_batch_bytes + spare / 2, most_batch_bytes),
                         (size_t)to->shape.rank + 1, matched};
    matched[USERS] = matched[ITEMS] = 0;
    bool ok = (given->model ? take_model(&importer, given->model, error)
                            : parameters_read(given->file, take_row, &importer, error)) &&
              place_batch(&importer, error);
    row_sort_close(importer.sort);
    dictionary_free(&importer.ids);
    buffer_free(&importer.values);
    buffer_free(&importer.moves);
    id_reader_free(&importer.reader);
    return ok && (matched[USERS] + matched[ITEMS] > 0 ||
                  fail(error, COFI_BAD_INPUT, "none of the ids in %s is among the ratings'",
                       given->path));
}
