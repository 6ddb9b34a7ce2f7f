#include "model/import.h"

#include "base/arithmetic.h"
#include "store/id_table.h"

/* A block of ids, for ids of up to 64 bytes: read, decoded, and in a dictionary. */
static const size_t block_of_ids_bytes = 6 * MIB;

typedef struct {
    place from;
    uint32_t row;
} move;

typedef struct {
    const cofi_model *model;
    factors *from;
    const factors *to;
    id_reader reader;
    dictionary wanted; /* the ids of a batch of blocks, in order */
    buffer places;
    move moves[BLOCK_ROWS];
} import;

static factor_shape shape_of(const cofi_model *model)
{
    return (factor_shape){model->store, model->settings.rank, 1};
}

size_t import_memory(const cofi_model *from)
{
    return store_memory(from->store) + shape_capacity(shape_of(from), 1, 1) + block_of_ids_bytes;
}

static bool add_ids(import *import, block_id id, cofi_error *error)
{
    const store *store = import->to->shape.store;
    uint32_t rows = store_rows(store, id.side, id.block), before = import->wanted.size;
    const cofi_text *ids = id_read_block(&import->reader, store, id.side, id.block, error);
    bool ok = ids && dictionary_reserve(&import->wanted, rows, error);
    for (uint32_t row = 0; ok && row < rows; row++)
        ok = dictionary_add(&import->wanted, id_hash(ids[row]), ids[row], error);
    return ok && (import->wanted.size == before + rows ||
                  fail_damaged(error, store->ids[id.side]->file->path, "an id has two rows"));
}

static int by_source(const void *left, const void *right)
{
    place a = ((const move *)left)->from, b = ((const move *)right)->from;
    return (a > b) - (a < b);
}

/* In the order of the source, so that one of its blocks is held at a time. */
static bool copy_rows(import *import, side side, const place *places, factor_block to,
                      cofi_error *error)
{
    move *moves = import->moves, *end = moves;
    memset(to.rows, 0, (size_t)to.count * to.stride * sizeof(float));
    for (uint32_t row = 0; row < to.count; row++) {
        to.terms[row].bias = 0;
        if (places[row] != NOWHERE)
            *end++ = (move){places[row], row};
    }
    qsort(moves, (size_t)(end - moves), sizeof *moves, by_source);
    for (const move *next = moves; next < end;) {
        block_id id = {side, block_of(next->from)};
        factor_block from;
        if (!factors_acquire(import->from, id, &from, error))
            return false;
        for (; next < end && block_of(next->from) == id.block; next++) {
            size_t row = row_of(next->from);
            memcpy(to.rows + (size_t)next->row * to.stride, from.rows + row * to.stride,
                   to.stride * sizeof(float));
            to.terms[next->row].bias = from.terms[row].bias;
        }
        factors_release(import->from, id);
    }
    return true;
}

/* Takes as many blocks as fit, since each batch is one pass over the model's ids. */
static bool import_batch(import *import, block_id *first, size_t memory, cofi_error *error)
{
    side side = first->side;
    uint32_t end = first->block;
    dictionary_free(&import->wanted);
    do {
        if (!add_ids(import, (block_id){side, end++}, error))
            return false;
    } while (end < import->to->shape.store->grid.blocks[side] &&
             2 * dictionary_memory(&import->wanted, BLOCK_ROWS, 0) < memory);

    place *places = buffer_resize(&import->places, import->wanted.size * sizeof *places, error);
    bool ok = places && id_find(&import->reader, import->model->store, side, &import->wanted,
                                places, 1, error);
    for (factor_block to; ok && first->block < end; first->block++) {
        if (!factors_acquire(import->to, *first, &to, error))
            return false;
        ok = copy_rows(import, side, places, to, error);
        factors_release(import->to, *first);
        places += to.count;
    }
    return ok;
}

bool import_rows(const cofi_model *from, const factors *to, size_t memory, cofi_error *error)
{
    size_t spare = memory - import_memory(from);
    import *import = allocate(1, sizeof *import, error);
    if (!import)
        return false;
    import->model = from;
    import->to = to;
    import->from = factors_open(shape_of(from), from->factors,
                                shape_capacity(shape_of(from), 1, 1) + spare / 2, error);
    bool ok = import->from;
    for (side side = USERS; side <= ITEMS; side++)
        for (block_id next = {side}; ok && next.block < to->shape.store->grid.blocks[side];)
            ok = import_batch(import, &next, spare / 2, error);
    factors_close(import->from);
    id_reader_free(&import->reader);
    dictionary_free(&import->wanted);
    buffer_free(&import->places);
    free(import);
    return ok;
}
