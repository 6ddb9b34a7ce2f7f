#include "base/pack.h"

#include "base/arithmetic.h"
#include "base/pack_layout.h"

_Static_assert(sizeof(pack_header) == PACK_FIRST_OFFSET, "the first part follows the header");

struct pack_writer {
    pack_name name;
    file *file;
    buffer index;
    uint64_t next, end; /* of what pack_put has written, and of all */
};

pack_writer *pack_create(folder *folder, const char *suffix, cofi_error *error)
{
    pack_writer *writer = allocate(1, sizeof *writer, error);
    if (!writer)
        return NULL;
    writer->next = writer->end = PACK_FIRST_OFFSET;
    folder_new_name(folder, suffix, writer->name.file);
    writer->file =
        file_open(folder_file(folder), writer->name.file, O_WRONLY | O_CREAT | O_EXCL, error);
    if (writer->file)
        return writer;
    free(writer);
    return NULL;
}

static bool extend_index(pack_writer *writer, size_t parts, cofi_error *error)
{
    size_t size = larger(parts * sizeof(pack_part), writer->index.size);
    size_t added = size - writer->index.size;
    void *room = buffer_extend(&writer->index, added, error);
    return room && memset(room, 0, added);
}

bool pack_put_at(pack_writer *writer, uint64_t offset, size_t part, const void *bytes, size_t size,
                 size_t count, cofi_error *error)
{
    if (!extend_index(writer, part + 1, error) ||
        !file_write(writer->file, bytes, size, offset, error))
        return false;
    pack_part *index = writer->index.data;
    index[part] = (pack_part){offset, (uint32_t)size, (uint32_t)count, checksum(bytes, size)};
    writer->end = larger(writer->end, offset + size);
    return true;
}

bool pack_put(pack_writer *writer, size_t part, const void *bytes, size_t size, size_t count,
              cofi_error *error)
{
    if (!pack_put_at(writer, writer->next, part, bytes, size, count, error))
        return false;
    file_write_behind(writer->file, writer->next, size);
    writer->next += size;
    return true;
}

bool pack_finish(pack_writer *writer, size_t parts, pack_name *name, cofi_error *error)
{
    const buffer *index = &writer->index;
    if (!extend_index(writer, parts, error))
        return false;
    pack_header header = {PACK_MAGIC, FORMAT_VERSION, (uint32_t)parts, writer->end,
                          checksum(index->data, index->size)};
    *name = writer->name;
    name->checksum = checksum(&header, sizeof header);
    name->bytes = writer->end + index->size;
    return file_write(writer->file, index->data, index->size, writer->end, error) &&
           file_write(writer->file, &header, sizeof header, 0, error) &&
           file_sync(writer->file, error);
}

void pack_writer_close(pack_writer *writer)
{
    if (!writer)
        return;
    file_close(writer->file);
    buffer_free(&writer->index);
    free(writer);
}
