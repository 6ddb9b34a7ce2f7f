#include "base/pager.h"

#include "base/arithmetic.h"
#include "base/pager_state.h"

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

static bool hold(pager *pager, pooled_block *block, cofi_error *error)
{
    while (block->is_moving)
        pthread_cond_wait(&pager->moved, &pager->lock);
    if (pager->failure.status != COFI_OK) {
        *error = pager->failure;
        return false;
    }
    plan_reach(pager, block->due);
    block->due = NEVER;
    if (!block->bytes && pool_load(pager, block, false, error) != POOL_DONE)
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
    plan_note_change(pager, block);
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
    bool ok = pool_make_room(pager, 0, NULL, NULL, error) == POOL_DONE;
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
