/*
 * Maps the blocks of a file on demand, and keeps at most a given number of bytes mapped.
 *
 * A file's block is its own mapping, so the kernel cannot make its neighbours resident as well.
 * A released block stays mapped until its room is needed; where all fit, nothing is ever unmapped.
 * Any thread may acquire and release, provided that the blocks held at one time fit.
 */
#ifndef BASE_PAGER_H
#define BASE_PAGER_H

#include "base/pack.h"

typedef struct pager pager;

/* Blocks, or pairs of them, that may be held at once: Linux allows four times as many mappings. */
enum { PAGER_MOST_HELD = 16384 };

/* What a block of `size` bytes counts against the capacity. */
size_t pager_cost(size_t size);

/*
 * Writable blocks of the given sizes, all zeros, in a scratch file whose space is reserved. If they
 * all fit they have no file, which the kernel would keep writing to the disk, in small pages.
 */
pager *pager_create(folder *folder, const size_t *sizes, size_t count, size_t capacity,
                    cofi_error *error);

/* The parts of `pack`, read-only. Each is checked when it is first acquired. */
pager *pager_open(const pack *pack, size_t capacity, cofi_error *error);

/* For blocks that are not all in this process. */
typedef struct block_source {
    void *(*acquire)(struct block_source *self, size_t number, cofi_error *error);
    void (*release)(struct block_source *self, size_t number);
} block_source;

/* Has no blocks of its own, and passes each request on. */
pager *pager_forward(block_source *source, cofi_error *error);

void pager_close(pager *pager);

/* A hint: making a file's pages writable costs the kernel several times as much as mapping them. */
typedef enum { TO_READ = 1, TO_WRITE } purpose;

void *pager_acquire(pager *pager, size_t number, purpose purpose, cofi_error *error);
void pager_release(pager *pager, size_t number);

/* Starts reading a block that will be acquired soon. */
void pager_expect(pager *pager, size_t number);

#endif
