#include "base/pager.h"

#include "base/arithmetic.h"

#include <errno.h>
#include <omp.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_MAPPINGS = 2 * PAGER_MOST_HELD };

typedef struct {
    uint64_t offset; /* of the page that the block starts in */
    size_t skip, length;
    char *mapping;
    purpose populated; /* 0 until it is */
    int holders;
    uint64_t released_at;
} page_block;

struct pager {
    block_source *source; /* in place of all the rest */
    const pack *pack;     /* NULL for scratch */
    file *scratch;
    int fd;
    char *pages; /* in place of a scratch file */
    size_t pages_bytes;
    omp_lock_t lock;
    size_t capacity, mapped_bytes, mappings;
    uint64_t clock;
    size_t count;
    page_block blocks[];
};

static size_t page_bytes(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

size_t pager_cost(size_t size)
{
    return round_up(size, page_bytes()) + page_bytes();
}

static pager *new_pager(size_t count, size_t capacity, cofi_error *error)
{
    pager *pager = allocate(1, sizeof *pager + count * sizeof(page_block), error);
    if (pager) {
        omp_init_lock(&pager->lock);
        pager->capacity = capacity;
        pager->count = count;
    }
    return pager;
}

/* Without the reservation, a full disk would arrive as SIGBUS in the middle of an epoch. */
static bool reserve(const file *scratch, uint64_t size, cofi_error *error)
{
    do
        errno = posix_fallocate(scratch->fd, 0, (off_t)size);
    while (errno == EINTR);
    return errno == 0 || fail_errno(error, "cannot reserve %zu MiB for %s",
                                    (size_t)divide_up(size, MIB), scratch->path);
}

pager *pager_create(folder *folder, const size_t *sizes, size_t count, size_t capacity,
                    cofi_error *error)
{
    pager *pager = new_pager(count, capacity, error);
    if (!pager)
        return NULL;
    uint64_t end = 0;
    for (size_t i = 0; i < count; i++) {
        pager->blocks[i].offset = end;
        pager->blocks[i].length = sizes[i];
        end += round_up(sizes[i], page_bytes());
    }
    if (end <= capacity) {
        pager->pages_bytes = end;
        if ((pager->pages = allocate_pages(end, error)))
            return pager;
    } else if ((pager->scratch = folder_scratch(folder, error)) &&
               reserve(pager->scratch, end, error)) {
        pager->fd = pager->scratch->fd;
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
    pager->fd = pack->file->fd;
    for (size_t i = 0; i < pack->count; i++) {
        page_block *block = &pager->blocks[i];
        block->skip = pack->parts[i].offset % page_bytes();
        block->offset = pack->parts[i].offset - block->skip;
        block->length = block->skip + pack->parts[i].size;
    }
    return pager;
}

pager *pager_forward(block_source *source, cofi_error *error)
{
    pager *pager = new_pager(0, 0, error);
    if (pager)
        pager->source = source;
    return pager;
}

static void unmap(pager *pager, page_block *block)
{
    munmap(block->mapping, block->length);
    block->mapping = NULL;
    block->populated = 0;
    pager->mapped_bytes -= pager_cost(block->length - block->skip);
    pager->mappings--;
}

void pager_close(pager *pager)
{
    if (!pager)
        return;
    for (size_t i = 0; i < pager->count; i++)
        if (pager->blocks[i].mapping)
            unmap(pager, &pager->blocks[i]);
    omp_destroy_lock(&pager->lock);
    file_close(pager->scratch);
    free_pages(pager->pages, pager->pages_bytes);
    free(pager);
}

static page_block *longest_idle(pager *pager)
{
    page_block *idlest = NULL;
    for (page_block *block = pager->blocks; block < pager->blocks + pager->count; block++)
        if (block->mapping && block->holders == 0 &&
            (!idlest || block->released_at < idlest->released_at))
            idlest = block;
    return idlest;
}

static bool map(pager *pager, page_block *block, cofi_error *error)
{
    size_t cost = pager_cost(block->length - block->skip);
    while (pager->mapped_bytes + cost > pager->capacity || pager->mappings == MOST_MAPPINGS) {
        page_block *idle = longest_idle(pager);
        if (!idle)
            return fail(error, COFI_NO_MEMORY, "the blocks in use exceed the memory budget");
        unmap(pager, idle);
    }
    int access = pager->pack ? PROT_READ : PROT_READ | PROT_WRITE;
    void *mapping = mmap(NULL, block->length, access, MAP_SHARED, pager->fd, (off_t)block->offset);
    if (mapping == MAP_FAILED)
        return fail_errno(error, "cannot map %s",
                          (pager->pack ? pager->pack->file : pager->scratch)->path);
    block->mapping = mapping;
    pager->mapped_bytes += cost;
    pager->mappings++;
    return true;
}

void *pager_acquire(pager *pager, size_t number, purpose purpose, cofi_error *error)
{
    if (pager->source)
        return pager->source->acquire(pager->source, number, error);
    page_block *block = &pager->blocks[number];
    if (pager->pages)
        return pager->pages + block->offset;
    omp_set_lock(&pager->lock);
    bool ok = block->mapping || map(pager, block, error);
    bool fresh = ok && block->populated < purpose;
    if (fresh)
        block->populated = purpose;
    block->holders += ok;
    omp_unset_lock(&pager->lock);
    if (!ok)
        return NULL;

    /* Several times cheaper than a fault for each page. Kernels before 5.14 refuse, and fault. */
    if (fresh)
        madvise(block->mapping, block->length,
                purpose == TO_READ ? MADV_POPULATE_READ : MADV_POPULATE_WRITE);
    char *bytes = block->mapping + block->skip;
    if (!pager->pack || pack_check_once(pager->pack, number, bytes, error))
        return bytes;
    pager_release(pager, number);
    return NULL;
}

void pager_release(pager *pager, size_t number)
{
    if (pager->source)
        pager->source->release(pager->source, number);
    if (pager->source || pager->pages)
        return;
    omp_set_lock(&pager->lock);
    pager->blocks[number].holders--;
    pager->blocks[number].released_at = ++pager->clock;
    omp_unset_lock(&pager->lock);
}

void pager_expect(pager *pager, size_t number)
{
    if (pager->source || pager->pages)
        return;
    const page_block *block = &pager->blocks[number];
    omp_set_lock(&pager->lock);
    bool mapped = block->mapping;
    omp_unset_lock(&pager->lock);
    if (!mapped)
        posix_fadvise(pager->fd, (off_t)block->offset, (off_t)block->length, POSIX_FADV_WILLNEED);
}
