/* Products and sums over a list of rows. Every sum takes its terms in the order of the list. */
#ifndef KERNELS_ROW_LISTS_H
#define KERNELS_ROW_LISTS_H

#include "kernels/kernels.h"
#include "kernels/vector.h"

static float dot(const float *a, const float *b, size_t stride)
{
    vec sum = {0};
    for (size_t v = 0; v < stride / WIDTH; v++)
        sum += vectors(a)[v] * vectors(b)[v];
    return sum_of(sum);
}

/* Of four rows, over their vectors from `first` on. */
KERNEL_INLINE quad four_dots(const float *const rows[4], const float *with, size_t first,
                             size_t end)
{
    vec sums[4] = {0};
    for (size_t v = first; v < end; v++)
        unrolled_for (int i = 0; i < 4; i++)
            sums[i] += vectors(rows[i])[v] * vectors(with)[v];
    return four_sums(sums);
}

KERNEL_INLINE void dots_at_stride(row_list list, const float *with, float *dots, size_t stride)
{
    size_t i = 0;
    for (; i + 4 <= list.count; i += 4)
        *(quad *)(dots + i) = four_dots(list.rows + i, with, 0, stride / WIDTH);
    for (; i < list.count; i++) {
        const float *row = list.rows[i];
        dots[i] = four_dots((const float *[]){row, row, row, row}, with, 0, stride / WIDTH)[0];
    }
}

static void dots(row_list list, const float *with, float *dots)
{
    if (list.stride == 32)
        dots_at_stride(list, with, dots, 32);
    else
        dots_at_stride(list, with, dots, list.stride);
}

/* Vectors that stay in registers: of one sum, and of each of four. */
enum { MOST_SUMS = 8, SHARED_SUMS = QUADS == 4 ? 4 : 2 };

KERNEL_INLINE void add_columns(row_list list, size_t ways, const float *const *weights,
                               float *const *to, size_t first, size_t count)
{
    vec sums[4][MOST_SUMS];
    unrolled_for (size_t way = 0; way < ways; way++)
        unrolled_for (size_t v = 0; v < count; v++)
            sums[way][v] = vectors(to[way])[first + v];
    for (size_t i = 0; i < list.count; i++)
        unrolled_for (size_t way = 0; way < ways; way++)
            unrolled_for (size_t v = 0; v < count; v++)
                sums[way][v] += vectors(list.rows[i])[first + v] * weights[way][i];
    unrolled_for (size_t way = 0; way < ways; way++)
        unrolled_for (size_t v = 0; v < count; v++)
            ((vec *)to[way])[first + v] = sums[way][v];
}

/* Each sum is a chain of latencies, so a row goes in as few pieces as the registers allow. */
static void add_rows(row_list list, const float *weights, float *sum)
{
    size_t first = 0, end = list.stride / WIDTH;
    for (; first + MOST_SUMS <= end; first += MOST_SUMS)
        add_columns(list, 1, &weights, &sum, first, MOST_SUMS);
    unrolled_for (size_t count = 1; count < MOST_SUMS; count++)
        if (first + count == end)
            add_columns(list, 1, &weights, &sum, first, count);
}

static void add_rows_to_four(row_list list, const float *const weights[4], float *const sums[4])
{
    size_t first = 0, end = list.stride / WIDTH;
    for (; first + SHARED_SUMS <= end; first += SHARED_SUMS)
        add_columns(list, 4, weights, sums, first, SHARED_SUMS);
    unrolled_for (size_t count = 1; count < SHARED_SUMS; count++)
        if (first + count == end)
            add_columns(list, 4, weights, sums, first, count);
}

/* A patch of the matrix that fills about half of the registers. */
enum { PATCH_VECTORS = ROW_FLOATS / WIDTH, PATCH_ROWS = QUADS == 4 ? 16 : 2 * QUADS };

KERNEL_INLINE void add_patch(const float *const *others, row_list list, const float *weights,
                             symmetric sum, size_t top, size_t left)
{
    vec patch[PATCH_ROWS][PATCH_VECTORS];
    float *corner = sum.rows + top * sum.stride + left;
    unrolled_for (size_t r = 0; r < PATCH_ROWS; r++)
        unrolled_for (size_t v = 0; v < PATCH_VECTORS; v++)
            patch[r][v] = vectors(corner + r * sum.stride)[v];
    for (size_t i = 0; i < list.count; i++) {
        const float *down = others[i] + top;
        unrolled_for (size_t v = 0; v < PATCH_VECTORS; v++) {
            vec across = vectors(list.rows[i] + left)[v] * (weights ? weights[i] : 1);
            unrolled_for (size_t r = 0; r < PATCH_ROWS; r++)
                patch[r][v] += across * down[r];
        }
    }
    unrolled_for (size_t r = 0; r < PATCH_ROWS; r++)
        unrolled_for (size_t v = 0; v < PATCH_VECTORS; v++)
            ((vec *)(corner + r * sum.stride))[v] = patch[r][v];
}

__attribute__((nonnull)) static void add_squares(row_list list, const float *weights, symmetric sum)
{
    for (size_t top = 0; top < sum.rank; top += PATCH_ROWS)
        for (size_t left = top - top % ROW_FLOATS; left < sum.stride; left += ROW_FLOATS)
            add_patch(list.rows, list, weights, sum, top, left);
}

static void add_products(const float *const *down, row_list across, symmetric sum)
{
    for (size_t top = 0; top < sum.rank; top += PATCH_ROWS)
        for (size_t left = 0; left < sum.stride; left += ROW_FLOATS)
            add_patch(down, across, NULL, sum, top, left);
}

#endif
