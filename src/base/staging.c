#include "base/staging.h"

#include "base/memory.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

struct staging {
    file *parent;
    char name[NAME_MAX + 1], hidden[NAME_MAX + 1];
    bool is_folder, owned;
};

static bool locate(staging *staging, const char *path, cofi_error *error)
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    const char *name = basename(copy);
    errno = *path ? ENAMETOOLONG : ENOENT;
    if (!*path || strlen(path) >= sizeof copy || strlen(name) > NAME_MAX)
        return fail_errno(error, "cannot create \"%s\"", path);
    snprintf(staging->name, sizeof staging->name, "%s", name);
    snprintf(staging->hidden, sizeof staging->hidden, ".%.200s.cofi-partial", name);
    staging->parent = file_open(NULL, dirname(copy), O_RDONLY | O_DIRECTORY, error);
    return staging->parent || fail_errno(error, "cannot create %s", path);
}

/* The lock's last holder may have published or removed the entry after we opened it. */
static bool still_hidden(const staging *staging, const file *opened)
{
    struct stat ours, named;
    return fstat(opened->fd, &ours) == 0 &&
           fstatat(staging->parent->fd, staging->hidden, &named, AT_SYMLINK_NOFOLLOW) == 0 &&
           ours.st_ino == named.st_ino;
}

static bool claim(staging *staging, const char *path, file **opened, cofi_error *error)
{
    int parent = staging->parent->fd;
    int flags = staging->is_folder ? O_RDONLY | O_DIRECTORY : O_WRONLY | O_CREAT;
    *opened = file_named(NULL, path, error); /* messages use the name that the user gave */
    if (!*opened)
        return false;
    if (!staging->is_folder || mkdirat(parent, staging->hidden, 0777) == 0 || errno == EEXIST)
        (*opened)->fd = openat(parent, staging->hidden, flags | O_NOFOLLOW | O_CLOEXEC, 0666);
    if ((*opened)->fd < 0)
        return fail_errno(error, "cannot create %s", path);
    if (!file_lock(*opened, path, error))
        return false;
    staging->owned = still_hidden(staging, *opened);
    if (!staging->owned)
        return fail(error, COFI_EXISTS, "%s was just written by another process", path);
    return staging->is_folder || ftruncate((*opened)->fd, 0) == 0 ||
           fail_errno(error, "cannot write %s", path);
}

staging *staging_begin(const char *path, bool is_folder, file **opened, cofi_error *error)
{
    staging *staging = allocate(1, sizeof *staging, error);
    if (!staging)
        return NULL;
    staging->is_folder = is_folder;
    if (locate(staging, path, error) && claim(staging, path, opened, error))
        return staging;
    staging_end(staging);
    return NULL;
}

bool staging_publish(staging *staging, cofi_error *error)
{
    if (!file_rename(staging->parent, staging->hidden, staging->name, error))
        return false;
    staging->owned = false;
    return file_sync(staging->parent, error);
}

void staging_end(staging *staging)
{
    if (!staging)
        return;
    if (staging->owned)
        unlinkat(staging->parent->fd, staging->hidden, staging->is_folder ? AT_REMOVEDIR : 0);
    file_close(staging->parent);
    free(staging);
}
