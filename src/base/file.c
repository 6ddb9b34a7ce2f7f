#include "base/file.h"

#include "base/arithmetic.h"
#include "base/memory.h"

#include <errno.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

file *file_named(const file *parent, const char *name, cofi_error *error)
{
    const char *folder = parent && strcmp(parent->path, ".") != 0 ? parent->path : "";
    size_t length = strlen(folder), size = length + 1 + strlen(name) + 1;
    file *named = allocate(1, sizeof *named + size, error);
    if (!named)
        return NULL;
    named->fd = -1;
    snprintf(named->path, size, "%s%s%s", folder, length && folder[length - 1] != '/' ? "/" : "",
             name);
    return named;
}

static file *opened_or_freed(file *file, const char *verb, cofi_error *error)
{
    if (file->fd >= 0)
        return file;
    int cause = errno;
    error_set_errno(error, "cannot %s %s", verb, file->path);
    free(file);
    errno = cause;
    return NULL;
}

file *file_open(const file *parent, const char *name, int flags, cofi_error *error)
{
    file *named = file_named(parent, name, error);
    if (!named)
        return NULL;
    named->fd = openat(parent ? parent->fd : AT_FDCWD, name, flags | O_CLOEXEC, 0666);
    return opened_or_freed(named, flags & O_CREAT ? "create" : "open", error);
}

file *file_duplicate(int fd, const char *name, cofi_error *error)
{
    file *named = file_named(NULL, name, error);
    if (!named)
        return NULL;
    named->fd = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    return opened_or_freed(named, "open", error);
}

void file_close(file *file)
{
    if (file && file->fd >= 0)
        close(file->fd);
    free(file);
}

bool file_size(const file *file, uint64_t *size, cofi_error *error)
{
    struct stat status;
    if (fstat(file->fd, &status) != 0)
        return fail_errno(error, "cannot read %s", file->path);
    *size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    return true;
}

bool file_read(const file *file, void *bytes, size_t size, uint64_t offset, cofi_error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(file->fd, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (count > 0)
            done += (size_t)count;
        else if (count == 0)
            return fail_damaged(error, file->path, "it ends early");
        else if (errno != EINTR)
            return fail_errno(error, "cannot read %s", file->path);
    }
    return true;
}

bool file_peek(const char *path, void *bytes, size_t size)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    cofi_error ignored;
    file *file = file_open(NULL, path, O_RDONLY, &ignored);
    bool ok = file && file_read(file, bytes, size, 0, &ignored);
    file_close(file);
    return ok;
}

bool file_write(const file *file, const void *bytes, size_t size, uint64_t offset,
                cofi_error *error)
{
    for (size_t done = 0; done < size;) {
        const char *rest = (const char *)bytes + done;
        ssize_t count = offset == AT_THE_END
                            ? write(file->fd, rest, size - done)
                            : pwrite(file->fd, rest, size - done, (off_t)(offset + done));
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return fail_errno(error, "cannot write %s", file->path);
    }
    return true;
}

void file_write_behind(const file *file, uint64_t offset, size_t size)
{
    uint64_t stretch = 4 * MIB, from = offset / stretch, to = (offset + size) / stretch;
    if (from < to)
        sync_file_range(file->fd, (off_t)(from * stretch), (off_t)((to - from) * stretch),
                        SYNC_FILE_RANGE_WRITE);
}

bool file_sync(const file *file, cofi_error *error)
{
    /* EINVAL is from a file system that has no such thing, as some lack it for folders. */
    return fsync(file->fd) == 0 || errno == EINVAL ||
           fail_errno(error, "cannot sync %s to the disk", file->path);
}

bool file_lock(const file *file, const char *owner, cofi_error *error)
{
    if (flock(file->fd, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno == EWOULDBLOCK)
        return fail(error, COFI_EXISTS, "%s is being written by another process", owner);
    return fail_errno(error, "cannot lock %s", owner);
}

bool file_rename(const file *parent, const char *from, const char *to, cofi_error *error)
{
    return renameat(parent->fd, from, parent->fd, to) == 0 ||
           fail_errno(error, "cannot rename %s to %s in %s", from, to, parent->path);
}
