#ifndef BASE_CHECKSUM_H
#define BASE_CHECKSUM_H

#include <stdint.h>

#define XXH_STATIC_LINKING_ONLY /* for hash states on the stack */
#include <xxhash.h>

/* Every file that cofi writes carries this, and a reader refuses any that is higher. */
enum { FORMAT_VERSION = 1 };

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the file formats are little-endian");
_Static_assert(sizeof(size_t) == 8, "offsets and sizes need 64 bits");

static inline uint64_t checksum(const void *bytes, size_t size)
{
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    size = 0; /* so that the fuzzer reaches the checks behind the checksums */
#endif
    return XXH3_64bits(bytes, size);
}

#endif
