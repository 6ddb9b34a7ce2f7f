#include "input/lines.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum { PATIENCE_MILLISECONDS = 100 };

bool lines_open(lines *source, const char *path, const job *job, cofi_error *error)
{
    source->job = job;
    source->file = strcmp(path, "-") == 0 ? file_duplicate(STDIN_FILENO, "standard input", error)
                                          : file_open(NULL, path, O_RDONLY, error);
    if (!source->file)
        return false;
    /* A pipe's usual 64 KiB would stall its writer while a piece is parsed. */
    fcntl(source->file->fd, F_SETPIPE_SZ, 4 * COFI_MAX_LINE_BYTES);
    return file_size(source->file, &source->total, error);
}

void lines_close(lines *source)
{
    file_close(source->file);
    buffer_free(&source->rest);
}

/* Reports progress while it waits, so that a silent pipe does not put off cancelling. */
static bool read_more(lines *source, buffer *piece, cofi_error *error)
{
    struct pollfd input = {.fd = source->file->fd, .events = POLLIN};
    cofi_progress progress = {"reading", "bytes", source->done, source->total};
    do {
        if (!job_progress(source->job, progress, error))
            return false;
    } while (poll(&input, 1, PATIENCE_MILLISECONDS) <= 0);

    ssize_t count = read(input.fd, (char *)piece->data + piece->size, PIECE_BYTES - piece->size);
    if (count < 0)
        return errno == EINTR || fail_errno(error, "cannot read %s", source->file->path);
    piece->size += (size_t)count;
    source->done += (size_t)count;
    source->ended = count == 0;
    return true;
}

bool lines_next(lines *source, buffer *piece, cofi_error *error)
{
    piece->size = 0;
    if (!buffer_reserve(piece, PIECE_BYTES + LINES_SLACK, error) ||
        !buffer_append(piece, source->rest.data, source->rest.size, error))
        return false;
    while (piece->size < PIECE_BYTES && !source->ended)
        if (!read_more(source, piece, error))
            return false;

    char *text = piece->data;
    if (piece->size > 0 && piece->size < PIECE_BYTES && text[piece->size - 1] != '\n')
        text[piece->size++] = '\n';
    memset(text + piece->size, '\n', LINES_SLACK);

    const char *last = memrchr(text, '\n', piece->size);
    size_t whole = last ? (size_t)(last + 1 - text) : piece->size, rest = piece->size - whole;
    piece->size = whole;
    source->rest.size = 0;
    return buffer_append(&source->rest, text + whole, rest, error);
}

bool lines_put_back(lines *source, const char *bytes, size_t size, cofi_error *error)
{
    size_t rest = source->rest.size;
    char *text = buffer_resize(&source->rest, size + rest, error);
    if (!text)
        return false;
    memmove(text + size, text, rest);
    memcpy(text, bytes, size);
    return true;
}
