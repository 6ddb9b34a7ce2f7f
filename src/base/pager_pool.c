#include "base/pager_state.h"

enum { MAX_RESIDENT = 2 * PAGER_MOST_HELD };

static void begin_transfer(pager *pager, pooled_block *block)
{
    block->is_moving = true;
    pager->transfers++;
    pthread_mutex_unlock(&pager->lock);
}

static void end_transfer(pager *pager, pooled_block *block)
{
    pthread_mutex_lock(&pager->lock);
    block->is_moving = false;
    pager->transfers--;
    pthread_cond_broadcast(&pager->moved);
}

static pooled_block *choose_victim(pager *pager)
{
    pooled_block *victim = NULL;
    for (pooled_block *block = pager->blocks; block < pager->blocks + pager->count; block++)
        if (is_idle(block) &&
            (!victim || block->due > victim->due ||
             (block->due == victim->due && block->released_at < victim->released_at)))
            victim = block;
    return victim;
}

/* The victim's buffer goes to `*kept`, if that is given, and is freed otherwise. */
static bool evict(pager *pager, pooled_block *victim, char **kept, cofi_error *error)
{
    bool is_dirty = victim->is_dirty;
    begin_transfer(pager, victim);
    bool ok = !is_dirty || block_file_store(pager->file, victim->where, victim->bytes, error);
    if (ok && kept)
        *kept = victim->bytes;
    else if (ok)
        free_pages(victim->bytes, victim->where.length);
    end_transfer(pager, victim);
    if (!ok)
        return false;
    pager->traffic.written += is_dirty ? victim->where.length : 0;
    pager->used -= victim->cost;
    pager->resident--;
    victim->bytes = NULL;
    victim->is_dirty = false;
    victim->populated = 0;
    return true;
}

pool_outcome pool_make_room(pager *pager, size_t cost, const pooled_block *prefetched,
                            char **reused, cofi_error *error)
{
    while (pager->used + cost > pager->capacity || pager->resident == MAX_RESIDENT) {
        pooled_block *victim = choose_victim(pager);
        if (prefetched && !(victim && may_displace(pager, prefetched->due, victim)))
            return POOL_NO_ROOM;
        if (!victim && pager->transfers == 0) {
            error_set(error, COFI_NO_MEMORY, "the blocks in use exceed the memory budget");
            return POOL_FAILED;
        }
        bool reuses = victim && pager->file.access == BUFFERED && victim->cost == cost &&
                      pager->used <= pager->capacity;
        if (!victim)
            pthread_cond_wait(&pager->moved, &pager->lock);
        else if (!evict(pager, victim, reuses ? reused : NULL, error))
            return POOL_FAILED;
    }
    return POOL_DONE;
}

pool_outcome pool_load(pager *pager, pooled_block *block, bool is_prefetch, cofi_error *error)
{
    char *reused = NULL;
    block->is_moving = true;
    pool_outcome room =
        pool_make_room(pager, block->cost, is_prefetch ? block : NULL, &reused, error);
    if (room != POOL_DONE) {
        block->is_moving = false;
        pthread_cond_broadcast(&pager->moved);
        return room;
    }
    pager->used += block->cost;
    pager->resident++;
    block_contents contents = block->contents;
    begin_transfer(pager, block);
    char *bytes = block_file_load(pager->file, block->where, contents, reused, error);
    if (bytes && is_prefetch)
        block_file_populate(pager->file, block->where, bytes, TO_READ);
    end_transfer(pager, block);
    if (!bytes) {
        pager->used -= block->cost;
        pager->resident--;
        return POOL_FAILED;
    }
    block->bytes = bytes;
    block->populated = is_prefetch ? TO_READ : 0;
    pager->traffic.read += contents == STORED ? block->where.length : 0;
    return POOL_DONE;
}
