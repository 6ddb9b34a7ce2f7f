#include "input/bytes/mat_check.h"

#include "base/arithmetic.h"
#include "base/file.h"
#include "input/bytes/stream.h"

#include <zlib.h>

enum { HEADER_BYTES = 128, COMPRESSED = 15, SLICE_BYTES = 16 * 1024 };

/* What comes before each variable. */
typedef struct {
    uint32_t type, size;
} element_tag;

static bool check_compressed(const file *file, uint64_t at, uint64_t end, const char *name,
                             cofi_error *error)
{
    unsigned char packed[SLICE_BYTES], unpacked[SLICE_BYTES];
    z_stream state = {0};
    if (inflateInit(&state) != Z_OK)
        return fail_memory(error);
    int result = Z_OK;
    bool ok = true;
    while (ok && result == Z_OK) {
        if (state.avail_in == 0) {
            state.next_in = packed;
            state.avail_in = (uInt)smaller(sizeof packed, end - at);
            ok = file_read(file, packed, state.avail_in, at, error);
            at += state.avail_in;
        }
        state.next_out = unpacked;
        state.avail_out = sizeof unpacked;
        result = ok ? inflate(&state, Z_NO_FLUSH) : result;
    }
    inflateEnd(&state);
    return ok &&
           (result == Z_STREAM_END || fail_corrupt(error, name, "a variable does not decompress"));
}

static bool check_elements(const file *file, const char *name, cofi_error *error)
{
    char header[HEADER_BYTES];
    uint64_t size;
    if (!file_size(file, &size, error) || !file_read(file, header, sizeof header, 0, error))
        return false;
    if (strncmp(header, "MATLAB 5.0", strlen("MATLAB 5.0")) != 0)
        return true; /* HDF5 checks the later format */
    bool is_swapped = header[HEADER_BYTES - 2] == 'M';
    element_tag tag;
    for (uint64_t at = HEADER_BYTES; at < size; at += tag.size) {
        if (size - at < sizeof tag)
            return fail_corrupt(error, name, "it ends early");
        if (!file_read(file, &tag, sizeof tag, at, error))
            return false;
        if (is_swapped)
            tag = (element_tag){__builtin_bswap32(tag.type), __builtin_bswap32(tag.size)};
        at += sizeof tag;
        if (tag.size > size - at)
            return fail_corrupt(error, name, "it ends early");
        if (tag.type == COMPRESSED && !check_compressed(file, at, at + tag.size, name, error))
            return false;
    }
    return true;
}

bool mat_check(const char *path, const char *name, cofi_error *error)
{
    file *file = file_open(NULL, path, O_RDONLY, error);
    bool ok = file && check_elements(file, name, error);
    file_close(file);
    return ok;
}
