/* Any encoding to UTF-8, through iconv. */
#include "input/bytes/stream.h"

#include "base/arithmetic.h"

#include <errno.h>
#include <iconv.h>

#define NO_CONVERTER ((iconv_t)-1) // NOLINT(performance-no-int-to-ptr): as iconv_open gives it

typedef struct {
    stream head;
    iconv_t converter;
    const char *encoding;
    size_t line, waiting;
    char *at, *end; /* of the output that has not been read */
    char input[STREAM_BUFFER_BYTES], output[4 * STREAM_BUFFER_BYTES];
} decoder;

/* Returns how many bytes came in, or -1. */
static ssize_t convert_more(decoder *source, cofi_error *error)
{
    ssize_t count = stream_read(source->head.inner, source->input + source->waiting,
                                sizeof source->input - source->waiting, error);
    if (count < 0)
        return -1;
    char *in = source->input;
    size_t room = sizeof source->output;
    source->waiting += (size_t)count;
    source->at = source->end = source->output;
    bool stuck = iconv(source->converter, &in, &source->waiting, &source->end, &room) == SIZE_MAX &&
                 (errno == EILSEQ || count == 0);
    memmove(source->input, in, source->waiting);
    for (const char *at = source->at; at < source->end; at++)
        source->line += *at == '\n';
    if (!stuck)
        return count;
    error_set(error, COFI_BAD_INPUT,
              "%s:%zu: the text is not %s (--encoding names another, such as latin1)",
              source->head.name, source->line + 1, source->encoding);
    return -1;
}

static ssize_t read_text(stream *self, char *bytes, size_t size, cofi_error *error)
{
    decoder *source = (decoder *)self;
    while (source->at == source->end) {
        ssize_t count = convert_more(source, error);
        if (count <= 0)
            return count;
    }
    size = smaller(size, (size_t)(source->end - source->at));
    memcpy(bytes, source->at, size);
    source->at += size;
    return (ssize_t)size;
}

static void release(stream *self)
{
    if (((decoder *)self)->converter != NO_CONVERTER)
        iconv_close(((decoder *)self)->converter);
}

stream *text_stream(stream *inner, const char *encoding, cofi_error *error)
{
    decoder *source = stream_new(sizeof *source, (stream){read_text, release, inner}, error);
    if (!source)
        return NULL;
    source->encoding = encoding;
    source->converter = iconv_open("UTF-8", encoding);
    if (source->converter != NO_CONVERTER)
        return &source->head;
    error_set(error, COFI_BAD_ARGUMENT, "there is no encoding \"%s\" (iconv -l lists them)",
              encoding);
    stream_close(&source->head);
    return NULL;
}

bool text_is_utf8(cofi_text text)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-8");
    if (converter == NO_CONVERTER)
        return true;
    char *in = (char *)text.bytes, output[256];
    for (bool more = true; more;) {
        char *out = output;
        size_t room = sizeof output;
        more = iconv(converter, &in, &text.size, &out, &room) == SIZE_MAX && errno == E2BIG;
    }
    iconv_close(converter);
    return text.size == 0;
}
