#include "model/row_sort.h"

#include "base/spool.h"
#include "input/dictionary.h"

enum { PARTITION_BITS = 8, PARTITIONS = 1 << PARTITION_BITS };

struct row_sort {
    factor_shape shape;
    spool *by_hash;  /* a bucket for each side and partition: an id's size, the id, and values */
    spool *by_block; /* a place, and values */
    spool_cursor of_hash, of_block;
    size_t value_bytes;
    float values[COFI_MAX_RANK + 1];
};

row_sort *row_sort_create(factor_shape to, folder *folder, size_t spare, cofi_error *error)
{
    row_sort *sort = allocate(1, sizeof *sort, error);
    if (!sort)
        return NULL;
    size_t each = (ROW_SORT_BYTES + spare) / 2 - SPOOL_MOST_CHUNK;
    sort->shape = to;
    sort->value_bytes = ((size_t)to.rank + 1) * sizeof(float);
    if ((sort->by_hash = spool_create(folder, (size_t)SIDES * PARTITIONS, each, error)) &&
        (sort->by_block = spool_create(folder, shape_plane_blocks(to), each, error)))
        return sort;
    row_sort_close(sort);
    return NULL;
}

void row_sort_close(row_sort *sort)
{
    if (!sort)
        return;
    spool_cursor_free(&sort->of_hash);
    spool_cursor_free(&sort->of_block);
    spool_close(sort->by_hash);
    spool_close(sort->by_block);
    free(sort);
}

bool row_sort_add(void *context, side side, cofi_text id, const float *factors, float bias,
                  cofi_error *error)
{
    row_sort *sort = context;
    size_t bucket = (size_t)side * PARTITIONS + (id_hash(id) >> (64 - PARTITION_BITS));
    uint16_t size = (uint16_t)id.size;
    return spool_append(sort->by_hash, bucket, &size, sizeof size, error) &&
           spool_append(sort->by_hash, bucket, id.bytes, id.size, error) &&
           spool_append(sort->by_hash, bucket, factors, sort->value_bytes - sizeof bias, error) &&
           spool_append(sort->by_hash, bucket, &bias, sizeof bias, error);
}

bool row_sort_by_hash(row_sort *sort, row_sink *sink, void *context, cofi_error *error)
{
    spool_cursor *cursor = &sort->of_hash;
    char id[COFI_MAX_ID_BYTES + ID_SLACK] = "";
    uint16_t size;
    bool ok = true;
    for (size_t bucket = 0; ok && bucket < (size_t)SIDES * PARTITIONS; bucket++)
        for (spool_rewind(cursor, sort->by_hash, bucket); ok && cursor->left;)
            ok = spool_read(cursor, &size, sizeof size, error) &&
                 spool_read(cursor, id, size, error) &&
                 spool_read(cursor, sort->values, sort->value_bytes, error) &&
                 sink(context, bucket < PARTITIONS ? USERS : ITEMS, (cofi_text){id, size},
                      sort->values, sort->values[sort->shape.rank], error);
    spool_close(sort->by_hash);
    sort->by_hash = NULL;
    return ok;
}

bool row_sort_place(row_sort *sort, side side, place to, const float *values, cofi_error *error)
{
    size_t bucket = shape_number(sort->shape, (block_id){side, block_of(to)});
    return spool_append(sort->by_block, bucket, &to, sizeof to, error) &&
           spool_append(sort->by_block, bucket, values, sort->value_bytes, error);
}

bool row_sort_by_block(row_sort *sort, const factors *to, placed_row_sink *sink, void *context,
                       cofi_error *error)
{
    spool_cursor *cursor = &sort->of_block;
    factors_plan_scan(to, shape_plane_blocks(sort->shape), 1);
    bool ok = true;
    for (size_t number = 0; ok && number < shape_plane_blocks(sort->shape); number++) {
        block_id id = shape_block(sort->shape, number);
        factor_block block;
        place at;
        if (!factors_acquire(to, id, TO_WRITE, &block, error))
            return false;
        for (spool_rewind(cursor, sort->by_block, number); ok && cursor->left;)
            if ((ok = spool_read(cursor, &at, sizeof at, error) &&
                      spool_read(cursor, sort->values, sort->value_bytes, error)))
                sink(context, id.side, block, row_of(at), sort->values);
        factors_release(to, id);
    }
    return ok;
}
