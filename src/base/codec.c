#include "base/codec.h"

/* A smaller plane would not repay the table of a code of its own. */
enum { OWN_CODE_BYTES = 512 };

void codec_free(codec *codec)
{
    ZSTD_freeCCtx(codec->compressor);
    ZSTD_freeDCtx(codec->decompressor);
    buffer_free(&codec->frame);
    memset(codec, 0, sizeof *codec);
}

/* The gain is in entropy coding: short matches save little, and slow the decoder. */
static ZSTD_CCtx *new_compressor(void)
{
    ZSTD_CCtx *compressor = ZSTD_createCCtx();
    if (compressor) {
        ZSTD_CCtx_setParameter(compressor, ZSTD_c_compressionLevel, 1);
        ZSTD_CCtx_setParameter(compressor, ZSTD_c_windowLog, 17);
        ZSTD_CCtx_setParameter(compressor, ZSTD_c_hashLog, 6);
        ZSTD_CCtx_setParameter(compressor, ZSTD_c_minMatch, 7);
    }
    return compressor;
}

bool codec_compress(codec *codec, const cofi_text *planes, size_t count, cofi_error *error)
{
    size_t total = 0, bound = 0;
    for (size_t i = 0; i < count; i++) {
        total += planes[i].size;
        bound += ZSTD_compressBound(planes[i].size);
    }
    if (!codec->compressor && !(codec->compressor = new_compressor()))
        return fail_memory(error);
    if (!buffer_reserve(&codec->frame, bound, error))
        return false;

    ZSTD_outBuffer out = {codec->frame.data, bound, 0};
    ZSTD_CCtx_setPledgedSrcSize(codec->compressor, total);
    for (size_t i = 0; i < count; i++) {
        ZSTD_inBuffer in = {planes[i].bytes, planes[i].size, 0};
        ZSTD_EndDirective after = in.size < OWN_CODE_BYTES ? ZSTD_e_continue : ZSTD_e_flush;
        size_t result =
            ZSTD_compressStream2(codec->compressor, &out, &in, i + 1 < count ? after : ZSTD_e_end);
        if (ZSTD_isError(result))
            return fail(error, COFI_NO_MEMORY, "cannot compress: %s", ZSTD_getErrorName(result));
    }
    codec->frame.size = out.pos;
    return true;
}

bool codec_put(codec *codec, pack_writer *writer, size_t part, const cofi_text *planes,
               size_t count, size_t things, cofi_error *error)
{
    return codec_compress(codec, planes, count, error) &&
           pack_put(writer, part, codec->frame.data, codec->frame.size, things, error);
}

bool codec_read(codec *codec, const pack *pack, size_t part, size_t limit, buffer *plain,
                cofi_error *error)
{
    const buffer *frame = &codec->frame;
    if (!codec->decompressor && !(codec->decompressor = ZSTD_createDCtx()))
        return fail_memory(error);
    if (!pack_read(pack, part, &codec->frame, error))
        return false;
    size_t size = ZSTD_getFrameContentSize(frame->data, frame->size);
    if (size <= limit && !buffer_resize(plain, size, error))
        return false;
    return (size <= limit && ZSTD_decompressDCtx(codec->decompressor, plain->data, size,
                                                 frame->data, frame->size) == size) ||
           fail_damaged(error, pack->file->path, "a part does not decompress");
}
