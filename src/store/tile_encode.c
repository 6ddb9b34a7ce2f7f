#include "store/tile_encode.h"

#include "store/tile_format.h"

enum { CODE_SLOT_BITS = 10, CODE_SLOTS = 1 << CODE_SLOT_BITS, MOST_PARTS = 11 };

static uint32_t bits_of(float rating)
{
    uint32_t bits;
    memcpy(&bits, &rating, sizeof bits);
    return bits;
}

/* Gives each distinct rating a byte. Returns how many there are, or 0 if there are too many. */
static uint32_t encode_codes(const float *ratings, size_t count, uint32_t *codebook, uint8_t *plane)
{
    uint16_t slots[CODE_SLOTS] = {0}; /* one more than the code */
    uint32_t codes = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = bits_of(ratings[i]), at = bits * 0x9E3779B1U >> (32 - CODE_SLOT_BITS);
        while (slots[at] && codebook[slots[at] - 1] != bits)
            at = (at + 1) % CODE_SLOTS;
        if (!slots[at]) {
            if (codes == MOST_CODES)
                return 0;
            codebook[codes] = bits;
            slots[at] = (uint16_t)++codes;
        }
        plane[i] = (uint8_t)(slots[at] - 1);
    }
    return codes;
}

static void encode_floats(const float *ratings, size_t count, uint8_t *planes)
{
    for (size_t i = 0; i < count; i++)
        for (size_t plane = 0; plane < sizeof(float); plane++)
            planes[plane * count + i] = (uint8_t)(bits_of(ratings[i]) >> 8 * plane);
}

static void put_in_planes(uint8_t *planes, size_t count, size_t at, int value)
{
    planes[at] = (uint8_t)value;
    planes[count + at] = (uint8_t)((unsigned)value >> 8);
}

static void encode_indices(const uint16_t *restrict indices, size_t count, uint8_t *restrict planes)
{
    put_in_planes(planes, count, 0, indices[0]);
    for (size_t i = 1; i < count; i++)
        put_in_planes(planes, count, i, indices[i] - indices[i - 1]);
}

bool tile_encode(const tile *tile, buffer *planes, codec *codec, cofi_error *error)
{
    size_t runs = tile->runs, count = tile->count;
    uint8_t *of_runs = buffer_resize(planes, 4 * runs + 6 * count, error);
    if (!of_runs)
        return false;
    uint8_t *of_columns = of_runs + 4 * runs, *of_ratings = of_columns + 2 * count;

    encode_indices(tile->rows, runs, of_runs);
    for (size_t run = 0; run < runs; run++)
        put_in_planes(of_runs + 2 * runs, runs, run,
                      (int)(tile->starts[run + 1] - tile->starts[run]));
    encode_indices(tile->columns, count, of_columns);
    struct {
        tile_head head;
        uint32_t codebook[MOST_CODES];
    } start;
    uint32_t codes = encode_codes(tile->ratings, count, start.codebook, of_ratings);
    if (!codes)
        encode_floats(tile->ratings, count, of_ratings);
    start.head = (tile_head){(uint32_t)runs, codes};

    cofi_text parts[MOST_PARTS] = {{(char *)&start, sizeof start.head + codes * sizeof(float)}};
    size_t used = 1;
    for (size_t plane = 0; plane < 4; plane++)
        parts[used++] = (cofi_text){(char *)of_runs + plane * runs, runs};
    for (size_t plane = 0; plane < (codes ? 3U : 6U); plane++)
        parts[used++] = (cofi_text){(char *)of_columns + plane * count, count};
    return codec_compress(codec, parts, used, error);
}
