#include "train/mpi/loans.h"

#include "train/mpi/orders.h"

#include <pthread.h>

/* A block of the leader's pager, for a user block of somebody else's. */
typedef struct guest {
    bool is_taken;
    block_id id;
    int holders;
    uint64_t released_at;
    void *bytes; /* while it is held */
} guest;

struct loans {
    block_source interface;
    share *share;
    pthread_mutex_t lock; /* over all of this, the share's failure and the transport */
    plane_set changing;
    uint64_t clock;
    size_t count;
    guest guests[];
};

static bool move_block(share *share, order_kind kind, int follower, block_id id, void *bytes)
{
    size_t size = shape_block_bytes(share->factors.shape, id);
    order_one(share->team, follower, (order){kind, .block = id});
    if (!hear_report(share->team, follower, &share->failure))
        return false;
    if (kind == ORDER_LEND)
        team_receive(share->team, follower, bytes, size);
    else
        team_send(share->team, follower, bytes, size);
    share->team->bytes_moved += size;
    return true;
}

static bool is_guest(const loans *loans, block_id id)
{
    return id.side == USERS && owner_of(loans->share, id.block) != LEADER;
}

static bool holds(const guest *guest, block_id id)
{
    return guest->is_taken && guest->id.block == id.block && guest->id.plane == id.plane;
}

/* The one that has the block, or else the longest idle. There are enough for every thread. */
static guest *guest_for(loans *loans, block_id id)
{
    guest *idlest = NULL;
    for (guest *guest = loans->guests; guest < loans->guests + loans->count; guest++) {
        if (holds(guest, id))
            return guest;
        if (guest->holders == 0 && (!idlest || guest->released_at < idlest->released_at))
            idlest = guest;
    }
    return idlest;
}

static size_t number_of(const loans *loans, const guest *guest)
{
    return shape_blocks(loans->share->factors.shape) + (size_t)(guest - loans->guests);
}

static void *borrow(loans *loans, block_id id)
{
    share *share = loans->share;
    guest *guest = guest_for(loans, id);
    if (!guest) {
        error_set(&share->failure, COFI_NO_MEMORY, "too many blocks are borrowed at once");
        return NULL;
    }
    void *bytes =
        pager_acquire(share->factors.pager, number_of(loans, guest), TO_WRITE, &share->failure);
    if (!bytes ||
        !(holds(guest, id) || move_block(share, ORDER_LEND, owner_of(share, id.block), id, bytes)))
        return NULL;
    *guest = (struct guest){true, id, guest->holders + 1, .bytes = bytes};
    return bytes;
}

static void give_back(loans *loans, block_id id)
{
    share *share = loans->share;
    guest *guest = guest_for(loans, id);
    if (--guest->holders == 0 && loans->changing & PLANE(id.plane))
        move_block(share, ORDER_TAKE, owner_of(share, id.block), id, guest->bytes);
    guest->released_at = ++loans->clock;
    pager_release(share->factors.pager, number_of(loans, guest));
}

/* An item block is not borrowed: the leader becomes its holder. */
static void *acquire_own(share *share, block_id id, purpose purpose)
{
    bool is_here = id.side == USERS || id.plane != PARAMETERS || share->holders[id.block] == LEADER;
    factor_block block;
    if (!factors_acquire(&share->factors, id, is_here ? purpose : TO_WRITE, &block,
                         &share->failure))
        return NULL;
    if (is_here)
        return block.rows;
    bool ok = move_block(share, ORDER_LEND, share->holders[id.block], id, block.rows);
    share->holders[id.block] = LEADER;
    return ok ? block.rows : NULL;
}

static void *acquire(block_source *self, size_t number, purpose purpose, cofi_error *error)
{
    loans *loans = (struct loans *)self;
    share *share = loans->share;
    block_id id = shape_block(share->factors.shape, number);
    pthread_mutex_lock(&loans->lock);
    void *bytes = share->failure.status != COFI_OK ? NULL
                  : is_guest(loans, id)            ? borrow(loans, id)
                                                   : acquire_own(share, id, purpose);
    if (!bytes)
        *error = share->failure;
    pthread_mutex_unlock(&loans->lock);
    return bytes;
}

static void release(block_source *self, size_t number)
{
    loans *loans = (struct loans *)self;
    block_id id = shape_block(loans->share->factors.shape, number);
    pthread_mutex_lock(&loans->lock);
    if (is_guest(loans, id))
        give_back(loans, id);
    else
        factors_release(&loans->share->factors, id);
    pthread_mutex_unlock(&loans->lock);
}

static traffic traffic_of_team(block_source *self)
{
    const share *share = ((loans *)self)->share;
    return traffic_plus(pager_traffic(share->factors.pager), share->team->of_followers);
}

loans *loans_open(share *share, size_t guests, cofi_error *error)
{
    loans *made = allocate(1, sizeof *made + guests * sizeof(guest), error);
    if (made)
        *made = (loans){
            {acquire, release, traffic_of_team}, share, PTHREAD_MUTEX_INITIALIZER, .count = guests};
    return made;
}

factors *loans_factors(loans *loans, cofi_error *error)
{
    factors *whole = allocate(1, sizeof *whole, error);
    if (!whole)
        return NULL;
    *whole = (factors){loans->share->factors.shape, pager_forward(&loans->interface, error)};
    if (whole->pager)
        return whole;
    free(whole);
    return NULL;
}

void loans_allow_changes(loans *loans, plane_set changing)
{
    loans->changing = changing;
}

void loans_forget(loans *loans)
{
    loans->changing = 0;
    memset(loans->guests, 0, loans->count * sizeof(guest));
}
