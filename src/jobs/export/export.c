#include "jobs/export/export.h"

#include "base/arithmetic.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    export_format *of_store, *of_model;
} formats[] = {
    [COFI_EXPORT_CSV] = {export_ratings, export_csv},
    [COFI_EXPORT_MTX] = {export_ratings, NULL},
    [COFI_EXPORT_LIBMF] = {export_ratings, export_libmf},
    [COFI_EXPORT_TITLES] = {export_titles, export_titles},
    [COFI_EXPORT_MAT] = {NULL, export_mat},
    [COFI_EXPORT_NPY] = {NULL, export_npy},
};

const char *const *cofi_export_format_names(void)
{
    static const char *const names[] = {"csv", "mtx", "libmf", "titles", "mat", "npy", NULL};
    return names;
}

const char *matrix_name(side side)
{
    return side == USERS ? "Theta" : "X";
}

bool export_plan(export *export, size_t more, cofi_error *error)
{
    const store *store = export->store;
    size_t listing[SIDES] = {0};
    allowance granted = {0};
    more += store_memory(store) + MOST_EXPORT_FILES * sizeof(writer) +
            (export->model ? rows_memory(export->model) : 0);
    bool ok =
        listing_memory(store, USERS, &listing[USERS], error) &&
        listing_memory(store, ITEMS, &listing[ITEMS], error) &&
        job_plan(&export->job, more + larger(listing[USERS], listing[ITEMS]), 0, &granted, error);
    export->spare = granted.spare;
    return ok;
}

writer *export_file(export *export, cofi_error *error)
{
    return export_part(export, error, "%s", "");
}

writer *export_part(export *export, cofi_error *error, const char *suffix, ...)
{
    char ending[32], path[PATH_MAX + sizeof ending];
    va_list arguments;
    va_start(arguments, suffix);
    vsnprintf(ending, sizeof ending, suffix, arguments);
    va_end(arguments);
    snprintf(path, sizeof path, "%s%s", export->path, ending);
    return export->files[export->file_count++] = writer_open(path, error);
}

bool export_folder(export *export, cofi_error *error)
{
    struct stat status;
    if (strcmp(export->path, "-") == 0)
        return fail(error, COFI_BAD_ARGUMENT, "a model as %s is several files: give -o FOLDER",
                    cofi_export_format_names()[export->options.format]);
    export->made_folder = mkdir(export->path, ACCESSPERMS) == 0;
    if (!export->made_folder && errno != EEXIST)
        return fail_errno(error, "cannot create %s", export->path);
    return (stat(export->path, &status) == 0 && S_ISDIR(status.st_mode)) ||
           fail(error, COFI_EXISTS, "%s is in the way: this format is a folder", export->path);
}

static export_format *choose_format(const export *export, cofi_error *error)
{
    cofi_export_format format = export->options.format;
    if ((size_t)format >= COUNT_OF(formats)) {
        error_set(error, COFI_BAD_ARGUMENT, "there is no such format");
        return NULL;
    }
    if (export->options.predictions && format != COFI_EXPORT_MAT) {
        error_set(error, COFI_BAD_ARGUMENT, "--predictions goes with --format mat");
        return NULL;
    }
    export_format *chosen = export->model ? formats[format].of_model : formats[format].of_store;
    if (!chosen)
        error_set(error, COFI_BAD_ARGUMENT, "--format %s is for %s",
                  cofi_export_format_names()[format],
                  export->model ? "a store: a model goes as csv, libmf, mat or npy"
                                : "a model: a store goes as csv, libmf or mtx");
    return chosen;
}

static cofi_status run(export *export, cofi_error *error)
{
    export_format *write = choose_format(export, error);
    bool ok =
        write && job_begin(&export->job, &export->options.runtime, error) && write(export, error);

    /* Whatever can fail for want of space does so before any file has its name. */
    for (size_t i = 0; ok && i < export->file_count; i++)
        ok = writer_flush(export->files[i], error) &&
             cofi_output_sync(export->files[i]->output, error) == COFI_OK;

    /* The file that the caller named is the first, and appears after its keys. */
    for (size_t i = export->file_count; i-- > 0;) {
        ok = ok && cofi_output_commit(export->files[i]->output, error) == COFI_OK;
        writer_close(export->files[i]);
    }
    if (!ok && export->made_folder)
        rmdir(export->path);
    return status_of(ok, error);
}

cofi_status cofi_export_store(const cofi_store *store, const char *path,
                              const cofi_export_options *options, cofi_error *error)
{
    return run(&(export){store, NULL, path, *options}, error);
}

cofi_status cofi_export_model(const cofi_model *model, const char *path,
                              const cofi_export_options *options, cofi_error *error)
{
    return run(&(export){model->store, model, path, *options, (size_t)model->settings.rank}, error);
}
