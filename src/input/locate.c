#include "input/locate.h"

#include "base/arithmetic.h"
#include "base/folder.h"
#include "input/bytes/stream.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>

/* The editions of MovieLens. The first whose ratings and two marks are there is taken. */
static const struct edition {
    const char *ratings, *titles, *encoding, *marks[2];
} editions[] = {
    {"ratings.csv", "movies.csv"},                                    /* 20M and later */
    {"ratings.dat", "movies.dat", "latin1", {"users.dat", "README"}}, /* 1M */
    {"ratings.dat", "movies.dat"},                                    /* 10M */
    {"u.data", "u.item", "latin1"},                                   /* 100K */
};

typedef struct {
    const char *path;
    bool is_zip;
    buffer names; /* each ends in a zero */
} listing;

static const char *base_name(const char *name)
{
    return strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
}

/* Counts the files called `wanted`, or all that could be data, and gives the last. */
static size_t search(const listing *listing, const char *wanted, const char **found)
{
    size_t count = 0;
    for (size_t at = 0; at < listing->names.size;) {
        const char *name = (const char *)listing->names.data + at, *base = base_name(name);
        at += strlen(name) + 1;
        if (wanted ? strcmp(base, wanted) == 0 : name_may_be_data(name)) {
            *found = name;
            count++;
        }
    }
    return count;
}

static bool list_folder(listing *listing, cofi_error *error)
{
    DIR *folder = opendir(listing->path);
    if (!folder)
        return fail_errno(error, "cannot open %s", listing->path);
    bool ok = true;
    for (struct dirent *entry; ok && (entry = readdir(folder));)
        ok = entry->d_type == DT_DIR ||
             buffer_append(&listing->names, entry->d_name, strlen(entry->d_name) + 1, error);
    closedir(folder);
    return ok;
}

static void point_at(location *location, const listing *listing, const char *name)
{
    snprintf(location->name, sizeof location->name, "%s/%s", listing->path, name);
    snprintf(location->path, sizeof location->path, "%.*s", PATH_MAX - 1,
             listing->is_zip ? listing->path : location->name);
    snprintf(location->member, sizeof location->member, "%s", listing->is_zip ? name : "");
}

static bool refuse(const listing *listing, size_t files, cofi_error *error)
{
    const char *path = listing->path, *found;
    folder_kind kind;
    if (!folder_kind_at(path, &kind, error))
        return false;
    if (kind == FOLDER_STORE)
        return fail(error, COFI_BAD_INPUT,
                    "%s is a store, where a file is expected: give the file that it was made from, "
                    "or write one with cofi export %s -o FILE",
                    path, path);
    if (kind == FOLDER_MODEL)
        return fail(error, COFI_BAD_INPUT, "%s is a model, where a file is expected", path);
    if (search(listing, "item_factors.csv", &found) || search(listing, "X.npy", &found))
        return fail(error, COFI_BAD_INPUT,
                    "%s is the export of a model: --init takes the model itself, its export as "
                    "mat, or one table of its export as csv, such as item_factors.csv",
                    path);
    return fail(error, COFI_BAD_INPUT,
                "%s holds %zu files, and not one ratings.csv, ratings.dat or u.data: name the "
                "files to read",
                path, files);
}

static bool choose(const listing *listing, location *ratings, location *titles, cofi_error *error)
{
    const char *found, *mark;
    for (const struct edition *edition = editions; edition < editions + COUNT_OF(editions);
         edition++) {
        if (search(listing, edition->ratings, &found) != 1 ||
            (edition->marks[0] && !(search(listing, edition->marks[0], &mark) &&
                                    search(listing, edition->marks[1], &mark))))
            continue;
        point_at(ratings, listing, found);
        if (titles && search(listing, edition->titles, &found) == 1) {
            point_at(titles, listing, found);
            titles->encoding = edition->encoding;
        }
        return true;
    }
    size_t files = search(listing, NULL, &found);
    if (files == 1)
        point_at(ratings, listing, found);
    return files == 1 || refuse(listing, files, error);
}

static bool is_zip(const char *path)
{
    char magic[4];
    return file_peek(path, magic, sizeof magic) && memcmp(magic, "PK\3\4", sizeof magic) == 0;
}

bool locate(const char *path, location *ratings, location *titles, cofi_error *error)
{
    struct stat status = {0};
    bool piped = strcmp(path, "-") == 0;
    *ratings = (location){0};
    if (titles)
        *titles = (location){0};
    if (!piped && stat(path, &status) != 0)
        return fail_errno(error, "cannot open %s", path);

    listing listing = {path, !piped && is_zip(path)};
    if (!listing.is_zip && !S_ISDIR(status.st_mode)) {
        snprintf(ratings->path, sizeof ratings->path, "%s", path);
        snprintf(ratings->name, sizeof ratings->name, "%s", piped ? "standard input" : path);
        return true;
    }
    bool ok =
        (listing.is_zip ? zip_list(path, &listing.names, error) : list_folder(&listing, error)) &&
        choose(&listing, ratings, titles, error);
    buffer_free(&listing.names);
    return ok;
}
