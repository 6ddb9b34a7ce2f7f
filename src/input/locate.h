/* Finds the ratings, and the titles of a MovieLens set, in a path that may be a folder or a zip. */
#ifndef INPUT_LOCATE_H
#define INPUT_LOCATE_H

#include "base/error.h"

#include <limits.h>

typedef struct {
    char path[PATH_MAX];   /* empty when there is no such file */
    char member[PATH_MAX]; /* empty unless `path` is a zip */
    char name[2 * PATH_MAX];
    const char *encoding; /* where the layout fixes one */
} location;

/* `titles` may be NULL. */
bool locate(const char *path, location *ratings, location *titles, cofi_error *error);

#endif
