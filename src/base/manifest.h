/* The JSON file that says what a folder holds. Its body is covered by a checksum. */
#ifndef BASE_MANIFEST_H
#define BASE_MANIFEST_H

#include "base/file.h"

#include <jansson.h>

#define MANIFEST_NAME "manifest.json"

typedef enum { FOLDER_OTHER, FOLDER_STORE, FOLDER_MODEL } folder_kind;

const char *folder_kind_name(folder_kind kind);

/* Judged by the manifest's first line alone, so that a damaged or newer folder is still known. */
bool manifest_kind(const file *folder, folder_kind *kind, cofi_error *error);

/* Returns the body, for the caller to release. */
json_t *manifest_read(const file *folder, folder_kind *kind, cofi_error *error);

bool manifest_write(const file *target, folder_kind kind, json_t *body, cofi_error *error);

/* Whether no commit has come since `body` was read. */
bool manifest_is_current(const file *folder, const json_t *body);

/* Refuses a body that passed its checksum and yet is not what cofi writes. */
bool manifest_refuse(const file *folder, cofi_error *error);

/* Calls `visit` on each object in `body` that names a file, until one call returns false. */
bool manifest_each_file(json_t *body, bool (*visit)(void *context, json_t *reference),
                        void *context);

/*
 * Calls `use` with the folder at `path` and its manifest. A writer may commit and drop files
 * before `use` has opened them, so a failure is tried again for as long as the manifest changes.
 */
typedef bool manifest_user(void *context, const file *folder, folder_kind kind, json_t *body,
                           cofi_error *error);
bool manifest_use(const char *path, manifest_user *use, void *context, cofi_error *error);

#endif
