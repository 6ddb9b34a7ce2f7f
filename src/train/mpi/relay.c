/*
 * Each process works out from the schedule which item blocks it must send and receive, so no
 * message says so. Its steps keep the schedule's order on each block, which gives the bits of one
 * process.
 *
 * Only the first few unfinished steps may start, which bounds the blocks that are held. That cannot
 * deadlock: the earliest unfinished step of the whole job is first in line at both of its ends.
 */
#include "train/mpi/relay.h"

#include "base/arithmetic.h"
#include "base/machine.h"

#include <pthread.h>

enum { MOST_AHEAD = 4 * WINDOW_BLOCKS };

typedef struct step {
    enum { RUN, SEND, RECEIVE } kind;
    size_t tile;     /* that it runs, or that needs the item block */
    pass_sums *sums; /* of a run */
    int peer;        /* of a transfer */
    const struct step *after[SIDES];

    enum { WAITING, STARTED, DONE } state;
    transfer transfer;
    bool holds_block;
} step;

struct relay {
    pthread_mutex_t lock; /* over the steps, the share's failure and the transport */
    step steps[2 * BATCH_TILES], *first_unfinished, *end;
    const step *last_on[]; /* each block */
};

relay *relay_open(factor_shape shape, cofi_error *error)
{
    relay *relay = allocate(1, sizeof *relay + shape_plane_blocks(shape) * sizeof(step *), error);
    if (relay)
        pthread_mutex_init(&relay->lock, NULL);
    return relay;
}

void relay_close(relay *relay)
{
    if (relay)
        pthread_mutex_destroy(&relay->lock);
    free(relay);
}

static block_id block_in(const share *share, size_t tile, side side)
{
    return (block_id){side, grid_block(share->factors.shape.store->grid, tile, side)};
}

static void add_step(const share *share, step planned)
{
    step *added = share->relay->end++;
    *added = planned;
    for (side side = added->kind == RUN ? USERS : ITEMS; side <= ITEMS; side++) {
        size_t block = shape_number(share->factors.shape, block_in(share, added->tile, side));
        added->after[side] = share->relay->last_on[block];
        share->relay->last_on[block] = added;
    }
}

static void plan_tile(share *share, size_t tile, pass_sums *sums)
{
    block_id item = block_in(share, tile, ITEMS);
    int self = share->team->process, holder = share->holders[item.block],
        owner = owner_of(share->team, block_in(share, tile, USERS).block);
    if (holder != owner) {
        share->team->bytes_moved += shape_block_bytes(share->factors.shape, item);
        share->holders[item.block] = owner;
        if (self == holder)
            add_step(share, (step){SEND, tile, .peer = owner});
        if (self == owner)
            add_step(share, (step){RECEIVE, tile, .peer = holder});
    }
    if (self == owner)
        add_step(share, (step){RUN, tile, sums});
}

static void plan(share *share, const batch *batch)
{
    relay *relay = share->relay;
    factor_shape shape = share->factors.shape;
    relay->first_unfinished = relay->end = relay->steps;
    memset(relay->last_on, 0, shape_plane_blocks(shape) * sizeof(step *));
    memset(share->sums, 0, sizeof share->sums);
    for (uint64_t at = batch->start; at < batch->end; at++) {
        size_t tile = schedule_tile(&batch->schedule, at);
        if (store_ratings(shape.store, tile) > 0)
            plan_tile(share, tile, &share->sums[at - batch->start]);
    }
}

static void read_ahead(const share *share, const batch *batch)
{
    const schedule *schedule = &batch->schedule;
    uint64_t end = batch_end(share->factors.shape, schedule, batch->end,
                             share->room.threads * share->team->processes);
    for (uint64_t at = batch->start == 0 ? 0 : batch->end; at < end; at++) {
        block_id users = block_in(share, schedule_tile(schedule, at), USERS);
        if (owner_of(share->team, users.block) == share->team->process)
            runner_expect(share->runner, schedule, at);
    }
}

/* Each step holds one item block, and each thread a user block. */
static size_t steps_ahead(const share *share)
{
    factor_shape shape = share->factors.shape;
    size_t for_items = share->room.capacity - shape_capacity(shape, (size_t)share->room.threads, 0),
           items = for_items / shape_capacity(shape, 0, 1);
    return items >= shape.store->grid.blocks[ITEMS] ? MOST_AHEAD : smaller(items, MOST_AHEAD);
}

static bool is_ready(const step *step)
{
    return step->state == WAITING && (!step->after[USERS] || step->after[USERS]->state == DONE) &&
           (!step->after[ITEMS] || step->after[ITEMS]->state == DONE);
}

/* A transfer takes place even after a failure, because the other end is waiting for it. */
static void start_transfer(share *share, step *step)
{
    const transport *transport = share->team->transport;
    block_id id = block_in(share, step->tile, ITEMS);
    factor_block block;
    step->holds_block = share->failure.status == COFI_OK &&
                        factors_acquire(&share->factors, id, &block, &share->failure);
    void *bytes = step->holds_block ? block.rows : share->bin;
    size_t size = shape_block_bytes(share->factors.shape, id);
    int tag = TAG_ITEMS + (int)id.block;
    step->transfer = step->kind == SEND ? transport->send(bytes, size, step->peer, tag)
                                        : transport->receive(bytes, size, step->peer, tag);
    step->state = STARTED;
}

/* Returns whether the transfer has finished. */
static bool move_along(share *share, step *step)
{
    if (is_ready(step))
        start_transfer(share, step);
    if (step->state != STARTED || !share->team->transport->is_done(&step->transfer))
        return false;
    if (step->holds_block)
        factors_release(&share->factors, block_in(share, step->tile, ITEMS));
    step->state = DONE;
    return true;
}

/* Moves the transfers along, and claims the first tile that can run, if there is one. */
static step *look_ahead(share *share, size_t ahead, double *last_event)
{
    relay *relay = share->relay;
    step *claimed = NULL;
    for (step *step = relay->first_unfinished; ahead > 0 && step < relay->end; step++) {
        if (step->kind != RUN && move_along(share, step))
            *last_event = machine_seconds();
        if (step->kind == RUN && !claimed && is_ready(step))
            (claimed = step)->state = STARTED;
        ahead -= step->state != DONE;
    }
    while (relay->first_unfinished < relay->end && relay->first_unfinished->state == DONE)
        relay->first_unfinished++;
    return claimed;
}

/* Called with the lock, which it gives up while the tile runs. */
static void run_step(share *share, const batch *batch, step *step)
{
    cofi_error error;
    bool is_wanted = share->failure.status == COFI_OK;
    pthread_mutex_unlock(&share->relay->lock);
    bool failed = is_wanted && !runner_run(share->runner, batch, step->tile, step->sums, &error);
    pthread_mutex_lock(&share->relay->lock);
    if (failed && share->failure.status == COFI_OK)
        share->failure = error;
    step->state = DONE;
}

static void work(share *share, const batch *batch)
{
    relay *relay = share->relay;
    size_t ahead = steps_ahead(share);
    double last_event = machine_seconds();
    pthread_mutex_lock(&relay->lock);
    while (relay->first_unfinished < relay->end) {
        step *step = look_ahead(share, ahead, &last_event);
        if (step) {
            run_step(share, batch, step);
            last_event = machine_seconds();
        } else {
            pthread_mutex_unlock(&relay->lock);
            team_idle(last_event);
            pthread_mutex_lock(&relay->lock);
        }
    }
    pthread_mutex_unlock(&relay->lock);
}

void relay_run(share *share, const batch *batch)
{
    plan(share, batch);
    read_ahead(share, batch);
#pragma omp parallel num_threads(share->room.threads)
    work(share, batch);
}
