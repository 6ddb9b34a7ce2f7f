#include "sweep/row_subset.h"

void row_marks_add(row_marks *marks, const tile *tile)
{
    for (size_t i = 0; i < tile->count; i++)
        marks->words[tile->columns[i] / 64] |= (uint64_t)1 << tile->columns[i] % 64;
}

uint32_t row_marks_count(const row_marks *marks)
{
    int count = 0;
    for (size_t word = 0; word < MARK_WORDS; word++)
        count += __builtin_popcountll(marks->words[word]);
    return (uint32_t)count;
}

void row_subset_fill(row_subset *subset, factor_block block)
{
    size_t copied = 0, stride = block.stride;
    for (size_t word = 0; word < MARK_WORDS; word++) {
        subset->before[word] = (uint16_t)copied;
        for (uint64_t left = subset->marks.words[word]; left; left &= left - 1, copied++) {
            size_t row = 64 * word + (size_t)__builtin_ctzll(left);
            memcpy(subset->rows.rows + copied * stride, block.rows + row * stride,
                   stride * sizeof(float));
            subset->rows.terms[copied] = block.terms[row];
        }
    }
}

void row_subset_renumber(const row_subset *subset, tile *tile)
{
    for (size_t i = 0; i < tile->count; i++) {
        size_t word = tile->columns[i] / 64;
        uint64_t earlier = subset->marks.words[word] & (((uint64_t)1 << tile->columns[i] % 64) - 1);
        tile->columns[i] = (uint16_t)(subset->before[word] + __builtin_popcountll(earlier));
    }
}
