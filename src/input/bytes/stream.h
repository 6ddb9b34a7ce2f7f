/* A source of bytes, which may decode those of another. */
#ifndef INPUT_BYTES_STREAM_H
#define INPUT_BYTES_STREAM_H

#include "base/job.h"
#include "base/memory.h"

#include <sys/types.h>

/* Enough for the windows of gzip, bzip2, `xz -6` and `zstd -19`, and for their libraries. */
enum { STREAM_BYTES = 14 * 1024 * 1024, STREAM_BUFFER_BYTES = 64 * 1024 };

typedef struct stream stream;

/* Returns how many bytes it read, which is 0 only at the end, or -1. */
typedef ssize_t stream_reader(stream *self, char *bytes, size_t size, cofi_error *error);

struct stream {
    stream_reader *read;
    void (*release)(stream *self);
    stream *inner;
    const char *name; /* for messages */
    char peeked[16];
    size_t peeked_size;
    size_t memory; /* what it holds beyond STREAM_BYTES */
};

typedef struct {
    const char *path;     /* "-" is standard input */
    const char *member;   /* of a zip; NULL is its only file of data */
    const char *encoding; /* NULL leaves the bytes as they are, unless they have UTF-16's mark */
    const char *name;
    const job *job;
    size_t room; /* for a MATLAB file, which is loaded whole */
} stream_request;

/* Opens the file, and the decoders that its first bytes call for. The strings outlive it. */
stream *stream_open(const stream_request *request, cofi_error *error);
ssize_t stream_read(stream *stream, char *bytes, size_t size, cofi_error *error);
void stream_close(stream *stream);

/* Allocates a struct of `size` bytes that starts with `head`. Failure closes `head.inner`. */
void *stream_new(size_t size, stream head, cofi_error *error);

#define fail_corrupt(error, name, cause) \
    fail(error, COFI_BAD_INPUT, "%s is truncated or corrupt: %s", name, cause)

/* The layers. Each takes over `inner`, also when it fails. */
stream *file_stream(const stream_request *request, cofi_error *error);
stream *gzip_stream(stream *inner, cofi_error *error);
stream *archive_stream(stream *inner, const char *member, cofi_error *error);
stream *text_stream(stream *inner, const char *encoding, cofi_error *error);
stream *matlab_stream(const stream_request *request, cofi_error *error); /* as Matrix Market text */

/* Of a file in a zip or a folder: it is neither hidden nor a README. */
bool name_may_be_data(const char *path);

/* Appends the name of each file in a zip, each ending in a zero. */
bool zip_list(const char *path, buffer *names, cofi_error *error);

bool text_is_utf8(cofi_text text);

#endif
