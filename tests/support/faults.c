/*
 * Linked into a copy of the program, around the calls that can fail.
 *
 *     FAULT="disk 7"     the 7th write, sync, rename, link or reservation fails
 *     FAULT="memory 7"   the 7th allocation fails
 *     FAULT="json 7"     the 7th allocation inside jansson fails
 *     FAULT="kill 7"     SIGKILL arrives just before the 7th change to the disk
 *     FAULT="direct 0"   every read or write by direct I/O is refused
 *     FAULT="log 0"      each change to the disk is written to standard error
 *
 * A fault that happens says "injected" on standard error.
 */
#define NCOMPLEX
#include <cs.h>
#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

static const char *fault = "";
static atomic_long countdown;

static bool strikes(const char *kind)
{
    if (strncmp(fault, kind, strlen(kind)) != 0 || --countdown != 0)
        return false;
    fputs("injected\n", stderr);
    return true;
}

static void observe(const char *call, int fd, const char *name)
{
    if (strikes("kill"))
        raise(SIGKILL);
    if (strncmp(fault, "log", 3) != 0)
        return;
    char link[32], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    if (readlink(link, path, sizeof path - 1) > 0 && strrchr(path, '/'))
        fprintf(stderr, "%s %s\n", call, name ? name : strrchr(path, '/') + 1);
}

static bool disk_fails(const char *call, int fd, const char *name)
{
    observe(call, fd, name);
    return strikes("disk") && (errno = ENOSPC);
}

static bool refuses_direct_io(int fd)
{
    return strncmp(fault, "direct", 6) == 0 && fcntl(fd, F_GETFL) & O_DIRECT && (errno = EINVAL);
}

static bool memory_fails(void)
{
    return strikes("memory") && (errno = ENOMEM);
}

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker's names
#define WRAP(type, name, parameters, arguments, fails, failure) \
    type __real_##name parameters;                              \
    type __wrap_##name parameters;                              \
    type __wrap_##name parameters                               \
    {                                                           \
        return (fails) ? (failure) : __real_##name arguments;   \
    }

// clang-format off
WRAP(ssize_t, write, (int fd, const void *bytes, size_t size), (fd, bytes, size),
     disk_fails("write", fd, NULL), -1)
WRAP(ssize_t, pwrite, (int fd, const void *bytes, size_t size, off_t at), (fd, bytes, size, at),
     refuses_direct_io(fd) || disk_fails("write", fd, NULL), -1)
WRAP(ssize_t, pread, (int fd, void *bytes, size_t size, off_t at), (fd, bytes, size, at),
     refuses_direct_io(fd), -1)
WRAP(int, fsync, (int fd), (fd), disk_fails("sync", fd, NULL), -1)
WRAP(int, renameat, (int a, const char *from, int b, const char *to), (a, from, b, to),
     disk_fails("rename", b, to), -1)
WRAP(int, linkat, (int a, const char *from, int b, const char *to, int how), (a, from, b, to, how),
     disk_fails("write", b, to), -1)
WRAP(int, posix_fallocate, (int fd, off_t at, off_t size), (fd, at, size),
     disk_fails("reserve", fd, NULL), ENOSPC)
WRAP(int, unlinkat, (int fd, const char *name, int how), (fd, name, how),
     (observe("remove", fd, name), false), -1)

WRAP(void *, calloc, (size_t count, size_t size), (count, size), memory_fails(), NULL)
WRAP(void *, realloc, (void *old, size_t size), (old, size), memory_fails(), NULL)
WRAP(void *, mmap, (void *at, size_t size, int access, int how, int fd, off_t from),
     (at, size, access, how, fd, from), memory_fails(), MAP_FAILED)
WRAP(void *, mremap, (void *old, size_t from, size_t to, int how), (old, from, to, how),
     memory_fails(), MAP_FAILED)
WRAP(cs_di *, cs_di_compress, (const cs_di *matrix), (matrix), memory_fails(), NULL)
WRAP(cs_di *, cs_di_transpose, (const cs_di *matrix, int values), (matrix, values),
     memory_fails(), NULL)
WRAP(ZSTD_CCtx *, ZSTD_createCCtx, (void), (), memory_fails(), NULL)
WRAP(ZSTD_DCtx *, ZSTD_createDCtx, (void), (), memory_fails(), NULL)
// clang-format on
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)

static void *json_allocate(size_t size)
{
    return strikes("json") ? NULL : malloc(size);
}

__attribute__((constructor)) static void read_fault(void)
{
    const char *wanted = getenv("FAULT");
    if (wanted && strchr(wanted, ' ')) {
        fault = wanted;
        countdown = strtol(strchr(wanted, ' '), NULL, 10);
    }
    json_set_alloc_funcs(json_allocate, free);
}
