#include "store/tile_matrix.h"

/* Numbers the rows that occur, in order, and writes each entry's number. Returns how many occur. */
static int number_rows(const entry *entries, size_t count, side side, uint16_t *rows, int *numbers)
{
    uint8_t occurs[BLOCK_ROWS] = {0};
    uint16_t number_of[BLOCK_ROWS];
    for (size_t i = 0; i < count; i++)
        occurs[row_of(entries[i].of[side])] = 1;
    int found = 0;
    for (uint8_t *at = occurs; (at = memchr(at, 1, (size_t)(occurs + BLOCK_ROWS - at))); at++) {
        number_of[at - occurs] = (uint16_t)found;
        rows[found++] = (uint16_t)(at - occurs);
    }
    for (size_t i = 0; i < count; i++)
        numbers[i] = number_of[row_of(entries[i].of[side])];
    return found;
}

static entry entry_at(const tile_matrix *matrix, entry any, int item, int at)
{
    const cs_di *by_item = matrix->by[ITEMS];
    return (entry){{place_at(block_of(any.of[USERS]), matrix->rows[USERS][by_item->i[at]]),
                    place_at(block_of(any.of[ITEMS]), matrix->rows[ITEMS][item])},
                   (float)by_item->x[at]};
}

/* cs_dupl would add repeated ratings up. Transposing is stable, so the last in a row is the latest.
 */
static bool keep_latest(tile_matrix *matrix, entry any, cofi_error *error)
{
    cs_di *by_item = matrix->by[ITEMS];
    int kept = 0;
    for (int item = 0, at = 0; item < by_item->n; item++) {
        for (int end = by_item->p[item + 1]; at < end; at++) {
            if (at + 1 < end && by_item->i[at + 1] == by_item->i[at]) {
                entry replaced = entry_at(matrix, any, item, at);
                if (!buffer_append(&matrix->dropped, &replaced, sizeof replaced, error))
                    return false;
                continue;
            }
            by_item->i[kept] = by_item->i[at];
            by_item->x[kept++] = by_item->x[at];
        }
        by_item->p[item + 1] = kept;
    }
    return true;
}

static void drop_matrices(tile_matrix *matrix)
{
    matrix->by[USERS] = cs_di_spfree(matrix->by[USERS]);
    matrix->by[ITEMS] = cs_di_spfree(matrix->by[ITEMS]);
}

bool tile_matrix_build(tile_matrix *matrix, const entry *entries, size_t count, cofi_error *error)
{
    drop_matrices(matrix);
    cs_di triplets = {.nzmax = (int)count, .nz = (int)count};
    triplets.x =
        buffer_resize(&matrix->triplets, count * (sizeof(double) + 2 * sizeof(int)), error);
    if (!triplets.x)
        return false;
    triplets.p = (int *)(triplets.x + count);
    triplets.i = triplets.p + count;
    triplets.n = number_rows(entries, count, USERS, matrix->rows[USERS], triplets.p);
    triplets.m = number_rows(entries, count, ITEMS, matrix->rows[ITEMS], triplets.i);
    for (size_t i = 0; i < count; i++)
        triplets.x[i] = entries[i].rating;

    cs_di *unordered = cs_di_compress(&triplets);
    matrix->by[ITEMS] = cs_di_transpose(unordered, true);
    cs_di_spfree(unordered);
    if (!matrix->by[ITEMS])
        return fail_memory(error);
    return keep_latest(matrix, entries[0], error) &&
           ((matrix->by[USERS] = cs_di_transpose(matrix->by[ITEMS], true)) || fail_memory(error));
}

bool tile_matrix_list(const tile_matrix *matrix, entry any, buffer *entries, cofi_error *error)
{
    const cs_di *by_item = matrix->by[ITEMS];
    entry *out = buffer_extend(entries, (size_t)by_item->p[by_item->n] * sizeof *out, error);
    for (int item = 0; out && item < by_item->n; item++)
        for (int at = by_item->p[item]; at < by_item->p[item + 1]; at++)
            out[at] = entry_at(matrix, any, item, at);
    return out;
}

void tile_matrix_free(tile_matrix *matrix)
{
    drop_matrices(matrix);
    buffer_free(&matrix->dropped);
    buffer_free(&matrix->triplets);
}
