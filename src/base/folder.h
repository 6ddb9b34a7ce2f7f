/*
 * Writing a store or model folder.
 *
 * Files are written once under fresh names, and count only when a commit replaces the manifest
 * with one that names them. Files of cofi's that the manifest does not name are removed.
 */
#ifndef BASE_FOLDER_H
#define BASE_FOLDER_H

#include "base/manifest.h"

typedef struct folder folder;

enum { FILE_NAME_BYTES = 48 };

/* Locks the folder at `path`. If there is none, it appears with the first commit. */
folder *folder_open(const char *path, folder_kind kind, cofi_error *error);

/* A private folder under $TMPDIR, for work that has no output folder and commits nothing. */
folder *folder_temporary(cofi_error *error);

/* Removes whatever was not committed. */
void folder_close(folder *folder);

const file *folder_file(const folder *folder);

/*
 * Closes the folder to whoever cannot read the file or folder at `source`, whose contents it will
 * hold. A pipe, and a file system without permissions, change nothing.
 */
void folder_keep_as_private_as(const folder *folder, const char *source);

/* Whether a store or model was already there, readable or not. */
bool folder_was_taken(const folder *folder);

/* The body of the last manifest, or NULL when there is none that can be read. */
json_t *folder_manifest(const folder *folder);

/* Reserves a name that ends in `suffix`. */
void folder_new_name(folder *folder, const char *suffix, char name[FILE_NAME_BYTES]);

/* Whether folder_new_name could have made `name`. Such a name cannot lead out of its folder. */
bool folder_is_own_name(const char *name);

/* FOLDER_OTHER for whatever is not a store or a model, and for a path that leads nowhere. */
bool folder_kind_at(const char *path, folder_kind *kind, cofi_error *error);

/* A file with no name, which the system removes however the process ends. Any thread may ask. */
file *folder_scratch(folder *folder, cofi_error *error);

/* The files that `body` names are already synced. This takes over `body`, which may be NULL. */
bool folder_commit(folder *folder, json_t *body, cofi_error *error);

#endif
