#include "base/pager.h"

#include "base/arithmetic.h"

#include <pthread.h>

enum {
    MAX_RESIDENT = 2 * PAGER_MOST_HELD,
    PREFETCHERS = 2, /* so that one block is read while another is written */
    PREFETCHER_STACK_BYTES = 256 * 1024,
};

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

size_t pager_cost(size_t size)
{
    return round_up(size, page_bytes()) + page_bytes();
}

static pager *new_pager(size_t count, size_t capacity, cofi_error *error)
{
    pager *pager = allocate(1, sizeof *pager + count * sizeof(pooled_block), error);
    if (pager)
        *pager = (struct pager){.lock = PTHREAD_MUTEX_INITIALIZER,
                                .moved = PTHREAD_COND_INITIALIZER,
                                .can_prefetch = PTHREAD_COND_INITIALIZER,
                                .capacity = capacity,
                                .stalled = NEVER,
                                .count = count};
    return pager;
}

static void set_block(pager *pager, size_t number, uint64_t offset, size_t size)
{
    size_t skip = offset % page_bytes();
    pager->blocks[number] = (pooled_block){{offset - skip, round_up(skip + size, page_bytes())},
                                           skip,
                                           pager_cost(size),
                                           .contents = pager->pack ? STORED : UNTOUCHED,
                                           .due = NEVER};
    pager->total_bytes += pager->blocks[number].where.length;
}

pager *pager_create(folder *folder, const size_t *sizes, size_t count, size_t capacity,
                    cofi_error *error)
{
    pager *pager = new_pager(count, capacity, error);
    if (!pager)
        return NULL;
    for (size_t i = 0; i < count; i++)
        set_block(pager, i, pager->total_bytes, sizes[i]);
    if (!pager_evicts(pager)) {
        pager->pages_bytes = pager->total_bytes;
        if ((pager->pages = allocate_pages(pager->pages_bytes, error)))
            return pager;
    } else {
        uint64_t end = 0;
        pager->file.access = block_file_access(pager->total_bytes);
        for (pooled_block *block = pager->blocks; block < pager->blocks + count; block++) {
            block->where.offset = block_file_place(pager->file.access, end, block->where.length);
            end = block->where.offset + block->where.length;
        }
        if (block_file_create(&pager->file, folder, end, error))
            return pager;
    }
    pager_close(pager);
    return NULL;
}

pager *pager_open(const pack *pack, size_t capacity, cofi_error *error)
{
    pager *pager = new_pager(pack->count, capacity, error);
    if (!pager)
        return NULL;
    pager->pack = pack;
    pager->file = (block_file){pack->file, MAPPED_READ_ONLY};
    for (size_t i = 0; i < pack->count; i++)
        set_block(pager, i, pack->parts[i].offset, pack->parts[i].size);
    return pager;
}

pager *pager_forward(block_source *source, cofi_error *error)
{
    pager *pager = new_pager(0, 0, error);
    if (pager)
        pager->source = source;
    return pager;
}

void pager_close(pager *pager)
{
    if (!pager)
        return;
    pthread_mutex_lock(&pager->lock);
    pager->is_closing = true;
    pthread_cond_broadcast(&pager->can_prefetch);
    pthread_mutex_unlock(&pager->lock);
    for (int i = 0; i < pager->running; i++)
        pthread_join(pager->prefetchers[i], NULL);

    for (size_t i = 0; i < pager->count; i++)
        free_pages(pager->blocks[i].bytes, pager->blocks[i].where.length);
    if (!pager->pack)
        file_close(pager->file.file);
    free_pages(pager->pages, pager->pages_bytes);
    free(pager);
}

bool pager_evicts(const pager *pager)
{
    return pager->total_bytes > pager->capacity;
}

/* The functions from here to pager_acquire are called with the lock. */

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

static bool is_idle(const pooled_block *block)
{
    return block->bytes && block->holders == 0 && !block->is_moving;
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

/* Whether a prefetch of a block that is due then may evict `victim`. */
static bool may_displace(const pager *pager, uint64_t due, const pooled_block *victim)
{
    uint64_t horizon = pager->now + pager->lookahead;
    return pager->lookahead && (victim->due == NEVER || (due <= horizon && horizon < victim->due));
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

typedef enum { DONE, NO_ROOM, FAILED } outcome;

/* Evicts until `cost` more bytes fit. `prefetched` is NULL unless the room is for a prefetch. */
static outcome make_room(pager *pager, size_t cost, const pooled_block *prefetched, char **reused,
                         cofi_error *error)
{
    while (pager->used + cost > pager->capacity || pager->resident == MAX_RESIDENT) {
        pooled_block *victim = choose_victim(pager);
        if (prefetched && !(victim && may_displace(pager, prefetched->due, victim)))
            return NO_ROOM;
        if (!victim && pager->transfers == 0) {
            error_set(error, COFI_NO_MEMORY, "the blocks in use exceed the memory budget");
            return FAILED;
        }
        bool reuses = victim && pager->file.access == BUFFERED && victim->cost == cost &&
                      pager->used <= pager->capacity;
        if (!victim)
            pthread_cond_wait(&pager->moved, &pager->lock);
        else if (!evict(pager, victim, reuses ? reused : NULL, error))
            return FAILED;
    }
    return DONE;
}

static outcome load(pager *pager, pooled_block *block, bool is_prefetch, cofi_error *error)
{
    char *reused = NULL;
    block->is_moving = true;
    outcome room = make_room(pager, block->cost, is_prefetch ? block : NULL, &reused, error);
    if (room != DONE) {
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
        return FAILED;
    }
    block->bytes = bytes;
    block->populated = is_prefetch ? TO_READ : 0;
    pager->traffic.read += contents == STORED ? block->where.length : 0;
    return DONE;
}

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
        outcome outcome = next ? load(pager, next, true, &error) : NO_ROOM;
        if (outcome == FAILED)
            pager->failure = error;
        if (outcome == NO_ROOM && !pager->is_closing) {
            pager->stalled = next ? next->due : NEVER;
            pthread_cond_wait(&pager->can_prefetch, &pager->lock);
        }
    }
    pthread_mutex_unlock(&pager->lock);
    return NULL;
}

/* After a change to `block`. Waking the prefetchers for every change would cost more than a tile.
 */
static void wake_if_useful(pager *pager, const pooled_block *block)
{
    bool is_wanted = !block->bytes && pager->lookahead && block->due < pager->stalled;
    bool makes_room =
        pager->stalled != NEVER && is_idle(block) && may_displace(pager, pager->stalled, block);
    if (is_wanted || makes_room)
        pthread_cond_broadcast(&pager->can_prefetch);
}

static void reach(pager *pager, uint64_t step)
{
    if (step == NEVER || step <= pager->now)
        return;
    if (pager->now + pager->lookahead < pager->stalled && pager->stalled <= step + pager->lookahead)
        pthread_cond_broadcast(&pager->can_prefetch);
    pager->now = step;
}

static bool hold(pager *pager, pooled_block *block, cofi_error *error)
{
    while (block->is_moving)
        pthread_cond_wait(&pager->moved, &pager->lock);
    if (pager->failure.status != COFI_OK) {
        *error = pager->failure;
        return false;
    }
    reach(pager, block->due);
    block->due = NEVER;
    if (!block->bytes && load(pager, block, false, error) != DONE)
        return false;
    block->holders++;
    return true;
}

void *pager_acquire(pager *pager, size_t number, purpose purpose, cofi_error *error)
{
    if (pager->source)
        return pager->source->acquire(pager->source, number, purpose, error);
    pooled_block *block = &pager->blocks[number];
    if (pager->pages)
        return pager->pages + block->where.offset;
    pthread_mutex_lock(&pager->lock);
    bool ok = hold(pager, block, error), populates = ok && block->populated < purpose;
    if (populates)
        block->populated = purpose;
    if (ok && purpose == TO_WRITE) {
        block->is_dirty = true;
        block->contents = STORED;
    }
    pthread_mutex_unlock(&pager->lock);
    if (!ok)
        return NULL;

    if (populates)
        block_file_populate(pager->file, block->where, block->bytes, purpose);
    char *bytes = block->bytes + block->skip;
    if (!pager->pack || pack_check_once(pager->pack, number, bytes, error))
        return bytes;
    pager_release(pager, number);
    return NULL;
}

void pager_release(pager *pager, size_t number)
{
    if (pager->source)
        pager->source->release(pager->source, number);
    if (!pager->file.file)
        return;
    pthread_mutex_lock(&pager->lock);
    pooled_block *block = &pager->blocks[number];
    block->holders--;
    block->released_at = ++pager->releases;
    wake_if_useful(pager, block);
    pthread_mutex_unlock(&pager->lock);
}

void pager_discard(pager *pager, size_t number)
{
    if (!pager->file.file)
        return;
    pthread_mutex_lock(&pager->lock);
    pooled_block *block = &pager->blocks[number];
    block->is_dirty = false;
    if (block->contents == STORED)
        block->contents = DISCARDED;
    pthread_mutex_unlock(&pager->lock);
}

bool pager_resize(pager *pager, size_t capacity, cofi_error *error)
{
    pthread_mutex_lock(&pager->lock);
    pager->lookahead = 0;
    while (pager->transfers > 0)
        pthread_cond_wait(&pager->moved, &pager->lock);
    pager->capacity = capacity;
    bool ok = make_room(pager, 0, NULL, NULL, error) == DONE;
    pthread_mutex_unlock(&pager->lock);
    return ok;
}

traffic pager_traffic(pager *pager)
{
    if (pager->source)
        return pager->source->traffic(pager->source);
    pthread_mutex_lock(&pager->lock);
    traffic so_far = pager->traffic;
    pthread_mutex_unlock(&pager->lock);
    return so_far;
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
    wake_if_useful(pager, &pager->blocks[number]);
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
