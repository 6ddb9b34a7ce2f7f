#include "store/tile_splice.h"

/* The first place from `start` to `end` whose index is at least `wanted`. */
static uint32_t seek(const uint16_t *indices, uint32_t start, uint32_t end, uint16_t wanted)
{
    if (start == end)
        return end;
    for (uint32_t left = end - start; left > 1; left -= left / 2)
        start += indices[start + left / 2] < wanted ? left / 2 : 0;
    return start + (indices[start] < wanted);
}

const float *tile_find(const tile *tile, uint16_t row, uint16_t column)
{
    uint32_t run = seek(tile->rows, 0, tile->runs, row);
    if (run == tile->runs || tile->rows[run] != row)
        return NULL;
    uint32_t end = tile->starts[run + 1], at = seek(tile->columns, tile->starts[run], end, column);
    return at < end && tile->columns[at] == column ? &tile->ratings[at] : NULL;
}

/* Stored ratings are copied only when an added one must follow them, so in long stretches. */
typedef struct {
    const tile *stored;
    uint32_t run, copied; /* the next stored run to list, and the stored ratings dealt with */
    tile both;
} splice;

static void copy_up_to(splice *splice, uint32_t end)
{
    tile *both = &splice->both;
    size_t count = end - splice->copied;
    memcpy(both->columns + both->count, splice->stored->columns + splice->copied,
           count * sizeof *both->columns);
    memcpy(both->ratings + both->count, splice->stored->ratings + splice->copied,
           count * sizeof *both->ratings);
    both->count += (uint32_t)count;
    splice->copied = end;
}

/* The run starts where the next stored one would. */
static void list_run(splice *splice, uint16_t row)
{
    tile *both = &splice->both;
    both->rows[both->runs] = row;
    both->starts[both->runs++] = both->count + splice->stored->starts[splice->run] - splice->copied;
}

static void list_stored_below(splice *splice, uint32_t row)
{
    const tile *stored = splice->stored;
    for (; splice->run < stored->runs && stored->rows[splice->run] < row; splice->run++)
        list_run(splice, stored->rows[splice->run]);
}

static void add_run(splice *splice, const tile *added, uint32_t run)
{
    const tile *stored = splice->stored;
    tile *both = &splice->both;
    list_stored_below(splice, added->rows[run]);
    list_run(splice, added->rows[run]);
    copy_up_to(splice, stored->starts[splice->run]);
    splice->run += splice->run < stored->runs && stored->rows[splice->run] == added->rows[run];

    uint32_t end = stored->starts[splice->run];
    for (uint32_t at = added->starts[run]; at < added->starts[run + 1]; at++) {
        uint16_t column = added->columns[at];
        copy_up_to(splice, seek(stored->columns, splice->copied, end, column));
        splice->copied += splice->copied < end && stored->columns[splice->copied] == column;
        both->columns[both->count] = column;
        both->ratings[both->count++] = added->ratings[at];
    }
}

bool tile_splice(const tile *stored, const tile *added, buffer *room, tile *both, cofi_error *error)
{
    splice splice = {stored};
    if (!tile_reserve(room, stored->runs + added->runs, stored->count + added->count, &splice.both,
                      error))
        return false;
    splice.both.runs = splice.both.count = 0;
    for (uint32_t run = 0; run < added->runs; run++)
        add_run(&splice, added, run);
    list_stored_below(&splice, UINT32_MAX);
    copy_up_to(&splice, stored->count);
    splice.both.starts[splice.both.runs] = splice.both.count;
    *both = splice.both;
    return true;
}
