#include "model/model.h"

#include "store/id_table.h"

bool model_rows_memory(const cofi_model *model, size_t *bytes, cofi_error *error)
{
    *bytes += shape_capacity(model_shape(model), 1, 1);
    return id_block_memory(model->store, USERS, bytes, error) &&
           id_block_memory(model->store, ITEMS, bytes, error);
}

static bool list_block(const factors *factors, block_id id, id_reader *reader, row_sink *sink,
                       void *context, cofi_error *error)
{
    const cofi_text *ids = id_read_block(reader, factors->shape.store, id.side, id.block, error);
    factor_block block;
    if (!ids || !factors_acquire(factors, id, &block, error))
        return false;
    bool ok = true;
    for (size_t row = 0; ok && row < block.count; row++)
        ok = sink(context, id.side, ids[row], block.rows + row * block.stride,
                  block.terms[row].bias, error);
    factors_release(factors, id);
    return ok;
}

bool model_each_row(const cofi_model *model, row_sink *sink, void *context, cofi_error *error)
{
    factor_shape shape = model_shape(model);
    id_reader reader = {0};
    factors *factors = factors_open(shape, model->factors, shape_capacity(shape, 1, 1), error);
    bool ok = factors;
    for (size_t number = 0; ok && number < shape_blocks(shape); number++)
        ok = list_block(factors, shape_block(shape, number), &reader, sink, context, error);
    factors_close(factors);
    id_reader_free(&reader);
    return ok;
}
