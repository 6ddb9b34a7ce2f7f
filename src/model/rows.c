#include "model/model.h"

#include "store/id_table.h"

bool model_rows_memory(const cofi_model *model, size_t *bytes, cofi_error *error)
{
    *bytes += shape_capacity(model_shape(model), 1, 1);
    return id_block_memory(model->store, USERS, bytes, error) &&
           id_block_memory(model->store, ITEMS, bytes, error);
}

bool model_each_block(const cofi_model *model, block_sink *sink, void *context, cofi_error *error)
{
    factor_shape shape = model_shape(model);
    factors *factors = factors_open(shape, model->factors, shape_capacity(shape, 1, 1), error);
    bool ok = factors;
    if (ok)
        factors_plan_scan(factors, shape_blocks(shape), 1);
    for (size_t number = 0; ok && number < shape_blocks(shape); number++) {
        block_id id = shape_block(shape, number);
        factor_block block;
        if ((ok = factors_acquire(factors, id, TO_READ, &block, error))) {
            ok = sink(context, id, block, error);
            factors_release(factors, id);
        }
    }
    factors_close(factors);
    return ok;
}

typedef struct {
    const store *store;
    row_sink *sink;
    void *context;
    id_reader reader;
} naming;

static bool name_rows(void *context, block_id id, factor_block block, cofi_error *error)
{
    naming *naming = context;
    const cofi_text *ids = id_read_block(&naming->reader, naming->store, id.side, id.block, error);
    bool ok = ids;
    for (size_t row = 0; ok && row < block.count; row++)
        ok = naming->sink(naming->context, id.side, ids[row], block.rows + row * block.stride,
                          block.terms[row].bias, error);
    return ok;
}

bool model_each_row(const cofi_model *model, row_sink *sink, void *context, cofi_error *error)
{
    naming naming = {model->store, sink, context};
    bool ok = model_each_block(model, name_rows, &naming, error);
    id_reader_free(&naming.reader);
    return ok;
}
