#include "jobs/split/paths.h"

#include "input/inputs.h"
#include "store/convert.h"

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

/* A terminal or a socket may well be both read and written. */
static bool spares(const char *output, const location *input, cofi_error *error)
{
    identity read = identify(input->path, STDIN_FILENO);
    return !are_same(read, identify(output, STDOUT_FILENO)) || S_ISCHR(read.status.st_mode) ||
           S_ISSOCK(read.status.st_mode) ||
           fail(error, COFI_BAD_ARGUMENT, "%s is an input, and cannot also be an output", output);
}

bool check_split_paths(const cofi_input *ratings, const char *train, const char *test,
                       cofi_error *error)
{
    if (are_same(identify(train, STDOUT_FILENO), identify(test, STDOUT_FILENO)))
        return fail(error, COFI_BAD_ARGUMENT, "--train and --test name the same file, %s", test);
    bool ok = inputs_check_paths(ratings, error) &&
              (!input_is_store(ratings) ||
               fail(error, COFI_BAD_INPUT,
                    "%s is a store or a model, and split reads ratings files (cofi export writes "
                    "a store as one)",
                    ratings->path));
    location input;
    for (size_t i = ratings->table ? 1 : 0; ok && input_path(ratings, i); i++)
        ok = locate(input_path(ratings, i), &input, NULL, error) && spares(train, &input, error) &&
             spares(test, &input, error);
    return ok;
}
