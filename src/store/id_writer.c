#include "store/id_writer.h"

#include "base/arithmetic.h"
#include "store/row_notes.h"

struct id_writer {
    pack_writer *pack;
    codec codec;
    uint32_t blocks, most_ratings;
    row_notes *notes;

    buffer places, sizes, text; /* the page under way */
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
    if ((writer->notes = row_notes_create(folder, blocks, spare, error)) &&
        (writer->pack = pack_create(folder, side_name(side), error)))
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
    row_notes_close(writer->notes);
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

static size_t pages_begun(const id_writer *writer)
{
    return writer->directory.size / sizeof(uint64_t);
}

static bool put_page(id_writer *writer, cofi_error *error)
{
    size_t count = writer->sizes.size / sizeof(uint16_t);
    cofi_text planes[] = {take_bytes(&writer->places), take_bytes(&writer->sizes),
                          take_bytes(&writer->text)};
    return codec_put(&writer->codec, writer->pack,
                     id_page_part(writer->blocks, pages_begun(writer) - 1), planes,
                     COUNT_OF(planes), count, error);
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
    uint16_t size = (uint16_t)id.size;
    return buffer_append(&writer->places, &place, sizeof place, error) &&
           buffer_append(&writer->sizes, &size, sizeof size, error) &&
           buffer_append(&writer->text, id.bytes, id.size, error) &&
           row_notes_add(writer->notes, place, id, ratings, error);
}

bool id_writer_discount(id_writer *writer, place place, cofi_error *error)
{
    return row_notes_add(writer->notes, place, (cofi_text){0}, UINT32_MAX, error);
}

size_t id_writer_finish_memory(const id_writer *writer)
{
    return row_notes_memory(writer->notes);
}

static bool put_block(id_writer *writer, uint32_t block, cofi_error *error)
{
    const noted_block *rows = row_notes_gather(writer->notes, block, error);
    for (size_t row = 0; rows && row < rows->noted; row++)
        writer->most_ratings = (uint32_t)larger(writer->most_ratings, rows->counts[row]);
    return rows &&
           codec_put(&writer->codec, writer->pack, block,
                     &(cofi_text){(const char *)rows->counts, rows->noted * sizeof(uint32_t)}, 1,
                     rows->noted, error) &&
           row_notes_put(writer->notes, rows->noted, &writer->codec, writer->pack,
                         id_list_part(writer->blocks, block), error);
}

bool id_writer_finish(id_writer *writer, pack_name *name, cofi_error *error)
{
    size_t pages = pages_begun(writer);
    cofi_text directory = {writer->directory.data, writer->directory.size};
    bool ok = put_page(writer, error) &&
              codec_put(&writer->codec, writer->pack, id_directory_part(writer->blocks), &directory,
                        1, pages, error);
    for (uint32_t block = 0; ok && block < writer->blocks; block++)
        ok = put_block(writer, block, error);
    return ok && pack_finish(writer->pack, id_page_part(writer->blocks, pages), name, error);
}

uint32_t id_writer_most_ratings(const id_writer *writer)
{
    return writer->most_ratings;
}
