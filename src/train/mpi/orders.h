/*
 * What the leader and the followers say to each other. Followers wait for an order, carry it out,
 * and report. One that has failed still answers, so that nobody is left waiting for it.
 */
#ifndef TRAIN_MPI_ORDERS_H
#define TRAIN_MPI_ORDERS_H

#include "train/mpi/relay.h"

#include <limits.h>

typedef enum {
    ORDER_OPEN, /* a briefing follows; then a report */
    ORDER_RUN,  /* the holders of the item blocks follow; then a report, and each row's sums */
    ORDER_LEND, /* a report, and if all is well, the block goes to the leader */
    ORDER_TAKE, /* the same, and the block comes from the leader */
    ORDER_CLOSE,
    ORDER_LEAVE,
} order_kind;

typedef struct {
    order_kind kind;
    stretch stretch;
    block_id block;
} order;

/* All that a follower needs to know of a run. */
typedef struct {
    char folder[PATH_MAX]; /* the model's, which holds the store */
    char name[PATH_MAX];   /* of that folder, in messages */
    store_record store;
    holdout holdout;
    cofi_settings settings;
    size_t planes;
    ownership ownership;
    int threads;
    size_t memory;
} briefing;

typedef struct {
    cofi_error outcome;
    bool wants_to_stop;
    traffic traffic; /* since the last report */
} report;

void order_one(const cofi_team *team, int follower, order order);
void order_everyone(const cofi_team *team, order order);

/* Waits for the follower's report. Its failure goes to `first_failure`, unless that has one. */
bool hear_report(cofi_team *team, int follower, cofi_error *first_failure);

#endif
