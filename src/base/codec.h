/* zstd frames as the parts of a pack. A codec serves one thread; all zeros is a fresh one. */
#ifndef BASE_CODEC_H
#define BASE_CODEC_H

#include "base/pack.h"

#include <zstd.h>

typedef struct {
    ZSTD_CCtx *compressor;
    ZSTD_DCtx *decompressor;
    buffer frame; /* the last one that was read or made */
} codec;

/* What zstd keeps for itself, beside `frame`. */
enum { COMPRESSOR_BYTES = 1024 * 1024, DECOMPRESSOR_BYTES = 192 * 1024 };

void codec_free(codec *codec);

/* Makes one frame of the planes, in `codec->frame`. Each large plane gets its own entropy code. */
bool codec_compress(codec *codec, const cofi_text *planes, size_t count, cofi_error *error);

/* Compresses the planes, which hold `things` things, and puts them in the pack. */
bool codec_put(codec *codec, pack_writer *writer, size_t part, const cofi_text *planes,
               size_t count, size_t things, cofi_error *error);

/* Reads a part into `plain`. A frame that claims more than `limit` bytes is damaged. */
bool codec_read(codec *codec, const pack *pack, size_t part, size_t limit, buffer *plain,
                cofi_error *error);

#endif
