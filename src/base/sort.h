/* Sorts records that are packed into one number each, with the key in the high bits. */
#ifndef BASE_SORT_H
#define BASE_SORT_H

#include <stdint.h>
#include <stdlib.h>

static inline int keys_ascending(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* qsort takes as much memory again. */
static inline void sort_keys(uint64_t *keys, size_t count)
{
    qsort(keys, count, sizeof *keys, keys_ascending);
}

#endif
