/* An open file or folder that knows its path, so that every error can name it. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/error.h"

#include <fcntl.h>

typedef struct {
    int fd;
    char path[];
} file;

/* Opens `name` inside `parent`, or as a path when `parent` is NULL. Failure leaves errno set. */
file *file_open(const file *parent, const char *name, int flags, cofi_error *error);

/* One that is not open yet: the caller sets `fd`. */
file *file_named(const file *parent, const char *name, cofi_error *error);

/* A second descriptor for what `fd` has open, to be called `name`. */
file *file_duplicate(int fd, const char *name, cofi_error *error);

void file_close(file *file);

bool file_size(const file *file, uint64_t *size, cofi_error *error);

/* A file that ends early counts as damaged. */
bool file_read(const file *file, void *bytes, size_t size, uint64_t offset, cofi_error *error);

/* Whether `path` is a regular file with `size` bytes to read. A pipe is left untouched. */
bool file_peek(const char *path, void *bytes, size_t size);

#define AT_THE_END UINT64_MAX /* an offset that also suits pipes */
bool file_write(const file *file, const void *bytes, size_t size, uint64_t offset,
                cofi_error *error);

/* After each append of `size` bytes at `offset`, this leaves the final sync little to wait for. */
void file_write_behind(const file *file, uint64_t offset, size_t size);

/* A failure is final: the kernel may have dropped the pages, and would report success next time. */
bool file_sync(const file *file, cofi_error *error);

/* Keeps other writers out until the file is closed. `owner` is the path that users know it by. */
bool file_lock(const file *file, const char *owner, cofi_error *error);

bool file_rename(const file *parent, const char *from, const char *to, cofi_error *error);

#endif
