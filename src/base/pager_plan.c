#include "base/pager_state.h"

enum { PREFETCHER_STACK_BYTES = 256 * 1024 };

static pooled_block *first_due(pager *pager)
{
    pooled_block *first = NULL;
    for (pooled_block *block = pager->blocks; block < pager->blocks + pager->count; block++)
        if (!block->bytes && !block->is_moving && block->due < (first ? first->due : NEVER))
            first = block;
    return first;
}

static void *run_prefetcher(void *context)
{
    pager *pager = context;
    cofi_error error;
    pthread_mutex_lock(&pager->lock);
    while (!pager->is_closing && pager->failure.status == COFI_OK) {
        pooled_block *next = pager->lookahead ? first_due(pager) : NULL;
        pool_outcome outcome = next ? pool_load(pager, next, true, &error) : POOL_NO_ROOM;
        if (outcome == POOL_FAILED)
            pager->failure = error;
        if (outcome == POOL_NO_ROOM && !pager->is_closing) {
            pager->stalled = next ? next->due : NEVER;
            pthread_cond_wait(&pager->can_prefetch, &pager->lock);
        }
    }
    pthread_mutex_unlock(&pager->lock);
    return NULL;
}

/* Waking the prefetchers for every change would cost more than a tile.
 */
void plan_note_change(pager *pager, const pooled_block *block)
{
    bool is_wanted = !block->bytes && pager->lookahead && block->due < pager->stalled;
    bool makes_room =
        pager->stalled != NEVER && is_idle(block) && may_displace(pager, pager->stalled, block);
    if (is_wanted || makes_room)
        pthread_cond_broadcast(&pager->can_prefetch);
}

void plan_reach(pager *pager, uint64_t step)
{
    if (step == NEVER || step <= pager->now)
        return;
    if (pager->now + pager->lookahead < pager->stalled && pager->stalled <= step + pager->lookahead)
        pthread_cond_broadcast(&pager->can_prefetch);
    pager->now = step;
}

void pager_clear_plan(pager *pager)
{
    if (!pager->file.file)
        return;
    pthread_mutex_lock(&pager->lock);
    pager->now = pager->lookahead = 0;
    for (size_t i = 0; i < pager->count; i++)
        pager->blocks[i].due = NEVER;
    pthread_mutex_unlock(&pager->lock);
}

void pager_expect(pager *pager, size_t number, uint64_t due)
{
    if (!pager->file.file)
        return;
    pthread_mutex_lock(&pager->lock);
    pager->blocks[number].due = due;
    plan_note_change(pager, &pager->blocks[number]);
    pthread_mutex_unlock(&pager->lock);
}

/* Without these threads, each block is loaded when it is acquired, so a refusal is no failure. */
static void start_prefetchers(pager *pager)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, PREFETCHER_STACK_BYTES);
    while (pager->running < PREFETCHERS && pthread_create(&pager->prefetchers[pager->running],
                                                          &attributes, run_prefetcher, pager) == 0)
        pager->running++;
    pthread_attr_destroy(&attributes);
}

void pager_prefetch(pager *pager, uint64_t lookahead)
{
    /* A mapped scratch file is in the page cache, so there is no disk to wait for. */
    if (!pager->file.file || pager->file.access == MAPPED || !pager_evicts(pager))
        return;
    pthread_mutex_lock(&pager->lock);
    pager->lookahead = lookahead;
    start_prefetchers(pager);
    pthread_cond_broadcast(&pager->can_prefetch);
    pthread_mutex_unlock(&pager->lock);
}
