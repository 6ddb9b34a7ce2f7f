#include "input/overwrite.h"

#include "input/inputs.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file, or a name in a folder where there is no file yet. */
typedef struct {
    bool known;
    struct stat status;
    const char *name;
} identity;

/* "-" stands for `stream`. */
static identity identify(const char *path, int stream)
{
    identity found = {.name = ""};
    bool is_stream = strcmp(path, "-") == 0;
    found.known = (is_stream ? fstat(stream, &found.status) : stat(path, &found.status)) == 0;
    if (!found.known && !is_stream) {
        char parent[PATH_MAX];
        found.name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
        snprintf(parent, sizeof parent, "%.*s.", (int)(found.name - path), path);
        found.known = stat(parent, &found.status) == 0;
    }
    return found;
}

static bool are_same(identity a, identity b)
{
    return a.known && b.known && a.status.st_dev == b.status.st_dev &&
           a.status.st_ino == b.status.st_ino && strcmp(a.name, b.name) == 0;
}

bool outputs_are_same(const char *a, const char *b)
{
    return are_same(identify(a, STDOUT_FILENO), identify(b, STDOUT_FILENO));
}

/* A terminal or a socket may well be both read and written. */
static bool spares_file(const char *output, const location *input, cofi_error *error)
{
    if (!*input->path)
        return true;
    identity read = identify(input->path, STDIN_FILENO);
    return !are_same(read, identify(output, STDOUT_FILENO)) || S_ISCHR(read.status.st_mode) ||
           S_ISSOCK(read.status.st_mode) ||
           fail(error, COFI_BAD_ARGUMENT, "%s is an input, and cannot also be an output",
                strcmp(output, "-") == 0 ? input->name : output);
}

/* An input that cannot be found is for its reader to report. */
static bool spares(const char *output, const char *input, cofi_error *error)
{
    location ratings, titles;
    if (!locate(input, &ratings, &titles, error))
        return error->status != COFI_NO_MEMORY;
    return spares_file(output, &ratings, error) && spares_file(output, &titles, error);
}

cofi_status cofi_output_check(const char *path, const cofi_input *input, cofi_error *error)
{
    bool ok = !input->names || spares(path, input->names, error);
    for (size_t i = input->table ? 1 : 0; ok && input_path(input, i); i++)
        ok = spares(path, input_path(input, i), error);
    return status_of(ok, error);
}
