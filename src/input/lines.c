#include "input/lines.h"

#include "base/text.h"

#include <inttypes.h>

bool lines_open(lines *source, const location *where, const char *encoding, const job *job,
                size_t room, cofi_error *error)
{
    stream_request request = {where->path,
                              *where->member ? where->member : NULL,
                              where->encoding ? where->encoding : encoding,
                              where->name,
                              job,
                              room};
    *source = (lines){where->name, stream_open(&request, error)};
    return source->stream;
}

bool lines_begin_digest(lines *source, cofi_error *error)
{
    source->digest = XXH3_createState();
    return XXH3_128bits_reset(source->digest) == XXH_OK || fail_memory(error);
}

void lines_close(lines *source)
{
    stream_close(source->stream);
    buffer_free(&source->rest);
    XXH3_freeState(source->digest);
    *source = (lines){0};
}

static bool fill(lines *source, buffer *piece, cofi_error *error)
{
    while (piece->size < PIECE_BYTES && !source->ended) {
        ssize_t count = stream_read(source->stream, (char *)piece->data + piece->size,
                                    PIECE_BYTES - piece->size, error);
        if (count < 0)
            return false;
        if (source->digest)
            XXH3_128bits_update(source->digest, (char *)piece->data + piece->size, (size_t)count);
        piece->size += (size_t)count;
        source->ended = count == 0;
    }
    memset((char *)piece->data + piece->size, '\n', LINES_SLACK);
    return true;
}

/* The first line's end shows whether a carriage return alone ends a line. */
static bool begin(lines *source, buffer *piece, cofi_error *error)
{
    char *text = piece->data, *at = text;
    while (*at != '\r' && *at != '\n')
        at++;
    source->bare_returns = at[strspn(at, "\r")] != '\n';
    source->begun = true;
    if (memcmp(text, "\xEF\xBB\xBF", 3) == 0)
        memmove(text, text + 3, piece->size -= 3);
    return fill(source, piece, error);
}

static bool has_odd_quotes(const char *text, const char *end)
{
    unsigned char quotes = 0;
    for (text = memchr(text, '"', (size_t)(end - text)); text && text < end; text++)
        quotes ^= (unsigned char)(*text == '"');
    return quotes;
}

static size_t whole_rows(const lines *source, const buffer *piece)
{
    const char *text = piece->data, *last = memrchr(text, '\n', piece->size);
    if (!last)
        return piece->size;
    const char *end = last + 1;
    if (source->separator && !source->ended && has_odd_quotes(text, end))
        end = cells_last_row_end(text, end, source->separator);
    return (size_t)(end - text);
}

bool lines_next(lines *source, buffer *piece, cofi_error *error)
{
    piece->size = 0;
    if (!buffer_reserve(piece, PIECE_BYTES + LINES_SLACK, error) ||
        !buffer_append(piece, source->rest.data, source->rest.size, error) ||
        !fill(source, piece, error) || (!source->begun && !begin(source, piece, error)))
        return false;

    char *text = piece->data;
    for (size_t i = 0; source->bare_returns && i < piece->size; i++)
        if (text[i] == '\r')
            text[i] = '\n';
    if (piece->size > 0 && piece->size < PIECE_BYTES && text[piece->size - 1] != '\n')
        piece->size++;

    size_t whole = whole_rows(source, piece), rest = piece->size - whole;
    piece->size = whole;
    source->rest.size = 0;
    return buffer_append(&source->rest, text + whole, rest, error);
}

bool lines_check_piece(const buffer *piece, cofi_error *error)
{
    return ((const char *)piece->data)[piece->size - 1] == '\n' ||
           fail(error, COFI_BAD_INPUT, "the line is longer than %d bytes", COFI_MAX_LINE_BYTES);
}

bool lines_blame(const lines *source, uint64_t line, cofi_error *error)
{
    cofi_error cause = *error;
    return fail(error, cause.status, "%.400s:%" PRIu64 ": %.400s", source->name, line,
                cause.message);
}

bool lines_put_back(lines *source, cofi_text text, cofi_error *error)
{
    size_t rest = source->rest.size;
    char *joined = buffer_resize(&source->rest, text.size + rest, error);
    if (!joined)
        return false;
    memmove(joined + text.size, joined, rest);
    memcpy(joined, text.bytes, text.size);
    return true;
}

cofi_text take_line(cofi_text *text)
{
    const char *end = memchr(text->bytes, '\n', text->size);
    cofi_text line = {text->bytes, end ? (size_t)(end - text->bytes) : text->size};
    *text = text_after(*text, line.size + (end != NULL));
    while (line.size && line.bytes[line.size - 1] == '\r')
        line.size--;
    return line;
}
