#ifndef INPUT_ENTRY_H
#define INPUT_ENTRY_H

#include <stdint.h>

/* Whatever exists for users exists for items too, as an array of two. */
typedef enum { USERS, ITEMS } side;
enum { SIDES = 2 };

static inline side other_side(side side)
{
    return side == USERS ? ITEMS : USERS;
}

static inline const char *side_name(side side)
{
    return side == USERS ? "users" : "items";
}

/* One rating, with its user and its item as numbers. */
typedef struct {
    uint32_t of[SIDES];
    float rating;
} entry;

/* An entry with what decides between repeats of its pair: see stamp.h. */
typedef struct __attribute__((packed, aligned(4))) {
    entry entry;
    double stamp;
} stamped_entry;

#endif
