#include "store/tile_encode.h"

#include "store/tile_format.h"

enum { CODE_SLOT_BITS = 10, CODE_SLOTS = 1 << CODE_SLOT_BITS, MOST_PARTS = 11 };

static uint32_t bits_of(double rating)
{
    float value = (float)rating;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Gives each distinct rating a byte. Returns how many there are, or 0 if there are too many. */
static uint32_t encode_codes(const double *ratings, size_t count, uint32_t *codebook,
                             uint8_t *plane)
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

static void encode_floats(const double *ratings, size_t count, uint8_t *planes)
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

bool tile_encode(const tile_matrix *matrix, side rows, buffer *planes, codec *codec,
                 cofi_error *error)
{
    const cs_di *by_row = matrix->by[rows];
    const uint16_t *row = matrix->rows[rows], *column = matrix->rows[other_side(rows)];
    size_t runs = (size_t)by_row->n, count = (size_t)by_row->p[runs];
    uint8_t *of_runs = buffer_resize(planes, 4 * runs + 6 * count, error);
    if (!of_runs)
        return false;
    uint8_t *of_columns = of_runs + 4 * runs, *of_ratings = of_columns + 2 * count;

    for (size_t run = 0; run < runs; run++) {
        put_in_planes(of_runs, runs, run, row[run] - (run ? row[run - 1] : 0));
        put_in_planes(of_runs + 2 * runs, runs, run, by_row->p[run + 1] - by_row->p[run]);
    }
    const int *indices = by_row->i;
    for (size_t i = 0, last = 0; i < count; i++) {
        size_t next = column[indices[i]];
        put_in_planes(of_columns, count, i, (int)next - (int)last);
        last = next;
    }
    struct {
        tile_head head;
        uint32_t codebook[MOST_CODES];
    } start;
    uint32_t codes = encode_codes(by_row->x, count, start.codebook, of_ratings);
    if (!codes)
        encode_floats(by_row->x, count, of_ratings);
    start.head = (tile_head){(uint32_t)runs, codes};

    cofi_text parts[MOST_PARTS] = {{(char *)&start, sizeof start.head + codes * sizeof(float)}};
    size_t used = 1;
    for (size_t plane = 0; plane < 4; plane++)
        parts[used++] = (cofi_text){(char *)of_runs + plane * runs, runs};
    for (size_t plane = 0; plane < (codes ? 3U : 6U); plane++)
        parts[used++] = (cofi_text){(char *)of_columns + plane * count, count};
    return codec_compress(codec, parts, used, error);
}
