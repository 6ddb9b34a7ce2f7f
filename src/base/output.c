#include <cofi/output.h>

#include "base/arithmetic.h"
#include "base/folder.h"
#include "base/memory.h"
#include "base/staging.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct cofi_output {
    file *file;
    staging *staging; /* NULL for a stream */
    uint64_t size;
};

/* Other names in a store or a model are the user's: cofi neither reads nor removes them. */
static bool spares_folders(const char *path, cofi_error *error)
{
    char resolved[PATH_MAX];
    folder_kind kind;
    if (!realpath(path, resolved))
        snprintf(resolved, sizeof resolved, "%s", path);
    const char *name = basename(resolved);
    if (strcmp(name, MANIFEST_NAME) != 0 && !folder_is_own_name(name))
        return true;
    return folder_kind_at(dirname(resolved), &kind, error) &&
           (kind == FOLDER_OTHER ||
            fail(error, COFI_BAD_ARGUMENT, "%s is part of a %s, and cannot be an output", path,
                 folder_kind_name(kind)));
}

/* The descriptor that a path such as /dev/stdout names, or -1. Reopening it would lose O_APPEND. */
static int descriptor_named(const char *path)
{
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (strncmp(path, folders[i], strlen(folders[i])) == 0) {
            char *end;
            long fd = strtol(path + strlen(folders[i]), &end, 10);
            return *end || fd > INT_MAX ? -1 : (int)fd;
        }
    return strcmp(path, "/dev/stdout") == 0   ? STDOUT_FILENO
           : strcmp(path, "/dev/stderr") == 0 ? STDERR_FILENO
                                              : -1;
}

static bool open_target(cofi_output *output, const char *path, cofi_error *error)
{
    struct stat old;
    char resolved[PATH_MAX];
    if (strcmp(path, "-") == 0) {
        output->file = file_duplicate(STDOUT_FILENO, "standard output", error);
    } else if (descriptor_named(path) >= 0) {
        output->file = file_duplicate(descriptor_named(path), path, error);
    } else if (stat(path, &old) != 0) {
        output->staging = staging_begin(path, false, &output->file, error);
        return output->staging;
    } else if (S_ISDIR(old.st_mode)) {
        return fail(error, COFI_EXISTS, "%s is a folder, and this result is a file", path);
    } else if (!S_ISREG(old.st_mode)) {
        output->file = file_open(NULL, path, O_WRONLY, error);
    } else {
        /* A replaced file keeps its permissions, and a link to it stays a link. */
        if (access(path, W_OK) != 0 || !realpath(path, resolved))
            return fail_errno(error, "cannot write %s", path);
        output->staging = staging_begin(resolved, false, &output->file, error);
        return output->staging && (fchmod(output->file->fd, old.st_mode & ACCESSPERMS) == 0 ||
                                   errno == EPERM || errno == ENOTSUP || /* it has no permissions */
                                   fail_errno(error, "cannot write %s", path));
    }
    return output->file;
}

cofi_status cofi_output_open(const char *path, cofi_output **output, cofi_error *error)
{
    *output = allocate(1, sizeof **output, error);
    if (*output && spares_folders(path, error) && open_target(*output, path, error))
        return COFI_OK;
    cofi_output_close(*output);
    *output = NULL;
    return error->status;
}

cofi_status cofi_output_write(cofi_output *output, const void *bytes, size_t size,
                              cofi_error *error)
{
    if (!file_write(output->file, bytes, size, AT_THE_END, error))
        return error->status;
    if (output->staging)
        file_write_behind(output->file, output->size, size);
    output->size += size;
    return COFI_OK;
}

cofi_status cofi_output_sync(cofi_output *output, cofi_error *error)
{
    return status_of(!output->staging || file_sync(output->file, error), error);
}

cofi_status cofi_output_commit(cofi_output *output, cofi_error *error)
{
    if (!output->staging)
        return COFI_OK;
    return status_of(file_sync(output->file, error) && staging_publish(output->staging, error),
                     error);
}

void cofi_output_close(cofi_output *output)
{
    if (!output)
        return;
    staging_end(output->staging);
    file_close(output->file);
    free(output);
}
