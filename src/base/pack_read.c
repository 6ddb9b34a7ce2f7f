#include "base/pack.h"

#include "base/arithmetic.h"
#include "base/pack_layout.h"

#include <errno.h>
#include <unistd.h>

static const size_t slice_bytes = 256 * KIB;

const field pack_name_fields[] = {
    {"file", FIELD_TEXT, offsetof(pack_name, file), .size = FILE_NAME_BYTES},
    {"bytes", FIELD_LONG, offsetof(pack_name, bytes)},
    {"checksum", FIELD_HEX, offsetof(pack_name, checksum)},
    {0},
};

size_t pack_memory(size_t parts)
{
    return sizeof(pack) + sizeof(uint64_t) + parts * (sizeof(pack_part) + sizeof(atomic_bool));
}

static bool read_header(const file *file, const pack_name *name, pack_header *header,
                        cofi_error *error)
{
    uint64_t size;
    if (!file_size(file, &size, error) || !file_read(file, header, sizeof *header, 0, error))
        return false;
    if (memcmp(header->magic, PACK_MAGIC, sizeof header->magic) != 0)
        return fail_damaged(error, file->path, "it does not start as cofi's files do");
    /* A file that is truly newer comes with a newer manifest, which is refused before this. */
    if (header->version > FORMAT_VERSION)
        return fail(error, COFI_DAMAGED, "%s is damaged or from a newer cofi: format version %u",
                    file->path, header->version);
    if (checksum(header, sizeof *header) != name->checksum)
        return fail_damaged(error, file->path, "it is not the file that the manifest names");
    if (size != name->bytes || header->index_offset > size ||
        size - header->index_offset != header->parts * sizeof(pack_part))
        return fail_damaged(error, file->path, "it has the wrong size");
    return true;
}

static bool read_index(pack *pack, const pack_header *header, cofi_error *error)
{
    size_t size = pack->count * sizeof(pack_part);
    if (!file_read(pack->file, pack->parts, size, header->index_offset, error))
        return false;
    bool sound = checksum(pack->parts, size) == header->index_checksum;
    for (const pack_part *part = pack->parts; sound && part < pack->parts + pack->count; part++)
        sound = part->offset <= header->index_offset &&
                part->size <= header->index_offset - part->offset;
    return sound || fail_damaged(error, pack->file->path, "its index fails its checksum");
}

pack *pack_open(const file *folder, const pack_name *name, cofi_error *error)
{
    pack_header header;
    if (!folder_is_own_name(name->file)) {
        manifest_refuse(folder, error);
        return NULL;
    }
    file *file = file_open(folder, name->file, O_RDONLY | O_NONBLOCK, error);
    if (!file && errno == ENOENT)
        error->status = COFI_DAMAGED;
    pack *pack = file && read_header(file, name, &header, error)
                     ? allocate(1, pack_memory(header.parts), error)
                     : NULL;
    if (!pack) {
        file_close(file);
        return NULL;
    }
    pack->name = *name;
    pack->file = file;
    pack->count = header.parts;
    pack->bytes_read = (_Atomic uint64_t *)(pack->parts + pack->count);
    pack->checked = (atomic_bool *)(pack->bytes_read + 1);
    if (read_index(pack, &header, error))
        return pack;
    pack_close(pack);
    return NULL;
}

void pack_close(pack *pack)
{
    if (pack)
        file_close(pack->file);
    free(pack);
}

static bool matches(const pack *pack, size_t part, uint64_t found, cofi_error *error)
{
    return found == pack->parts[part].checksum ||
           fail(error, COFI_DAMAGED, "%s is damaged: part %zu fails its checksum", pack->file->path,
                part);
}

bool pack_check_once(const pack *pack, size_t part, const void *bytes, cofi_error *error)
{
    if (!pack->checked[part] && matches(pack, part, checksum(bytes, pack->parts[part].size), error))
        pack->checked[part] = true;
    return pack->checked[part];
}

bool pack_read(const pack *pack, size_t part, buffer *bytes, cofi_error *error)
{
    const pack_part *where = &pack->parts[part];
    *pack->bytes_read += where->size;
    return buffer_resize(bytes, where->size, error) &&
           file_read(pack->file, bytes->data, where->size, where->offset, error) &&
           matches(pack, part, checksum(bytes->data, bytes->size), error);
}

static bool verify_part(const pack *pack, size_t part, XXH3_state_t *state, char *slice,
                        cofi_error *error)
{
    const pack_part *where = &pack->parts[part];
    XXH3_64bits_reset(state);
    for (size_t done = 0; done < where->size; done += slice_bytes) {
        size_t size = smaller(slice_bytes, where->size - done);
        if (!file_read(pack->file, slice, size, where->offset + done, error))
            return false;
        XXH3_64bits_update(state, slice, size);
    }
    return where->size == 0 || matches(pack, part, XXH3_64bits_digest(state), error);
}

bool pack_verify(const pack *pack, cofi_error *error)
{
    XXH3_state_t state;
    char *slice = allocate(1, slice_bytes, error);
    bool ok = slice;
    for (size_t part = 0; ok && part < pack->count; part++)
        ok = verify_part(pack, part, &state, slice, error);
    free(slice);
    return ok;
}

static bool copy(const pack *pack, const file *target, cofi_error *error)
{
    char *slice = allocate(1, slice_bytes, error);
    bool ok = slice;
    for (uint64_t done = 0; ok && done < pack->name.bytes; done += slice_bytes) {
        size_t size = smaller(slice_bytes, pack->name.bytes - done);
        ok = file_read(pack->file, slice, size, done, error) &&
             file_write(target, slice, size, done, error);
    }
    free(slice);
    return ok && file_sync(target, error);
}

bool pack_share(const pack *pack, folder *to, pack_name *name, cofi_error *error)
{
    *name = pack->name;
    folder_new_name(to, strrchr(pack->name.file, '.') + 1, name->file);

    /* Linking by descriptor gets this very file, even if its folder has since been replaced. */
    char source[32];
    snprintf(source, sizeof source, "/proc/self/fd/%d", pack->file->fd);
    if (linkat(AT_FDCWD, source, folder_file(to)->fd, name->file, AT_SYMLINK_FOLLOW) == 0)
        return file_sync(pack->file, error);

    file *target = file_open(folder_file(to), name->file, O_WRONLY | O_CREAT | O_EXCL, error);
    bool ok = target && copy(pack, target, error);
    file_close(target);
    return ok;
}
