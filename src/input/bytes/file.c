#include "input/bytes/stream.h"

#include "base/file.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum { PATIENCE_MILLISECONDS = 100, PIPE_BYTES = 1024 * 1024 };

typedef struct {
    stream head;
    const job *job;
    file *file;
    cofi_progress progress;
} opened_file;

/* Reports progress while it waits, so that a silent pipe does not put off cancelling. */
static ssize_t read_file(stream *self, char *bytes, size_t size, cofi_error *error)
{
    opened_file *source = (opened_file *)self;
    struct pollfd input = {.fd = source->file->fd, .events = POLLIN};
    while (job_progress(source->job, source->progress, error)) {
        if (poll(&input, 1, PATIENCE_MILLISECONDS) <= 0)
            continue;
        ssize_t count = read(input.fd, bytes, size);
        if (count >= 0) {
            source->progress.done += (size_t)count;
            return count;
        }
        if (errno != EINTR) {
            error_set_errno(error, "cannot read %s", self->name);
            break;
        }
    }
    return -1;
}

static void release(stream *self)
{
    file_close(((opened_file *)self)->file);
}

stream *file_stream(const stream_request *request, cofi_error *error)
{
    opened_file *source =
        stream_new(sizeof *source, (stream){read_file, release, .name = request->name}, error);
    if (!source)
        return NULL;
    source->job = request->job;
    source->progress = (cofi_progress){"reading", "bytes"};
    source->file = strcmp(request->path, "-") == 0
                       ? file_duplicate(STDIN_FILENO, request->name, error)
                       : file_open(NULL, request->path, O_RDONLY, error);
    if (!source->file || !file_size(source->file, &source->progress.total, error)) {
        stream_close(&source->head);
        return NULL;
    }
    /* A pipe's usual 64 KiB would stall its writer while a piece is parsed. */
    fcntl(source->file->fd, F_SETPIPE_SZ, PIPE_BYTES);
    return &source->head;
}
