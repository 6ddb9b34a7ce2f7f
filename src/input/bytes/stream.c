#include "input/bytes/stream.h"

#include "base/arithmetic.h"
#include "input/bytes/mat_file.h"

void *stream_new(size_t size, stream head, cofi_error *error)
{
    stream *made = allocate(1, size, error);
    if (!made) {
        stream_close(head.inner);
        return NULL;
    }
    *made = head;
    made->name = head.inner ? head.inner->name : head.name;
    return made;
}

void stream_close(stream *stream)
{
    for (struct stream *inner; stream; stream = inner) {
        inner = stream->inner;
        stream->release(stream);
        free(stream);
    }
}

ssize_t stream_read(stream *stream, char *bytes, size_t size, cofi_error *error)
{
    if (stream->peeked_size == 0)
        return stream->read(stream, bytes, size, error);
    size = smaller(size, stream->peeked_size);
    memcpy(bytes, stream->peeked, size);
    memmove(stream->peeked, stream->peeked + size, stream->peeked_size -= size);
    return (ssize_t)size;
}

/* Returns the stream, or closes it and returns NULL. */
static stream *peek(stream *stream, cofi_error *error)
{
    for (ssize_t count = 1; stream && count > 0 && stream->peeked_size < sizeof stream->peeked;) {
        count = stream->read(stream, stream->peeked + stream->peeked_size,
                             sizeof stream->peeked - stream->peeked_size, error);
        if (count < 0) {
            stream_close(stream);
            return NULL;
        }
        stream->peeked_size += (size_t)count;
    }
    return stream;
}

static bool has_at(const stream *stream, size_t offset, const char *magic)
{
    return stream && stream->peeked_size >= offset + strlen(magic) &&
           memcmp(stream->peeked + offset, magic, strlen(magic)) == 0;
}

stream *stream_open(const stream_request *request, cofi_error *error)
{
    stream *bytes = peek(file_stream(request, error), error);
    if (bytes && mat_file_starts((cofi_text){bytes->peeked, bytes->peeked_size})) {
        stream_close(bytes);
        return matlab_stream(request, error);
    }
    if (has_at(bytes, 0, "\x1F\x8B"))
        bytes = peek(gzip_stream(bytes, error), error);
    else if (has_at(bytes, 0, "PK\3\4") || has_at(bytes, 0, "\x28\xB5\x2F\xFD") ||
             has_at(bytes, 1, "\x2A\x4D\x18") || has_at(bytes, 0, "\3757zXZ") ||
             (has_at(bytes, 0, "BZh") && has_at(bytes, 4, "1AY&SY")))
        bytes = peek(archive_stream(bytes, request->member, error), error);

    if (has_at(bytes, 0, "# Created by Oct")) {
        error_set(error, COFI_BAD_INPUT, "%s is in Octave's text format: write it with save -v7",
                  request->name);
        stream_close(bytes);
        return NULL;
    }
    const char *encoding =
        has_at(bytes, 0, "\xFF\xFE") || has_at(bytes, 0, "\xFE\xFF") ? "UTF-16" : request->encoding;
    return bytes && encoding ? text_stream(bytes, encoding, error) : bytes;
}
