#include "base/folder.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "base/staging.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "cofi-"

struct folder {
    file *file;
    DIR *entries;
    folder_kind kind;
    staging *staging; /* until the first commit of a new folder */
    json_t *manifest;
    bool was_taken;
    bool may_sweep; /* `manifest` is surely what the disk holds */
    _Atomic uint64_t last_number;
};

/* The number in a name from folder_new_name, or 0 for any other name. */
static uint64_t number_in(const char *name)
{
    static const char *const suffixes[] = {".users",   ".items",   ".csr",        ".csc",
                                           ".titles",  ".factors", ".validation", ".manifest",
                                           ".scratch", ".inputs"};
    if (strncmp(name, PREFIX, strlen(PREFIX)) != 0)
        return 0;
    char *suffix;
    uint64_t number = strtoull(name + strlen(PREFIX), &suffix, 10);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (strcmp(suffix, suffixes[i]) == 0)
            return number;
    return 0;
}

static bool names_another(void *name, json_t *reference)
{
    return strcmp(name, json_string_value(json_object_get(reference, "file"))) != 0;
}

static void sweep(folder *folder)
{
    if (!folder->may_sweep)
        return;
    rewinddir(folder->entries);
    for (struct dirent *entry; (entry = readdir(folder->entries));)
        if (number_in(entry->d_name) &&
            manifest_each_file(folder->manifest, names_another, entry->d_name))
            unlinkat(folder->file->fd, entry->d_name, 0);
}

/* Finds the highest number in use, and whether anything here is not cofi's. */
static bool survey(folder *folder, bool *has_others, cofi_error *error)
{
    int fd = openat(folder->file->fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    folder->entries = fd >= 0 ? fdopendir(fd) : NULL;
    if (!folder->entries) {
        error_set_errno(error, "cannot read %s", folder->file->path);
        close(fd);
        return false;
    }
    for (struct dirent *entry; (entry = readdir(folder->entries));) {
        uint64_t number = number_in(entry->d_name);
        folder->last_number = larger(folder->last_number, number);
        *has_others |=
            !number && strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    }
    return true;
}

static bool take_over(folder *folder, cofi_error *error)
{
    const char *path = folder->file->path;
    folder_kind found;
    bool has_others = false;
    if (!file_lock(folder->file, path, error) || !manifest_kind(folder->file, &found, error) ||
        !survey(folder, &has_others, error))
        return false;
    if (found == FOLDER_OTHER && has_others)
        return fail(error, COFI_EXISTS,
                    "%s is a folder that cofi did not write, or its " MANIFEST_NAME
                    " is damaged: cofi leaves it alone",
                    path);
    if (found != FOLDER_OTHER && found != folder->kind)
        return fail(error, COFI_EXISTS, "%s is a %s, not a %s", path, folder_kind_name(found),
                    folder_kind_name(folder->kind));
    if (faccessat(folder->file->fd, ".", W_OK, AT_EACCESS) != 0)
        return fail_errno(error, "cannot write in %s", path);

    folder->was_taken = found != FOLDER_OTHER;
    if (!folder->was_taken) {
        folder->may_sweep = true;
        return true;
    }
    folder->manifest = manifest_read(folder->file, &found, error);
    if (!folder->manifest)
        return error->status == COFI_DAMAGED || error->status == COFI_UNSUPPORTED;
    /* A killed writer may have renamed its manifest and not synced the rename. */
    folder->may_sweep = file_sync(folder->file, error);
    return folder->may_sweep;
}

static bool stage(folder *folder, const char *path, cofi_error *error)
{
    bool has_others = false;
    folder->staging = staging_begin(path, true, &folder->file, error);
    if (!folder->staging)
        return false;
    unlinkat(folder->file->fd, MANIFEST_NAME, 0);
    folder->may_sweep = survey(folder, &has_others, error);
    return folder->may_sweep;
}

folder *folder_open(const char *path, folder_kind kind, cofi_error *error)
{
    folder *folder = allocate(1, sizeof *folder, error);
    if (!folder)
        return NULL;
    folder->kind = kind;
    folder->file = file_open(NULL, path, O_RDONLY | O_DIRECTORY, error);
    if (!folder->file && errno == ENOTDIR)
        error_set(error, COFI_EXISTS, "%s is a file, and a %s is a folder: choose another name",
                  path, folder_kind_name(kind));
    else if (folder->file ? take_over(folder, error)
                          : errno == ENOENT && stage(folder, path, error)) {
        sweep(folder);
        return folder;
    }
    folder_close(folder);
    return NULL;
}

void folder_close(folder *folder)
{
    if (!folder)
        return;
    sweep(folder);
    staging_end(folder->staging);
    json_decref(folder->manifest);
    if (folder->entries)
        closedir(folder->entries);
    file_close(folder->file);
    free(folder);
}

const file *folder_file(const folder *folder)
{
    return folder->file;
}

void folder_keep_as_private_as(const folder *folder, const char *source)
{
    struct stat from, own;
    int found = strcmp(source, "-") == 0 ? fstat(STDIN_FILENO, &from) : stat(source, &from);
    if (found != 0 || !(S_ISREG(from.st_mode) || S_ISDIR(from.st_mode)) || from.st_mode & S_IROTH ||
        fstat(folder->file->fd, &own) != 0)
        return;
    bool group_reads = from.st_mode & S_IRGRP && from.st_gid == own.st_gid;
    mode_t closed = group_reads ? S_IRWXO : S_IRWXG | S_IRWXO;
    fchmod(folder->file->fd, own.st_mode & ALLPERMS & ~closed);
}

bool folder_was_taken(const folder *folder)
{
    return folder->was_taken;
}

json_t *folder_manifest(const folder *folder)
{
    return folder->manifest;
}

void folder_new_name(folder *folder, const char *suffix, char name[FILE_NAME_BYTES])
{
    snprintf(name, FILE_NAME_BYTES, PREFIX "%" PRIu64 ".%s", ++folder->last_number, suffix);
}

bool folder_is_own_name(const char *name)
{
    return number_in(name) > 0;
}

bool folder_kind_at(const char *path, folder_kind *kind, cofi_error *error)
{
    file *found = file_open(NULL, path, O_RDONLY | O_DIRECTORY, error);
    *kind = FOLDER_OTHER;
    bool ok = found ? manifest_kind(found, kind, error) : error->status != COFI_NO_MEMORY;
    file_close(found);
    return ok;
}

file *folder_scratch(folder *folder, cofi_error *error)
{
    char name[FILE_NAME_BYTES];
    folder_new_name(folder, "scratch", name);
    file *scratch = file_open(folder->file, name, O_RDWR | O_CREAT | O_EXCL, error);
    if (scratch)
        unlinkat(folder->file->fd, name, 0);
    return scratch;
}

static bool replace_manifest(folder *folder, json_t *body, cofi_error *error)
{
    char name[FILE_NAME_BYTES];
    folder_new_name(folder, "manifest", name);
    file *draft = file_open(folder->file, name, O_WRONLY | O_CREAT | O_EXCL, error);
    /* The rename is the commit point: until it happens, readers see the old manifest. */
    bool ok = draft && manifest_write(draft, folder->kind, body, error) &&
              file_sync(draft, error) && file_sync(folder->file, error) &&
              file_rename(folder->file, name, MANIFEST_NAME, error);
    file_close(draft);
    return ok;
}

bool folder_commit(folder *folder, json_t *body, cofi_error *error)
{
    if (!body)
        return fail_memory(error);
    if (!replace_manifest(folder, body, error)) {
        json_decref(body);
        return false;
    }
    json_decref(folder->manifest);
    folder->manifest = body;

    /* Until the rename is on the disk, a power cut could bring back the old manifest. */
    folder->may_sweep = file_sync(folder->file, error) &&
                        (!folder->staging || staging_publish(folder->staging, error));
    if (!folder->may_sweep)
        return false;
    staging_end(folder->staging);
    folder->staging = NULL;
    sweep(folder);
    return true;
}
