/* The one binary container: a header, numbered parts, and an index with a checksum for each. */
#ifndef BASE_PACK_H
#define BASE_PACK_H

#include "base/fields.h"
#include "base/folder.h"
#include "base/memory.h"

#include <stdatomic.h>

typedef struct {
    uint64_t offset;
    uint32_t size;  /* 0 for a part that was never put */
    uint32_t count; /* of what it holds: ratings, rows or ids */
    uint64_t checksum;
} pack_part;

/* How a manifest names a pack. The checksum is the header's, and so stands for the whole file. */
typedef struct {
    char file[FILE_NAME_BYTES];
    uint64_t checksum, bytes;
} pack_name;

extern const field pack_name_fields[];

/* Reading. Any number of threads may share a pack. */

typedef struct {
    pack_name name;
    file *file;
    atomic_bool *checked;         /* for each part, by pack_check_once */
    _Atomic uint64_t *bytes_read; /* by pack_read */
    size_t count;
    pack_part parts[];
} pack;

pack *pack_open(const file *folder, const pack_name *name, cofi_error *error);
void pack_close(pack *pack);

size_t pack_memory(size_t parts);

bool pack_read(const pack *pack, size_t part, buffer *bytes, cofi_error *error);

/* Checks the bytes of a part that the caller has mapped. */
bool pack_check_once(const pack *pack, size_t part, const void *bytes, cofi_error *error);

/* Checks every part, in constant memory. */
bool pack_verify(const pack *pack, cofi_error *error);

/* Links the pack into another folder, or copies it where it cannot be linked. */
bool pack_share(const pack *pack, folder *to, pack_name *name, cofi_error *error);

/* Writing, by one thread at a time. */

typedef struct pack_writer pack_writer;

/* Parts follow one another without gaps, from this offset. */
enum { PACK_FIRST_OFFSET = 64 };

pack_writer *pack_create(folder *folder, const char *suffix, cofi_error *error);

/* Parts may come in any order, each once. */
bool pack_put(pack_writer *writer, size_t part, const void *bytes, size_t size, size_t count,
              cofi_error *error);

/* For a part that lies beyond those of pack_put. The caller sees to it that no gap is left. */
bool pack_put_at(pack_writer *writer, uint64_t offset, size_t part, const void *bytes, size_t size,
                 size_t count, cofi_error *error);

/* Writes the index of `parts` parts and syncs the file. */
bool pack_finish(pack_writer *writer, size_t parts, pack_name *name, cofi_error *error);

void pack_writer_close(pack_writer *writer);

#endif
