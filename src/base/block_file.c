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

/* The page cache maps a huge page in one step, but only where it is aligned in the file. */
uint64_t block_file_place(uint64_t end, size_t length)
{
    return length < 2 * huge_page_bytes ? end : round_up(end, huge_page_bytes);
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

bool block_file_create(block_file *made, folder *folder, uint64_t size, cofi_error *error)
{
    *made =
        (block_file){folder_scratch(folder, error), machine_can_cache(size) ? MAPPED : BUFFERED};
    if (!made->file || !reserve(made->file, size, error))
        return false;
    if (made->access == BUFFERED)
        try_direct_io(made->file);
    return true;
}

static char *map(block_file from, extent where, cofi_error *error)
{
    int protection = from.access == MAPPED ? PROT_READ | PROT_WRITE : PROT_READ;
    char *bytes =
        mmap(NULL, where.length, protection, MAP_SHARED, from.file->fd, (off_t)where.offset);
    if (bytes == MAP_FAILED) {
        error_set_errno(error, "cannot map %s", from.file->path);
        return NULL;
    }
    if (where.length >= huge_page_bytes)
        madvise(bytes, where.length, MADV_HUGEPAGE);
    return bytes;
}

char *block_file_load(block_file from, extent where, bool is_blank, char *reused, cofi_error *error)
{
    if (from.access != BUFFERED)
        return map(from, where, error);
    if (is_blank && reused)
        return memset(reused, 0, where.length);
    char *bytes = reused ? reused : allocate_pages(where.length, error);
    if (!bytes || is_blank || file_read(from.file, bytes, where.length, where.offset, error))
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
