#include "base/block_file.h"

#include "base/arithmetic.h"
#include "base/machine.h"
#include "base/memory.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

static const size_t huge_page_bytes = 2 * MIB;

size_t page_bytes(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

size_t block_file_padded(size_t size)
{
    size_t padded = round_up(size, huge_page_bytes);
    return padded - size <= size / 32 ? padded : size;
}

block_access block_file_access(uint64_t size)
{
    return machine_can_cache(size) ? MAPPED : BUFFERED;
}

/* The page cache maps a huge page in one step, but only where it is aligned in the file. */
uint64_t block_file_place(block_access access, uint64_t end, size_t length)
{
    return access == MAPPED && length >= huge_page_bytes ? round_up(end, huge_page_bytes) : end;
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

/* Some file systems refuse the flag, and others the first read. Both keep ordinary I/O. */
static void try_direct_io(const file *scratch)
{
    int flags = fcntl(scratch->fd, F_GETFL);
    cofi_error ignored;
    char *page = allocate_pages(page_bytes(), &ignored);
    if (page && fcntl(scratch->fd, F_SETFL, flags | O_DIRECT) == 0 &&
        !file_read(scratch, page, page_bytes(), 0, &ignored))
        fcntl(scratch->fd, F_SETFL, flags);
    free_pages(page, page_bytes());
}

bool block_file_create(block_file *scratch, folder *folder, uint64_t size, cofi_error *error)
{
    if (!(scratch->file = folder_scratch(folder, error)) || !reserve(scratch->file, size, error))
        return false;
    if (scratch->access == BUFFERED)
        try_direct_io(scratch->file);
    return true;
}

/*
 * Brings a new block into the page cache as huge pages, which a large write does and a fault may
 * not. The rest of the block is left to small pages: a write fault dirties all of its huge page, so
 * one that is only partly mapped would cost that much for every small page of it.
 */
static bool write_huge_zeros(const file *scratch, extent where, cofi_error *error)
{
    char *zeros = allocate_pages(huge_page_bytes, error);
    bool ok = zeros;
    for (size_t done = 0; ok && done + huge_page_bytes <= where.length; done += huge_page_bytes)
        ok = file_write(scratch, zeros, huge_page_bytes, where.offset + done, error);
    free_pages(zeros, huge_page_bytes);
    return ok;
}

static char *map(block_file from, extent where, block_contents contents, cofi_error *error)
{
    bool is_huge = where.length >= huge_page_bytes;
    if (is_huge && contents == UNTOUCHED && !write_huge_zeros(from.file, where, error))
        return NULL;
    int protection = from.access == MAPPED ? PROT_READ | PROT_WRITE : PROT_READ;
    char *bytes =
        mmap(NULL, where.length, protection, MAP_SHARED, from.file->fd, (off_t)where.offset);
    if (bytes == MAP_FAILED) {
        error_set_errno(error, "cannot map %s", from.file->path);
        return NULL;
    }
    /* Readahead would give the end of a new block a huge page. */
    if (is_huge && contents == UNTOUCHED)
        madvise(bytes, where.length, MADV_RANDOM);
    else if (is_huge)
        madvise(bytes, where.length, MADV_HUGEPAGE);
    return bytes;
}

char *block_file_load(block_file from, extent where, block_contents contents, char *reused,
                      cofi_error *error)
{
    if (from.access != BUFFERED)
        return map(from, where, contents, error);
    if (contents == UNTOUCHED && reused)
        return memset(reused, 0, where.length);
    char *bytes = reused ? reused : allocate_pages(where.length, error);
    if (!bytes || contents != STORED ||
        file_read(from.file, bytes, where.length, where.offset, error))
        return bytes;
    free_pages(bytes, where.length);
    return NULL;
}

/* Kernels before 5.14 refuse, and take the faults. */
void block_file_populate(block_file from, extent where, char *bytes, purpose purpose)
{
    if (from.access != BUFFERED)
        madvise(bytes, where.length, purpose == TO_READ ? MADV_POPULATE_READ : MADV_POPULATE_WRITE);
}

bool block_file_store(block_file to, extent where, const char *bytes, cofi_error *error)
{
    return to.access != BUFFERED || file_write(to.file, bytes, where.length, where.offset, error);
}
