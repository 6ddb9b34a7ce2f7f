#include "model/factors.h"

#include "base/arithmetic.h"

enum { ROW_ALIGNMENT = ROW_FLOATS * sizeof(float) };

size_t shape_blocks(factor_shape shape)
{
    return shape.planes * shape_plane_blocks(shape);
}

block_id shape_block(factor_shape shape, size_t number)
{
    uint32_t user_blocks = shape.store->grid.blocks[USERS];
    uint32_t block = (uint32_t)(number % shape_plane_blocks(shape));
    plane of = (plane)(number / shape_plane_blocks(shape));
    return block < user_blocks ? (block_id){USERS, block, of}
                               : (block_id){ITEMS, block - user_blocks, of};
}

size_t shape_number(factor_shape shape, block_id id)
{
    return id.plane * shape_plane_blocks(shape) +
           (id.side == ITEMS ? shape.store->grid.blocks[USERS] : 0) + id.block;
}

static size_t row_bytes(factor_shape shape, block_part part)
{
    return part == BLOCK_FACTORS ? shape_stride(shape) * sizeof(float) : sizeof(row_terms);
}

size_t shape_part_bytes(factor_shape shape, block_id id, block_part part)
{
    return store_rows(shape.store, id.side, id.block) * row_bytes(shape, part);
}

size_t shape_block_bytes(factor_shape shape, block_id id)
{
    return round_up(shape_part_bytes(shape, id, BLOCK_FACTORS) +
                        shape_part_bytes(shape, id, BLOCK_TERMS),
                    ROW_ALIGNMENT);
}

factor_block shape_view(factor_shape shape, block_id id, void *memory)
{
    uint32_t count = store_rows(shape.store, id.side, id.block), stride = shape_stride(shape);
    return (factor_block){memory, (row_terms *)((float *)memory + (size_t)count * stride), count,
                          stride};
}

size_t shape_slot_bytes(factor_shape shape, side side)
{
    size_t row = row_bytes(shape, BLOCK_FACTORS) + row_bytes(shape, BLOCK_TERMS);
    return block_file_padded(round_up(shape.store->most_rows[side] * row, ROW_ALIGNMENT));
}

size_t shape_block_cost(factor_shape shape, side side)
{
    /* A saved block is two parts, each with its own partial pages. */
    return pager_cost(shape_slot_bytes(shape, side)) + pager_cost(1);
}

size_t shape_capacity(factor_shape shape, size_t users, size_t items)
{
    grid grid = shape.store->grid;
    return shape.planes * (smaller(users, grid.blocks[USERS]) * shape_block_cost(shape, USERS) +
                           smaller(items, grid.blocks[ITEMS]) * shape_block_cost(shape, ITEMS));
}

size_t shape_thread_capacity(factor_shape shape)
{
    size_t users = shape_block_cost(shape, USERS), items = shape_block_cost(shape, ITEMS);
    return larger(shape.planes * larger(users, items), smaller(shape.planes, 2) * (users + items));
}

static factors *wrap(factor_shape shape, pager *pager, bool is_saved, size_t capacity,
                     cofi_error *error)
{
    factors *wrapped = pager ? allocate(1, sizeof *wrapped, error) : NULL;
    if (wrapped)
        *wrapped = (factors){shape, pager, is_saved, capacity};
    else
        pager_close(pager);
    return wrapped;
}

factors *factors_create(factor_shape shape, folder *folder, size_t capacity, cofi_error *error)
{
    size_t count = shape_blocks(shape), *sizes = allocate(count, sizeof *sizes, error);
    if (!sizes)
        return NULL;
    for (size_t i = 0; i < count; i++)
        sizes[i] = shape_slot_bytes(shape, shape_block(shape, i).side);
    pager *pager = pager_create(folder, sizes, count, capacity, error);
    free(sizes);
    return wrap(shape, pager, false, capacity, error);
}

bool factors_fit(factor_shape shape, const pack *saved, cofi_error *error)
{
    bool fit = saved->count == BLOCK_PARTS * shape_blocks(shape) + 1;
    uint64_t offset = PACK_FIRST_OFFSET;
    for (block_part part = BLOCK_FACTORS; part < BLOCK_PARTS; part++)
        for (size_t i = 0; fit && i < shape_blocks(shape); i++) {
            pack_part found = saved->parts[saved_part(i, part)];
            fit = found.offset == offset &&
                  found.size == shape_part_bytes(shape, shape_block(shape, i), part);
            offset += found.size;
        }
    return fit || fail_damaged(error, saved->file->path, "its blocks do not match the model");
}

factors *factors_open(factor_shape shape, const pack *saved, size_t capacity, cofi_error *error)
{
    return wrap(shape, pager_open(saved, capacity, error), true, capacity, error);
}

void factors_close(factors *factors)
{
    if (factors)
        pager_close(factors->pager);
    free(factors);
}

static bool acquire_saved(const factors *factors, block_id id, factor_block *block,
                          cofi_error *error)
{
    factor_shape shape = factors->shape;
    size_t number = shape_number(shape, id);
    float *rows = pager_acquire(factors->pager, saved_part(number, BLOCK_FACTORS), TO_READ, error);
    row_terms *terms =
        rows ? pager_acquire(factors->pager, saved_part(number, BLOCK_TERMS), TO_READ, error)
             : NULL;
    if (terms)
        *block = (factor_block){rows, terms, store_rows(shape.store, id.side, id.block),
                                shape_stride(shape)};
    else if (rows)
        pager_release(factors->pager, saved_part(number, BLOCK_FACTORS));
    return terms;
}

bool factors_acquire(const factors *factors, block_id id, purpose purpose, factor_block *block,
                     cofi_error *error)
{
    if (factors->is_saved)
        return acquire_saved(factors, id, block, error);
    void *memory = pager_acquire(factors->pager, shape_number(factors->shape, id), purpose, error);
    if (memory)
        *block = shape_view(factors->shape, id, memory);
    return memory;
}

/* How many of the pager's blocks make one of ours. */
static size_t parts_of(const factors *factors)
{
    return factors->is_saved ? BLOCK_PARTS : 1;
}

void factors_release(const factors *factors, block_id id)
{
    for (size_t part = 0; part < parts_of(factors); part++)
        pager_release(factors->pager, shape_number(factors->shape, id) * parts_of(factors) + part);
}

void factors_expect(const factors *factors, block_id id, uint64_t due)
{
    for (size_t part = 0; part < parts_of(factors); part++)
        pager_expect(factors->pager, shape_number(factors->shape, id) * parts_of(factors) + part,
                     due);
}

bool factors_acquire_planes(const factors *factors, block_id id, plane_use use,
                            factor_block blocks[MOST_PLANES], cofi_error *error)
{
    memset(blocks, 0, MOST_PLANES * sizeof *blocks);
    for (id.plane = PARAMETERS; id.plane < factors->shape.planes; id.plane++) {
        purpose purpose = (use.changes | use.replaces) & PLANE(id.plane) ? TO_WRITE : TO_READ;
        if (planes_used(use) & PLANE(id.plane) &&
            !factors_acquire(factors, id, purpose, &blocks[id.plane], error))
            return false;
    }
    return true;
}

void factors_release_planes(const factors *factors, block_id id,
                            const factor_block blocks[MOST_PLANES])
{
    for (id.plane = PARAMETERS; id.plane < MOST_PLANES; id.plane++)
        if (blocks[id.plane].rows)
            factors_release(factors, id);
}

void factors_expect_planes(const factors *factors, block_id id, plane_use use, uint64_t due)
{
    for (id.plane = PARAMETERS; id.plane < factors->shape.planes; id.plane++) {
        if (use.replaces & PLANE(id.plane))
            pager_discard(factors->pager, shape_number(factors->shape, id));
        if (planes_used(use) & PLANE(id.plane))
            factors_expect(factors, id, due);
    }
}

void factors_plan_scan(const factors *factors, size_t count, int threads)
{
    pager_clear_plan(factors->pager);
    for (size_t number = 0; number < count; number++)
        factors_expect(factors, shape_block(factors->shape, number), number);
    pager_prefetch(factors->pager, (uint64_t)threads);
}

traffic factors_traffic(const factors *factors)
{
    pack *const *tiles = factors->shape.store->tiles;
    return traffic_plus(pager_traffic(factors->pager),
                        (traffic){*tiles[USERS]->bytes_read + *tiles[ITEMS]->bytes_read});
}
