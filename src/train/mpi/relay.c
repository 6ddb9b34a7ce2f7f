/*
 * A stretch falls into stripes, one for each group of user blocks. Every process works out from the
 * schedule whom it receives each column from and whom it sends it to, so no message says so.
 *
 * Columns are sent and received in the order of the stripes. Sends queue up without holding back
 * the work, so a stripe waits only for the stripes before it, and the team cannot deadlock.
 */
#include "train/mpi/relay.h"

#include "base/arithmetic.h"
#include "base/machine.h"

/* One item block on its way. */
typedef struct message {
    bool is_active, holds_block;
    block_id id;
    transfer transfer;
} message;

typedef struct {
    share *share;
    const stretch *stretch;
    uint32_t width;
    cofi_error failure; /* to acquire a block for a message */

    /* The stripe under way. */
    stripe rows;
    uint32_t arrived, finished; /* columns */
    uint32_t previous_end;      /* of this process's stripe before it, or the stretch's first row */
    message incoming;

    /* The next column to send, and the row of the stripe that will receive it. */
    uint32_t send_row, send_column;
    message outgoing;
} relay;

static int owner_at(const share *share, const schedule *schedule, uint32_t row)
{
    return owner_of(share, schedule_block(schedule, USERS, row));
}

static stripe stripe_at(const share *share, const schedule *schedule, uint32_t first,
                        uint32_t limit)
{
    uint32_t group = group_of(share, schedule_block(schedule, USERS, first)), end = first + 1;
    while (end < limit && group_of(share, schedule_block(schedule, USERS, end)) == group)
        end++;
    return (stripe){first, end};
}

stretch relay_stretch(const share *share, const pass *pass, const schedule *schedule, uint32_t row)
{
    stripe wanted = schedule_stripe(schedule, row, share->ownership.stretch_rows);
    stripe last = stripe_at(share, schedule, wanted.end - 1, schedule->grid.blocks[USERS]);
    return (stretch){*pass, *schedule, {row, last.end}};
}

/* This process's first stripe from that row on, which is empty if it has none. */
static stripe own_stripe_from(const relay *relay, uint32_t row)
{
    const share *share = relay->share;
    const stretch *stretch = relay->stretch;
    while (row < stretch->rows.end &&
           owner_at(share, &stretch->schedule, row) != share->team->process)
        row++;
    return row < stretch->rows.end ? stripe_at(share, &stretch->schedule, row, stretch->rows.end)
                                   : (stripe){row, row};
}

static block_id column_block(const relay *relay, uint32_t column)
{
    return (block_id){ITEMS, schedule_block(&relay->stretch->schedule, ITEMS, column)};
}

/* The process that has the column before the stripe that begins at `row`. */
static int sender_of(const relay *relay, uint32_t row, uint32_t column)
{
    return row == relay->stretch->rows.first
               ? relay->share->holders[column_block(relay, column).block]
               : owner_at(relay->share, &relay->stretch->schedule, row - 1);
}

/* A message goes even after a failure, because the other end is waiting for it. */
static void start_message(relay *relay, message *message, uint32_t column, int peer)
{
    const share *share = relay->share;
    const transport *transport = share->team->transport;
    bool sends = message == &relay->outgoing;
    block_id id = column_block(relay, column);
    factor_block block;
    bool holds_block =
        relay->failure.status == COFI_OK &&
        factors_acquire(&share->factors, id, sends ? TO_READ : TO_WRITE, &block, &relay->failure);
    void *bytes = holds_block ? block.rows : share->bin;
    size_t size = shape_block_bytes(share->factors.shape, id);
    *message = (struct message){true, holds_block, id,
                                sends ? transport->send(bytes, size, peer, TAG_ITEMS)
                                      : transport->receive(bytes, size, peer, TAG_ITEMS)};
}

static bool has_ended(const relay *relay, message *message)
{
    message->is_active = !relay->share->team->transport->is_done(&message->transfer);
    return !message->is_active;
}

/* Returns whether the next column is dealt with: sent, or not this process's to send. */
static bool send_next(relay *relay)
{
    share *share = relay->share;
    message *outgoing = &relay->outgoing;
    int self = share->team->process,
        receiver = owner_at(share, &relay->stretch->schedule, relay->send_row);
    if (receiver == self || sender_of(relay, relay->send_row, relay->send_column) != self)
        return true;
    bool is_finished = relay->send_row <= relay->rows.first ||
                       (relay->send_row == relay->rows.end && relay->send_column < relay->finished);
    if (!outgoing->is_active && is_finished)
        start_message(relay, outgoing, relay->send_column, receiver);
    if (!outgoing->is_active || !has_ended(relay, outgoing))
        return false;
    if (outgoing->holds_block) {
        pager_discard(share->factors.pager, shape_number(share->factors.shape, outgoing->id));
        factors_release(&share->factors, outgoing->id);
    }
    return true;
}

static void send_columns(relay *relay)
{
    const stretch *stretch = relay->stretch;
    while (relay->send_row < stretch->rows.end && send_next(relay))
        if (++relay->send_column == relay->width) {
            relay->send_column = 0;
            relay->send_row =
                stripe_at(relay->share, &stretch->schedule, relay->send_row, stretch->rows.end).end;
        }
}

/* A column arrives in the buffer from which this process last sent it, so that has to be over. */
static bool can_receive(const relay *relay)
{
    uint32_t max_columns = relay->share->size.max_columns;
    return relay->arrived - relay->finished <= max_columns &&
           (relay->send_row > relay->previous_end ||
            (relay->send_row == relay->previous_end && relay->send_column > relay->arrived));
}

/* Returns whether the next column is here. */
static bool receive_next(relay *relay)
{
    share *share = relay->share;
    message *incoming = &relay->incoming;
    int sender = sender_of(relay, relay->rows.first, relay->arrived);
    if (sender == share->team->process)
        return true;
    if (!incoming->is_active && can_receive(relay))
        start_message(relay, incoming, relay->arrived, sender);
    if (!incoming->is_active || !has_ended(relay, incoming))
        return false;
    if (incoming->holds_block) {
        factors_expect(&share->factors, incoming->id, 0);
        factors_release(&share->factors, incoming->id);
    }
    return true;
}

static uint32_t exchange_columns(void *context, uint32_t finished)
{
    relay *relay = context;
    relay->finished = finished;
    send_columns(relay);
    while (relay->arrived < relay->width && receive_next(relay))
        relay->arrived++;
    return relay->arrived;
}

static void keep_first_failure(share *share, const cofi_error *error)
{
    if (share->failure.status == COFI_OK)
        share->failure = *error;
}

static void run_stripes(relay *relay)
{
    share *share = relay->share;
    const stretch *stretch = relay->stretch;
    while (stripe_height(relay->rows) > 0) {
        stripe upcoming = own_stripe_from(relay, relay->rows.end);
        stripe_work work = {stretch->pass, stretch->schedule,       relay->rows,
                            upcoming,      share->size.max_columns, {exchange_columns, relay}};
        cofi_error error;
        if (!wavefront_run(share->wavefront, &work, share->sums, &error))
            keep_first_failure(share, &error);
        relay->previous_end = relay->rows.end;
        relay->rows = upcoming;
        relay->arrived = relay->finished = 0;
    }
}

/* Follows each column through the stripes, to count its journeys and find its last holder. */
static void update_holders(share *share, const stretch *stretch)
{
    factor_shape shape = share->factors.shape;
    for (uint32_t row = stretch->rows.first; row < stretch->rows.end;
         row = stripe_at(share, &stretch->schedule, row, stretch->rows.end).end) {
        int owner = owner_at(share, &stretch->schedule, row);
        for (block_id id = {ITEMS}; id.block < shape.store->grid.blocks[ITEMS]; id.block++) {
            if (share->holders[id.block] != owner)
                share->team->bytes_moved += shape_block_bytes(shape, id);
            share->holders[id.block] = owner;
        }
    }
}

void relay_run(share *share, const stretch *stretch)
{
    uint32_t first = stretch->rows.first;
    relay relay = {share, stretch, stretch->schedule.grid.blocks[ITEMS], .previous_end = first,
                   .send_row = first};
    relay.rows = own_stripe_from(&relay, first);
    memset(share->sums + first, 0, stripe_height(stretch->rows) * sizeof(pass_sums));
    run_stripes(&relay);

    for (double since = machine_seconds(); relay.send_row < stretch->rows.end;
         machine_idle(since)) {
        uint32_t column = relay.send_column;
        send_columns(&relay);
        if (relay.send_column != column)
            since = machine_seconds();
    }
    pager_clear_plan(share->factors.pager);
    keep_first_failure(share, &relay.failure);
    update_holders(share, stretch);
}
