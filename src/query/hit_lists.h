/* The best hits so far, for each of many queries. Of equal scores, the earlier place is better. */
#ifndef QUERY_HIT_LISTS_H
#define QUERY_HIT_LISTS_H

#include "store/grid.h"

#include <math.h>

typedef struct {
    float score;
    place place;
} hit;

typedef struct {
    size_t count, length; /* lists, and the room in each */
    hit *hits;
    uint32_t *sizes;
} hit_lists;

static inline hit *hits_of(const hit_lists *lists, size_t list)
{
    return lists->hits + list * lists->length;
}

/* A row of the queries' block, and the list that is its. */
typedef struct {
    uint32_t row, list;
} query;

/* What a hit has to beat to enter the list. */
static inline hit hit_to_beat(const hit_lists *lists, size_t list)
{
    return lists->sizes[list] < lists->length ? (hit){-INFINITY, NOWHERE} : *hits_of(lists, list);
}

static inline bool is_worse(hit a, hit b)
{
    return a.score < b.score || (a.score == b.score && a.place > b.place);
}

void hit_lists_offer(hit_lists *lists, size_t list, hit offered);

/* Last: puts the queries' lists in order, best first. */
void hit_lists_sort(hit_lists *lists, const query *queries, size_t count, int threads);

#endif
