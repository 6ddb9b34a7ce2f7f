#include <cofi/output.h>

#include "base/memory.h"
#include "base/staging.h"

#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

struct cofi_output {
    file *file;
    staging *staging; /* NULL for a stream */
};

static bool open_target(cofi_output *output, const char *path, cofi_error *error)
{
    struct stat old;
    char resolved[PATH_MAX];
    if (strcmp(path, "-") == 0) {
        output->file = file_duplicate(STDOUT_FILENO, "standard output", error);
    } else if (stat(path, &old) != 0) {
        output->staging = staging_begin(path, false, &output->file, error);
        return output->staging;
    } else if (!S_ISREG(old.st_mode)) {
        output->file = file_open(NULL, path, O_WRONLY, error);
    } else {
        /* A replaced file keeps its permissions, and a link to it stays a link. */
        if (access(path, W_OK) != 0 || !realpath(path, resolved))
            return fail_errno(error, "cannot write %s", path);
        output->staging = staging_begin(resolved, false, &output->file, error);
        return output->staging && (fchmod(output->file->fd, old.st_mode & ACCESSPERMS) == 0 ||
                                   fail_errno(error, "cannot write %s", path));
    }
    return output->file;
}

cofi_status cofi_output_open(const char *path, cofi_output **output, cofi_error *error)
{
    *output = allocate(1, sizeof **output, error);
    if (*output && open_target(*output, path, error))
        return COFI_OK;
    cofi_output_close(*output);
    *output = NULL;
    return error->status;
}

cofi_status cofi_output_write(cofi_output *output, const void *bytes, size_t size,
                              cofi_error *error)
{
    return status_of(file_write(output->file, bytes, size, AT_THE_END, error), error);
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
