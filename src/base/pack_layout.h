/* The start of a pack on disk, shared by its reader and its writer. */
#ifndef BASE_PACK_LAYOUT_H
#define BASE_PACK_LAYOUT_H

#include "base/checksum.h"

#define PACK_MAGIC "COFIPACK"

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t parts;
    uint64_t index_offset; /* the index runs from here to the end of the file */
    uint64_t index_checksum;
    uint64_t zeros[4]; /* so that the first part starts on a cache line */
} pack_header;

#endif
