/* What the pager's own files share. Call every function here with the pager's lock. */
#ifndef BASE_PAGER_STATE_H
#define BASE_PAGER_STATE_H

#include "base/pager.h"

#include <pthread.h>

enum { PREFETCHERS = 2 }; /* so that one block is read while another is written */

typedef struct {
    extent where;
    size_t skip, cost; /* the block starts `skip` bytes into its first page */
    char *bytes;       /* NULL unless it is resident */
    bool is_moving;    /* one thread loads or evicts it, and all others wait */
    bool is_dirty;
    block_contents contents;
    purpose populated; /* 0 until it is */
    int holders;
    uint64_t due, released_at;
} pooled_block;

struct pager {
    block_source *source; /* in place of all the rest */
    char *pages;          /* all the blocks, in place of a file */
    size_t pages_bytes;
    block_file file;
    const pack *pack; /* NULL for scratch */
    size_t total_bytes;

    pthread_mutex_t lock; /* over all that follows; never held during I/O */
    pthread_cond_t moved, can_prefetch;
    size_t capacity, used, resident;
    int transfers; /* under way */
    uint64_t releases;
    traffic traffic;
    cofi_error failure; /* of a prefetcher, for the next acquire to report */

    uint64_t now;       /* the latest step of the plan that has been reached */
    uint64_t lookahead; /* 0 while there is no plan */
    uint64_t stalled;   /* when the block is due that found no room to be prefetched, or NEVER */
    pthread_t prefetchers[PREFETCHERS];
    int running;
    bool is_closing;

    size_t count;
    pooled_block blocks[];
};

static inline bool is_idle(const pooled_block *block)
{
    return block->bytes && block->holders == 0 && !block->is_moving;
}

/* Whether a prefetch of a block that is due then may evict `victim`. */
static inline bool may_displace(const pager *pager, uint64_t due, const pooled_block *victim)
{
    uint64_t horizon = pager->now + pager->lookahead;
    return pager->lookahead && (victim->due == NEVER || (due <= horizon && horizon < victim->due));
}

/* pager_pool.c moves blocks in and out. These give up the lock during I/O. */

typedef enum { POOL_DONE, POOL_NO_ROOM, POOL_FAILED } pool_outcome;

/*
 * Evicts until `cost` more bytes fit. `prefetched` is NULL unless the room is for a prefetch, which
 * alone can find no room. `*reused` may get the buffer of an evicted block of that cost.
 */
pool_outcome pool_make_room(pager *pager, size_t cost, const pooled_block *prefetched,
                            char **reused, cofi_error *error);
pool_outcome pool_load(pager *pager, pooled_block *block, bool is_prefetch, cofi_error *error);

/* pager_plan.c prefetches. Call these when a block has changed, and when a step is reached. */

void plan_note_change(pager *pager, const pooled_block *block);
void plan_reach(pager *pager, uint64_t step);

#endif
