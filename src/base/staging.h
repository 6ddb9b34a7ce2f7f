/*
 * A file or folder that is built under a hidden name beside its destination, and then renamed.
 *
 * The hidden name is always the same and is locked, so a second writer is refused, and the next
 * run takes over whatever a killed one left.
 */
#ifndef BASE_STAGING_H
#define BASE_STAGING_H

#include "base/file.h"

typedef struct staging staging;

/* Sets `*opened` to the hidden file, emptied, or to the hidden folder. The caller closes it. */
staging *staging_begin(const char *path, bool is_folder, file **opened, cofi_error *error);

/* The caller has synced the contents. */
bool staging_publish(staging *staging, cofi_error *error);

/* Removes an unpublished file, or an unpublished folder that is empty. Call it before closing. */
void staging_end(staging *staging);

#endif
