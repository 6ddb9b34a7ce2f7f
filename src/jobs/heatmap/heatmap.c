/* A prediction is linear in each row, so the mean of a cell is the prediction for its mean rows. */
#include "base/arithmetic.h"
#include "jobs/heatmap/figure.h"
#include "model/import.h"
#include "store/listing.h"

typedef struct {
    job job;
    size_t spare;
    given_rows foreign[COFI_MAX_PANELS]; /* of each model whose ids are not the first's */
    figure figure;
    factors *first; /* the first model's, which place the rows */

    /* Of the panel in hand. */
    const factors *shown; /* on the first model's grid */
    double *sums[SIDES];  /* for each cell: its factors, its biases, and how many rows it has */
} heatmap;

static size_t sum_width(factor_shape shape)
{
    return (size_t)shape.rank + 2;
}

static size_t block_memory(factor_shape shape)
{
    return shape_capacity(shape, 1, 1);
}

static void add_rows(heatmap *map, const member_block *members, factor_block first,
                     factor_block shown)
{
    const axis *axis = &map->figure.axes[members->side];
    size_t rank = (size_t)map->shown->shape.rank;
    for (uint32_t row = 0; row < members->count; row++) {
        cofi_member member = member_in(members, row);
        size_t cell = axis_cell(axis, first.rows + (size_t)row * first.stride,
                                first.terms[row].bias, member.index);
        double *sum = map->sums[members->side] + cell * sum_width(map->shown->shape);
        for (size_t k = 0; k < rank; k++)
            sum[k] += shown.rows[(size_t)row * shown.stride + k];
        sum[rank] += shown.terms[row].bias;
        sum[rank + 1]++;
        if (axis_has_few(axis))
            map->figure.labels[members->side][cell] =
                label_of(member.title.size ? member.title : member.id);
    }
}

static bool add_block(void *context, const member_block *members, cofi_error *error)
{
    heatmap *map = context;
    block_id id = {members->side, members->number};
    factor_block first, shown;
    if (!factors_acquire(map->first, id, TO_READ, &first, error))
        return false;
    bool ok = factors_acquire(map->shown, id, TO_READ, &shown, error);
    if (ok) {
        add_rows(map, members, first, shown);
        factors_release(map->shown, id);
    }
    factors_release(map->first, id);
    return ok;
}

static void multiply_means(const heatmap *map, const cofi_model *model, float *values)
{
    const axis *axes = map->figure.axes;
    size_t rank = (size_t)model->settings.rank, width = sum_width(map->shown->shape);
    scorer scorer = model_scorer(model);
    for (size_t i = 0; i < axes[ITEMS].cells; i++) {
        for (size_t j = 0; j < axes[USERS].cells; j++) {
            const double *x = map->sums[ITEMS] + i * width, *theta = map->sums[USERS] + j * width;
            double items = x[rank + 1], users = theta[rank + 1], product = 0;
            for (size_t k = 0; k < rank; k++)
                product += x[k] * theta[k];
            *values++ =
                scorer_finish(&scorer, (float)(scorer.mean + x[rank] / items + theta[rank] / users +
                                               product / items / users));
        }
    }
}

static bool average(heatmap *map, const cofi_model *model, float *values, cofi_error *error)
{
    bool ok = true;
    for (side side = USERS; side <= ITEMS; side++) {
        size_t count = map->figure.axes[side].cells * sum_width(map->shown->shape);
        map->sums[side] = ok ? allocate(count, sizeof(double), error) : NULL;
        ok = map->sums[side] &&
             list_blocks(map->first->shape.store, side, &map->job, add_block, map, error);
    }
    if (ok)
        multiply_means(map, model, values);
    free(map->sums[USERS]);
    free(map->sums[ITEMS]);
    return ok;
}

static bool have_same_ids(const store *a, const store *b)
{
    return a->ids[USERS]->name.checksum == b->ids[USERS]->name.checksum &&
           a->ids[ITEMS]->name.checksum == b->ids[ITEMS]->name.checksum &&
           a->grid.blocks[USERS] == b->grid.blocks[USERS] &&
           a->grid.blocks[ITEMS] == b->grid.blocks[ITEMS];
}

/* Importing refuses rows of which none match, in words that are meant for --init. */
static bool match_rows(const heatmap *map, const given_rows *rows, const factors *shown,
                       cofi_error *error)
{
    uint64_t matched[SIDES];
    if (import_rows(rows, shown, (import_rule){.with_biases = true}, map->spare, matched, error))
        return true;
    return error->status == COFI_BAD_INPUT && matched[USERS] + matched[ITEMS] == 0 &&
           fail(error, COFI_BAD_INPUT,
                "%s shares no user or item with the first model, and models side by side are "
                "matched by id: draw it on its own",
                rows->path);
}

static bool fill_panel(heatmap *map, size_t panel, cofi_error *error)
{
    const cofi_model *model = map->figure.panels[panel].model;
    factor_shape shape = {map->first->shape.store, model->settings.rank, 1};
    folder *scratch = NULL;
    factors *shown = NULL;
    bool ok;
    if (map->foreign[panel].model)
        ok = (scratch = folder_temporary(error)) &&
             (shown = factors_create(shape, scratch, block_memory(shape), error)) &&
             match_rows(map, &map->foreign[panel], shown, error);
    else
        ok = (shown = factors_open(model_shape(model), model->factors, block_memory(shape), error));
    map->shown = shown;
    memory_trim();
    ok = ok && average(map, model, map->figure.values + panel * figure_cells(&map->figure), error);
    factors_close(shown);
    folder_close(scratch);
    memory_trim();
    return ok;
}

/* Sampling, averaging and drawing follow one another. */
static bool plan(heatmap *map, cofi_error *error)
{
    const figure *figure = &map->figure;
    const cofi_model *first = figure->panels->model;
    size_t held = sizeof *map + block_memory(model_shape(first)), listing = 0;
    size_t peak = larger(axes_memory(first), figure_drawing_memory(figure->count));
    bool ok = listing_memory(first->store, USERS, &listing, error) &&
              listing_memory(first->store, ITEMS, &listing, error);
    for (size_t i = 0; ok && i < figure->count; i++) {
        const cofi_panel *panel = &figure->panels[i];
        factor_shape shape = {first->store, panel->model->settings.rank, 1};
        size_t averaging = listing + sum_width(shape) * sizeof(double[SIDES][MOST_CELLS]);
        ok = have_same_ids(panel->model->store, first->store) ||
             given_rows_borrow(&map->foreign[i], panel->model,
                               panel->title ? panel->title : "a model", error);
        held += store_memory(panel->model->store) + sizeof(float[MOST_CELLS][MOST_CELLS]);
        peak = larger(peak, block_memory(shape) + larger(averaging, map->foreign[i].shape.memory));
    }
    allowance granted = {0};
    ok = ok && job_plan(&map->job, held + peak, 0, &granted, error);
    map->spare = granted.spare;
    return ok;
}

static bool fill_figure(heatmap *map, cofi_error *error)
{
    figure *figure = &map->figure;
    const cofi_model *first = figure->panels->model;
    map->first =
        factors_open(model_shape(first), first->factors, block_memory(model_shape(first)), error);
    bool ok =
        map->first && axes_find(map->first, figure->axes, error) &&
        (figure->values = allocate(figure->count * figure_cells(figure), sizeof(float), error));
    memory_trim();
    for (size_t panel = 0; ok && panel < figure->count; panel++)
        ok = fill_panel(map, panel, error);
    factors_close(map->first);
    return ok;
}

cofi_status cofi_heatmap(const cofi_panel *panels, size_t count, const cofi_runtime *runtime,
                         cofi_image *image, cofi_error *error)
{
    *image = (cofi_image){0};
    if (count < 1 || count > COFI_MAX_PANELS)
        return status_of(
            fail(error, COFI_BAD_ARGUMENT, "a heatmap takes 1 to %d models", COFI_MAX_PANELS),
            error);
    heatmap *map = allocate(1, sizeof *map, error);
    if (!map)
        return error->status;
    map->figure.panels = panels;
    map->figure.count = count;
    bool ok = job_begin(&map->job, runtime, error) && plan(map, error) && fill_figure(map, error) &&
              figure_draw(&map->figure, image, error);
    free(map->figure.values);
    free(map);
    return status_of(ok, error);
}

void cofi_image_free(cofi_image *image)
{
    free(image->png);
    *image = (cofi_image){0};
}
