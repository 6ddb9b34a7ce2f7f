/* A merge sort of a side's rows by number: each block is sorted into a bucket of its own. */
#include "jobs/export/export.h"

#include "base/arithmetic.h"
#include "base/sort.h"
#include "base/spool.h"

/* In the spool, the factors, the id and the title follow. */
typedef struct {
    uint32_t number;
    uint16_t id_size, title_size;
    float bias;
} row_head;

typedef struct {
    spool_cursor cursor;
    row_head next;
} run;

typedef struct {
    const export *export;
    side side;
    factors *factors;
    spool *spool;
    uint64_t keys[BLOCK_ROWS]; /* a number, and then a row of the block */
    run runs[];                /* a heap, with the lowest next number first */
} sorting;

static size_t block_memory(const cofi_model *model)
{
    return larger(shape_capacity(model_shape(model), 1, 0),
                  shape_capacity(model_shape(model), 0, 1));
}

/* The cursors hold as much again as the spool, and qsort as much again as the keys. */
size_t rows_memory(const cofi_model *model)
{
    size_t blocks = shape_plane_blocks(model_shape(model));
    return 2 * sizeof(sorting) + block_memory(model) + blocks * sizeof(run) +
           2 * spool_least_memory(blocks);
}

static bool sort_block(void *context, const member_block *members, cofi_error *error)
{
    sorting *sorting = context;
    for (uint32_t row = 0; row < members->count; row++) {
        cofi_member member = member_in(members, row);
        sorting->keys[row] =
            number_of(&sorting->export->numbers[members->side], &member) << BLOCK_BITS | row;
    }
    sort_keys(sorting->keys, members->count);

    block_id id = {members->side, members->number};
    size_t row_bytes = (size_t)sorting->factors->shape.rank * sizeof(float);
    factor_block block;
    if (!factors_acquire(sorting->factors, id, TO_READ, &block, error))
        return false;
    bool ok = true;
    for (const uint64_t *key = sorting->keys; ok && key < sorting->keys + block.count; key++) {
        size_t row = *key % BLOCK_ROWS;
        cofi_member member = member_in(members, (uint32_t)row);
        row_head head = {(uint32_t)(*key >> BLOCK_BITS), (uint16_t)member.id.size,
                         (uint16_t)member.title.size, block.terms[row].bias};
        ok = ((head.id_size <= COFI_MAX_ID_BYTES && head.title_size <= COFI_MAX_ID_BYTES) ||
              fail_damaged(error, sorting->export->store->ids[id.side]->file->path,
                           "an id is too long")) &&
             spool_append(sorting->spool, id.block, &head, sizeof head, error) &&
             spool_append(sorting->spool, id.block, block.rows + row * block.stride, row_bytes,
                          error) &&
             spool_append(sorting->spool, id.block, member.id.bytes, head.id_size, error) &&
             spool_append(sorting->spool, id.block, member.title.bytes, head.title_size, error);
    }
    factors_release(sorting->factors, id);
    return ok;
}

/* Reads the next head of one run, and sinks the run to its place. One that is spent goes last. */
static bool advance(run *heap, size_t count, size_t at, cofi_error *error)
{
    run moved = heap[at];
    moved.next.number = UINT32_MAX;
    bool ok =
        !moved.cursor.left || spool_read(&moved.cursor, &moved.next, sizeof moved.next, error);
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1].next.number < heap[child].next.number;
        if (moved.next.number <= heap[child].next.number)
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
    return ok;
}

static bool merge(sorting *sorting, size_t count, row_visitor *visit, void *context,
                  cofi_error *error)
{
    const export *export = sorting->export;
    run *heap = sorting->runs;
    _Alignas(ROW_FLOATS * sizeof(float)) float values[COFI_MAX_RANK] = {0};
    char text[2 * COFI_MAX_ID_BYTES];
    bool ok = true;
    for (size_t i = count; ok && i-- > 0;) {
        spool_rewind(&heap[i].cursor, sorting->spool, i);
        ok = advance(heap, count, i, error);
    }
    cofi_progress progress = {"writing", "rows", 0, store_members(export->store, sorting->side)};
    for (; ok && heap->next.number != UINT32_MAX; progress.done++) {
        row_head head = heap->next;
        model_row row = {head.number,
                         {text, head.id_size},
                         {text + head.id_size, head.title_size},
                         head.bias,
                         values};
        ok = (progress.done % 256 || job_progress(&export->job, progress, error)) &&
             spool_read(&heap->cursor, values, export->rank * sizeof(float), error) &&
             spool_read(&heap->cursor, text, row.id.size + row.title.size, error) &&
             visit(context, &row, error) && advance(heap, count, 0, error);
    }
    for (size_t i = 0; i < count; i++)
        spool_cursor_free(&heap[i].cursor);
    return ok;
}

bool visit_rows(const export *export, side side, row_visitor *visit, void *context,
                cofi_error *error)
{
    const cofi_model *model = export->model;
    size_t blocks = model->store->grid.blocks[side];
    sorting *sorting = allocate(1, sizeof *sorting + blocks * sizeof(run), error);
    if (!sorting)
        return false;
    sorting->export = export;
    sorting->side = side;
    folder *scratch = folder_temporary(error);
    bool ok = scratch &&
              (sorting->spool = spool_create(
                   scratch, blocks, spool_least_memory(blocks) + export->spare / 4, error)) &&
              (sorting->factors =
                   factors_open(model_shape(model), model->factors, block_memory(model), error)) &&
              list_blocks(model->store, side, &export->job, sort_block, sorting, error) &&
              merge(sorting, blocks, visit, context, error);
    factors_close(sorting->factors);
    spool_close(sorting->spool);
    folder_close(scratch);
    free(sorting);
    memory_trim();
    return ok;
}
