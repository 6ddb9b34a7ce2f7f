#include "query/hit_lists.h"

enum { LISTS_FOR_THREADS = 256 }; /* fewer are sorted before threads would have met */

/* A full list is a heap with its worst hit on top. This puts `sinking` in place of that at `at`. */
static void sift_down(hit *heap, size_t size, size_t at, hit sinking)
{
    for (size_t child; (child = 2 * at + 1) < size; at = child) {
        child += child + 1 < size && is_worse(heap[child + 1], heap[child]);
        if (!is_worse(heap[child], sinking))
            break;
        heap[at] = heap[child];
    }
    heap[at] = sinking;
}

static void make_heap(hit *hits, size_t size)
{
    for (size_t at = size / 2; at-- > 0;)
        sift_down(hits, size, at, hits[at]);
}

void hit_lists_offer(hit_lists *lists, size_t list, hit offered)
{
    hit *hits = hits_of(lists, list);
    uint32_t *size = &lists->sizes[list];
    if (*size < lists->length) {
        hits[(*size)++] = offered;
        if (*size == lists->length)
            make_heap(hits, *size);
    } else if (is_worse(*hits, offered)) {
        sift_down(hits, *size, 0, offered);
    }
}

static void sort_best_first(hit *hits, size_t size)
{
    for (make_heap(hits, size); size > 1;) {
        hit last = hits[--size];
        hits[size] = hits[0];
        sift_down(hits, size, 0, last);
    }
}

void hit_lists_sort(hit_lists *lists, const query *queries, size_t count, int threads)
{
#pragma omp parallel for num_threads(threads) if (count >= LISTS_FOR_THREADS)
    for (size_t i = 0; i < count; i++)
        sort_best_first(hits_of(lists, queries[i].list), lists->sizes[queries[i].list]);
}
