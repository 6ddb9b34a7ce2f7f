#include "base/folder.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_AT_ONCE = 1000 };

/* Names are reused, lowest first, so the next run clears what a killed one left. */
folder *folder_temporary(cofi_error *error)
{
    const char *shared = getenv("TMPDIR");
    char own[PATH_MAX], path[PATH_MAX + 16];
    struct stat status;
    snprintf(own, sizeof own, "%s/cofi-%u", shared && *shared ? shared : "/var/tmp", geteuid());
    if ((mkdir(own, S_IRWXU) != 0 && errno != EEXIST) || lstat(own, &status) != 0) {
        error_set_errno(error, "cannot create %s", own);
        return NULL;
    }
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
        status.st_mode & (S_IRWXG | S_IRWXO)) {
        error_set(error, COFI_SYSTEM, "%s is not a private folder: set TMPDIR to another place",
                  own);
        return NULL;
    }
    for (int slot = 0;; slot++) {
        snprintf(path, sizeof path, "%s/%d", own, slot);
        folder *folder = folder_open(path, FOLDER_STORE, error);
        if (folder || error->status != COFI_EXISTS || slot == MOST_AT_ONCE)
            return folder;
    }
}
