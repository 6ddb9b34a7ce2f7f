/*
 * A buffer pool for the blocks of a file: it keeps at most a given number of bytes in memory.
 *
 * A released block stays until its room is needed, and is written back then if it has changed.
 * Any thread may acquire and release, provided that the blocks held at one time fit.
 */
#ifndef BASE_PAGER_H
#define BASE_PAGER_H

#include "base/block_file.h"
#include "base/pack.h"

typedef struct pager pager;

/* Blocks, or pairs of them, that may be held at once: Linux allows four times as many mappings. */
enum { PAGER_MOST_HELD = 16384 };

/* What a block of `size` bytes counts against the capacity. */
size_t pager_cost(size_t size);

/* Writable blocks of the given sizes, all zeros. They have a scratch file unless they all fit. */
pager *pager_create(folder *folder, const size_t *sizes, size_t count, size_t capacity,
                    cofi_error *error);

/* The parts of `pack`, read-only. Each is checked when it is first acquired. */
pager *pager_open(const pack *pack, size_t capacity, cofi_error *error);

/* Bytes that came from files, and that went to them. The page cache may have served either. */
typedef struct {
    uint64_t read, written;
} traffic;

static inline traffic traffic_plus(traffic a, traffic b)
{
    return (traffic){a.read + b.read, a.written + b.written};
}

static inline traffic traffic_since(traffic before, traffic now)
{
    return (traffic){now.read - before.read, now.written - before.written};
}

/* For blocks that are not all in this process. */
typedef struct block_source {
    void *(*acquire)(struct block_source *self, size_t number, purpose purpose, cofi_error *error);
    void (*release)(struct block_source *self, size_t number);
    traffic (*traffic)(struct block_source *self);
} block_source;

/* Has no blocks of its own, and passes each request on. */
pager *pager_forward(block_source *source, cofi_error *error);

void pager_close(pager *pager);

/* Changes to a block are lost unless it was acquired TO_WRITE. */
void *pager_acquire(pager *pager, size_t number, purpose purpose, cofi_error *error);
void pager_release(pager *pager, size_t number);

/* The block's contents no longer matter, so they are neither written back nor read again, and
 * it may hold anything when it is next acquired. */
void pager_discard(pager *pager, size_t number);

/* Whether blocks ever have to leave memory. */
bool pager_evicts(const pager *pager);

/* Stops prefetching, and evicts down to a new capacity. Only a pager that evicts may shrink. */
bool pager_resize(pager *pager, size_t capacity, cofi_error *error);

/* Since the pager was opened. */
traffic pager_traffic(pager *pager);

/*
 * A plan says when each block is next due, in steps of the caller's choosing. The pager then evicts
 * the block that is due last (Belady 1966), and its own threads prefetch the one that is due first.
 * Blocks that are not due go before any that are, the least recently used first. A plan only ever
 * changes the speed.
 *
 * Call pager_clear_plan, pager_expect for each block, and pager_prefetch. Acquiring a block uses up
 * its expectation, so expect it again if it will be needed again.
 */
#define NEVER UINT64_MAX

void pager_clear_plan(pager *pager);
void pager_expect(pager *pager, size_t number, uint64_t due);

/* Blocks that are due within `lookahead` steps may displace those that are due after that. */
void pager_prefetch(pager *pager, uint64_t lookahead);

#endif
