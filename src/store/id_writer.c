#include "store/id_writer.h"

#include "base/arithmetic.h"
#include "base/spool.h"

/* In the spool, followed by the id. Without an id, it corrects the count. */
typedef struct {
    uint16_t row, size;
    uint32_t ratings; /* added modulo 2^32 */
} row_note;

struct id_writer {
    pack_writer *pack;
    codec codec;
    uint32_t blocks;
    spool *notes;       /* a bucket for each block */
    size_t *text_bytes; /* of each block */

    buffer places, sizes, text; /* the page or block under way */
    buffer directory;
    uint64_t last_hash;
};

size_t id_writer_memory(uint32_t blocks)
{
    return COMPRESSOR_BYTES + 4 * (size_t)ID_PAGE_BYTES + spool_least_memory(blocks);
}

id_writer *id_writer_create(folder *folder, side side, uint32_t blocks, size_t spare,
                            cofi_error *error)
{
    id_writer *writer = allocate(1, sizeof *writer, error);
    if (!writer)
        return NULL;
    writer->blocks = blocks;
    if ((writer->text_bytes = allocate(blocks, sizeof(size_t), error)) &&
        (writer->notes = spool_create(folder, blocks, spool_least_memory(blocks) + spare, error)) &&
        (writer->pack = pack_create(folder, side == USERS ? "users" : "items", error)))
        return writer;
    id_writer_close(writer);
    return NULL;
}

void id_writer_close(id_writer *writer)
{
    if (!writer)
        return;
    pack_writer_close(writer->pack);
    codec_free(&writer->codec);
    spool_close(writer->notes);
    free(writer->text_bytes);
    buffer_free(&writer->places);
    buffer_free(&writer->sizes);
    buffer_free(&writer->text);
    buffer_free(&writer->directory);
    free(writer);
}

static cofi_text take_bytes(buffer *buffer)
{
    cofi_text bytes = {buffer->data, buffer->size};
    buffer->size = 0;
    return bytes;
}

/* Writes the id list under way, after its places if it has any. */
static bool put_list(id_writer *writer, size_t part, cofi_error *error)
{
    size_t count = writer->sizes.size / sizeof(uint16_t);
    cofi_text planes[] = {take_bytes(&writer->places), take_bytes(&writer->sizes),
                          take_bytes(&writer->text)};
    const buffer *frame = &writer->codec.frame;
    return codec_compress(&writer->codec, planes, COUNT_OF(planes), error) &&
           pack_put(writer->pack, part, frame->data, frame->size, count, error);
}

static size_t pages_begun(const id_writer *writer)
{
    return writer->directory.size / sizeof(uint64_t);
}

static bool put_page(id_writer *writer, cofi_error *error)
{
    return put_list(writer, id_page_part(writer->blocks, pages_begun(writer) - 1), error);
}

bool id_writer_add(id_writer *writer, uint64_t hash, cofi_text id, place place, uint32_t ratings,
                   cofi_error *error)
{
    size_t held = writer->places.size + writer->sizes.size + writer->text.size;
    if (held >= ID_PAGE_BYTES && hash != writer->last_hash && !put_page(writer, error))
        return false;
    if (writer->places.size == 0 && !buffer_append(&writer->directory, &hash, sizeof hash, error))
        return false;
    writer->last_hash = hash;
    writer->text_bytes[block_of(place)] += id.size;

    row_note note = {(uint16_t)row_of(place), (uint16_t)id.size, ratings};
    return buffer_append(&writer->places, &place, sizeof place, error) &&
           buffer_append(&writer->sizes, &note.size, sizeof note.size, error) &&
           buffer_append(&writer->text, id.bytes, id.size, error) &&
           spool_append(writer->notes, block_of(place), &note, sizeof note, error) &&
           spool_append(writer->notes, block_of(place), id.bytes, id.size, error);
}

bool id_writer_discount(id_writer *writer, place place, cofi_error *error)
{
    row_note note = {.row = (uint16_t)row_of(place), .ratings = UINT32_MAX};
    return spool_append(writer->notes, block_of(place), &note, sizeof note, error);
}

/* One block's notes, gathered by row. */
typedef struct {
    spool_cursor cursor;
    size_t count;
    uint32_t ratings[BLOCK_ROWS];
    cofi_text ids[BLOCK_ROWS];
    buffer text;
} block_rows;

size_t id_writer_finish_memory(const id_writer *writer)
{
    size_t most = 0;
    for (uint32_t block = 0; block < writer->blocks; block++)
        most = larger(most, writer->text_bytes[block]);
    return sizeof(block_rows) + SPOOL_MOST_CHUNK + 3 * most;
}

static bool gather_block(const id_writer *writer, uint32_t block, block_rows *rows,
                         cofi_error *error)
{
    char *text = buffer_resize(&rows->text, writer->text_bytes[block], error);
    if (!text)
        return false;
    rows->count = 0;
    for (spool_rewind(&rows->cursor, writer->notes, block); rows->cursor.left;) {
        row_note note;
        if (!spool_read(&rows->cursor, &note, sizeof note, error) ||
            !spool_read(&rows->cursor, text, note.size, error))
            return false;
        if (note.size) {
            rows->ids[note.row] = (cofi_text){text, note.size};
            rows->ratings[note.row] = 0;
            rows->count++;
            text += note.size;
        }
        rows->ratings[note.row] += note.ratings;
    }
    return true;
}

static bool put_block(id_writer *writer, uint32_t block, block_rows *rows, cofi_error *error)
{
    for (size_t row = 0; row < rows->count; row++) {
        uint16_t size = (uint16_t)rows->ids[row].size;
        if (!buffer_append(&writer->sizes, &size, sizeof size, error) ||
            !buffer_append(&writer->text, rows->ids[row].bytes, size, error))
            return false;
    }
    buffer counts = {rows->ratings, rows->count * sizeof(uint32_t), sizeof rows->ratings};
    return codec_put(&writer->codec, writer->pack, block, &counts, rows->count, error) &&
           put_list(writer, id_list_part(writer->blocks, block), error);
}

bool id_writer_finish(id_writer *writer, pack_name *name, cofi_error *error)
{
    size_t pages = pages_begun(writer);
    block_rows *rows = allocate(1, sizeof *rows, error);
    if (!rows)
        return false;
    bool ok = put_page(writer, error) &&
              codec_put(&writer->codec, writer->pack, id_directory_part(writer->blocks),
                        &writer->directory, pages, error);
    for (uint32_t block = 0; ok && block < writer->blocks; block++)
        ok = gather_block(writer, block, rows, error) && put_block(writer, block, rows, error);
    spool_cursor_free(&rows->cursor);
    buffer_free(&rows->text);
    free(rows);
    return ok && pack_finish(writer->pack, id_page_part(writer->blocks, pages), name, error);
}
