#include "store/tile_matrix.h"

#include "input/stamp.h"
#include "store/repeats.h"
#include "store/tile_splice.h"

/* CXSparse only moves a value about, so until the matrix is complete, each holds both of these. */
typedef union {
    double value;
    struct {
        uint32_t entry;
        float rating;
    };
} cargo;

/* Numbers the rows that occur, in order, and writes each entry's number. Returns how many occur. */
static int number_rows(const stamped_entry *entries, size_t count, side side, uint16_t *rows,
                       int *numbers)
{
    uint8_t occurs[BLOCK_ROWS] = {0};
    uint16_t number_of[BLOCK_ROWS];
    for (size_t i = 0; i < count; i++)
        occurs[row_of(entries[i].entry.of[side])] = 1;
    int found = 0;
    for (uint8_t *at = occurs; (at = memchr(at, 1, (size_t)(occurs + BLOCK_ROWS - at))); at++) {
        number_of[at - occurs] = (uint16_t)found;
        rows[found++] = (uint16_t)(at - occurs);
    }
    for (size_t i = 0; i < count; i++)
        numbers[i] = number_of[row_of(entries[i].entry.of[side])];
    return found;
}

/* Puts the rating that results in the cargo `*value`. */
static bool merge_pair(tile_matrix *matrix, stamped_entry *kept, const stamped_entry *later,
                       const cofi_input *input, double *value, cofi_error *error)
{
    cargo merged = {*value};
    if (!repeats_merge(kept, later, input, error))
        return false;
    merged.rating = repeats_rating(kept, input->duplicates);
    *value = merged.value;
    return buffer_append(&matrix->dropped, &later->entry, sizeof(entry), error);
}

/* cs_dupl can only add. Transposing is stable, so the repeats of a pair lie together, in order. */
static bool merge_repeats(tile_matrix *matrix, stamped_entry *entries, const cofi_input *input,
                          cofi_error *error)
{
    cs_di *by_item = matrix->by[ITEMS];
    int kept = 0;
    for (int item = 0, at = 0; item < by_item->n; item++) {
        for (int first = kept, end = by_item->p[item + 1]; at < end; at++) {
            if (kept == first || by_item->i[kept - 1] != by_item->i[at]) {
                by_item->i[kept] = by_item->i[at];
                by_item->x[kept++] = by_item->x[at];
                continue;
            }
            double *value = &by_item->x[kept - 1];
            if (!merge_pair(matrix, &entries[(cargo){*value}.entry],
                            &entries[(cargo){by_item->x[at]}.entry], input, value, error))
                return false;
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

bool tile_matrix_merge(tile_matrix *matrix, stamped_entry *entries, size_t count,
                       const cofi_input *input, cofi_error *error)
{
    drop_matrices(matrix);
    cs_di triplets = {.nzmax = (int)count, .nz = (int)count};
    triplets.x = buffer_resize(&matrix->scratch, count * (sizeof(double) + 2 * sizeof(int)), error);
    if (!triplets.x)
        return false;
    triplets.p = (int *)(triplets.x + count);
    triplets.i = triplets.p + count;
    triplets.n = number_rows(entries, count, USERS, matrix->rows[USERS], triplets.p);
    triplets.m = number_rows(entries, count, ITEMS, matrix->rows[ITEMS], triplets.i);
    for (size_t i = 0; i < count; i++)
        triplets.x[i] =
            (cargo){.entry = (uint32_t)i, .rating = repeats_rating(&entries[i], input->duplicates)}
                .value;

    cs_di *unordered = cs_di_compress(&triplets);
    matrix->by[ITEMS] = cs_di_transpose(unordered, true);
    cs_di_spfree(unordered);
    return matrix->by[ITEMS] ? merge_repeats(matrix, entries, input, error) : fail_memory(error);
}

bool tile_matrix_follow(tile_matrix *matrix, const stamped_entry *entries, const tile *stored,
                        const cofi_input *input, cofi_error *error)
{
    cs_di *by_item = matrix->by[ITEMS];
    for (int item = 0; item < by_item->n; item++) {
        for (int at = by_item->p[item]; at < by_item->p[item + 1]; at++) {
            const float *rating =
                tile_find(stored, matrix->rows[ITEMS][item], matrix->rows[USERS][by_item->i[at]]);
            double *value = &by_item->x[at];
            if (rating && !merge_pair(matrix, &(stamped_entry){{.rating = *rating}, NO_STAMP},
                                      &entries[(cargo){*value}.entry], input, value, error))
                return false;
        }
    }
    return true;
}

bool tile_matrix_list(const tile_matrix *matrix, const stamped_entry *entries, buffer *left,
                      cofi_error *error)
{
    const cs_di *by_item = matrix->by[ITEMS];
    int count = by_item->p[by_item->n];
    stamped_entry *out = buffer_extend(left, (size_t)count * sizeof *out, error);
    for (int at = 0; out && at < count; at++)
        out[at] = entries[(cargo){by_item->x[at]}.entry];
    return out;
}

bool tile_matrix_complete(tile_matrix *matrix, cofi_error *error)
{
    cs_di *by_item = matrix->by[ITEMS];
    for (int at = 0; at < by_item->p[by_item->n]; at++)
        by_item->x[at] = (cargo){by_item->x[at]}.rating;
    return (matrix->by[USERS] = cs_di_transpose(by_item, true)) || fail_memory(error);
}

bool tile_matrix_view(tile_matrix *matrix, side rows, tile *view, cofi_error *error)
{
    const cs_di *by_row = matrix->by[rows];
    const uint16_t *column = matrix->rows[other_side(rows)];
    size_t runs = (size_t)by_row->n, count = (size_t)by_row->p[runs];
    if (!tile_reserve(&matrix->scratch, runs, count, view, error))
        return false;
    memcpy(view->rows, matrix->rows[rows], runs * sizeof *view->rows);
    memcpy(view->starts, by_row->p, (runs + 1) * sizeof *view->starts);
    for (size_t i = 0; i < count; i++)
        view->columns[i] = column[by_row->i[i]];
    for (size_t i = 0; i < count; i++)
        view->ratings[i] = (float)by_row->x[i];
    return true;
}

void tile_matrix_free(tile_matrix *matrix)
{
    drop_matrices(matrix);
    buffer_free(&matrix->dropped);
    buffer_free(&matrix->scratch);
}
