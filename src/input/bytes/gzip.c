/* Through zlib, because libarchive 3.6 does not check a gzip file's CRC. */
#include "input/bytes/stream.h"

#include <zlib.h>

typedef struct {
    stream head;
    z_stream state;
    bool between_members;
    char input[STREAM_BUFFER_BYTES];
} gzip;

static ssize_t refuse(const stream *self, const char *cause, cofi_error *error)
{
    (void)fail_corrupt(error, self->name, cause);
    return -1;
}

static ssize_t read_gzip(stream *self, char *bytes, size_t size, cofi_error *error)
{
    gzip *source = (gzip *)self;
    z_stream *state = &source->state;
    state->next_out = (Bytef *)bytes;
    state->avail_out = (uInt)size;
    while (state->avail_out == size) {
        if (state->avail_in == 0) {
            ssize_t count = stream_read(self->inner, source->input, sizeof source->input, error);
            if (count <= 0)
                return count < 0 || source->between_members ? count
                                                            : refuse(self, "it ends early", error);
            state->next_in = (Bytef *)source->input;
            state->avail_in = (uInt)count;
        }
        /* Tapes and some tools pad the file with zeros. */
        if (source->between_members && *state->next_in == 0) {
            state->next_in++;
            state->avail_in--;
            continue;
        }
        int result = inflate(state, Z_NO_FLUSH);
        source->between_members = result == Z_STREAM_END;
        if (source->between_members)
            result = inflateReset(state);
        if (result != Z_OK)
            return refuse(self, state->msg ? state->msg : zError(result), error);
    }
    return (ssize_t)(size - state->avail_out);
}

static void release(stream *self)
{
    inflateEnd(&((gzip *)self)->state);
}

stream *gzip_stream(stream *inner, cofi_error *error)
{
    enum { GZIP_WRAPPER = 16 };
    gzip *source = stream_new(sizeof *source, (stream){read_gzip, release, inner}, error);
    if (source && inflateInit2(&source->state, MAX_WBITS + GZIP_WRAPPER) != Z_OK) {
        (void)fail_memory(error);
        stream_close(&source->head);
        return NULL;
    }
    return (stream *)source;
}
