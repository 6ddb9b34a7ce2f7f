/*
 * Cholesky's method, four rows at a time. There is a small system for every user and item, so the
 * cost is in the chain of latencies down the diagonal, which scalars walk faster than vectors.
 */
#ifndef KERNELS_CHOLESKY_H
#define KERNELS_CHOLESKY_H

#include "kernels/row_lists.h"

/* A pivot below this share of its diagonal value is rounding error. */
static const float least_pivot = 4e-6F;

KERNEL_INLINE vec *matrix_row(symmetric matrix, size_t row)
{
    return (vec *)(matrix.rows + row * matrix.stride);
}

/* Takes the finished rows above `top` out of `count` vectors of the next four. */
KERNEL_INLINE void eliminate(symmetric matrix, size_t top, size_t first, size_t count)
{
    vec rest[4][2];
    unrolled_for (size_t i = 0; i < 4; i++)
        unrolled_for (size_t v = 0; v < count; v++)
            rest[i][v] = matrix_row(matrix, top + i)[first + v];
    for (const float *above = matrix.rows; above < matrix.rows + top * matrix.stride;
         above += matrix.stride)
        unrolled_for (size_t i = 0; i < 4; i++)
            unrolled_for (size_t v = 0; v < count; v++)
                rest[i][v] -= vectors(above)[first + v] * above[top + i];
    unrolled_for (size_t i = 0; i < 4; i++)
        unrolled_for (size_t v = 0; v < count; v++)
            matrix_row(matrix, top + i)[first + v] = rest[i][v];
}

KERNEL_INLINE void factorise_corner(symmetric matrix, size_t top, const float floors[4],
                                    float corner[4][4])
{
    unrolled_for (size_t i = 0; i < 4; i++)
        unrolled_for (size_t j = i; j < 4; j++) {
            float value = matrix.rows[(top + i) * matrix.stride + top + j];
            unrolled_for (size_t above = 0; above < i; above++)
                value -= corner[above][i] * corner[above][j];
            matrix.corners[top + i][j] = corner[i][j] = j > i ? value * corner[i][i]
                                                        : value > floors[i]
                                                            ? 1 / __builtin_sqrtf(value)
                                                            : 0;
        }
}

/* Divides what is right of the corner by it, and clears the rest. */
KERNEL_INLINE void finish_rows(symmetric matrix, size_t top, float corner[4][4])
{
    for (size_t v = top / WIDTH; v < matrix.stride / WIDTH; v++) {
        ivec is_right = lane_numbers() + (int32_t)(v * WIDTH) >= (int32_t)top + 4;
        vec done[4];
        unrolled_for (size_t i = 0; i < 4; i++) {
            done[i] = matrix_row(matrix, top + i)[v];
            unrolled_for (size_t above = 0; above < i; above++)
                done[i] -= done[above] * corner[above][i];
            done[i] *= corner[i][i];
            matrix_row(matrix, top + i)[v] = (vec)((ivec)done[i] & is_right);
        }
    }
}

static void factorise(symmetric matrix)
{
    for (size_t top = 0; top < matrix.rank; top += 4) {
        float floors[4], corner[4][4];
        unrolled_for (size_t i = 0; i < 4; i++)
            floors[i] = least_pivot * matrix.rows[(top + i) * (matrix.stride + 1)];
        size_t v = top / WIDTH, end = matrix.stride / WIDTH;
        for (; v + 2 <= end; v += 2)
            eliminate(matrix, top, v, 2);
        if (v < end)
            eliminate(matrix, top, v, 1);
        factorise_corner(matrix, top, floors, corner);
        finish_rows(matrix, top, corner);
    }
}

static void solve_lower(symmetric matrix, float *vector)
{
    for (size_t top = 0; top < matrix.rank; top += 4) {
        float(*corner)[4] = matrix.corners + top, solved[4];
        unrolled_for (size_t i = 0; i < 4; i++) {
            solved[i] = vector[top + i];
            unrolled_for (size_t above = 0; above < i; above++)
                solved[i] -= corner[above][i] * solved[above];
            solved[i] *= corner[i][i];
        }
        for (size_t v = top / WIDTH; v < matrix.stride / WIDTH; v++)
            ((vec *)vector)[v] -= (matrix_row(matrix, top)[v] * solved[0] +
                                   matrix_row(matrix, top + 1)[v] * solved[1]) +
                                  (matrix_row(matrix, top + 2)[v] * solved[2] +
                                   matrix_row(matrix, top + 3)[v] * solved[3]);
        *(quad *)(vector + top) = (quad){solved[0], solved[1], solved[2], solved[3]};
    }
}

static void solve_upper(symmetric matrix, float *vector)
{
    for (size_t end = (matrix.rank + 3) / 4 * 4; end > 0; end -= 4) {
        size_t top = end - 4;
        const float *rows[4];
        unrolled_for (size_t i = 0; i < 4; i++)
            rows[i] = matrix.rows + (top + i) * matrix.stride;
        quad rest =
            *(quad *)(vector + top) - four_dots(rows, vector, top / WIDTH, matrix.stride / WIDTH);
        float(*corner)[4] = matrix.corners + top, solved[4];
        unrolled_for (int i = 3; i >= 0; i--) {
            solved[i] = rest[i];
            unrolled_for (int below = 3; below > i; below--)
                solved[i] -= corner[i][below] * solved[below];
            solved[i] *= corner[i][i];
        }
        *(quad *)(vector + top) = (quad){solved[0], solved[1], solved[2], solved[3]};
    }
}

#endif
