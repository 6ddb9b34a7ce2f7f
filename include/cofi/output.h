/* A results file that appears whole or not at all. */
#ifndef COFI_OUTPUT_H
#define COFI_OUTPUT_H

#include <cofi/store.h>

typedef struct cofi_output cofi_output;

/* Refuses a `path` that leads, by any name, to a file that `input` reads. */
COFI_API cofi_status cofi_output_check(const char *path, const cofi_input *input,
                                       cofi_error *error);

/*
 * "-" is standard output. That, a pipe and a device are written as they come. The files of a store
 * or a model are refused.
 */
COFI_API cofi_status cofi_output_open(const char *path, cofi_output **output, cofi_error *error);

/* Not buffered: write large pieces. */
COFI_API cofi_status cofi_output_write(cofi_output *output, const void *bytes, size_t size,
                                       cofi_error *error);

/* For outputs that belong together: sync the others before the first is committed. */
COFI_API cofi_status cofi_output_sync(cofi_output *output, cofi_error *error);

/* Syncs the file and gives it its name, in place of any file that had it. */
COFI_API cofi_status cofi_output_commit(cofi_output *output, cofi_error *error);

/* Discards what was not committed. Accepts NULL. */
COFI_API void cofi_output_close(cofi_output *output);

#endif
