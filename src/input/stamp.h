/*
 * A row's stamp is its time. A row with no usable time has a NaN instead, and where it may be
 * needed for a message, the NaN's spare bits hold the row's origin: its input and its line.
 */
#ifndef INPUT_STAMP_H
#define INPUT_STAMP_H

#include <cofi/common.h>

#include <math.h>
#include <string.h>

#define NO_STAMP ((double)NAN)
enum { ORIGIN_LINE_BITS = 35, MOST_INPUTS = 1 << 16 };

typedef struct {
    size_t input;
    uint64_t line; /* 0 for NO_STAMP and for a time */
} origin;

static inline double stamp_from(origin origin)
{
    uint64_t bits = 0x7FF8000000000000U | (uint64_t)origin.input << ORIGIN_LINE_BITS |
                    origin.line % ((uint64_t)1 << ORIGIN_LINE_BITS);
    double stamp;
    memcpy(&stamp, &bits, sizeof stamp);
    return stamp;
}

static inline origin origin_of(double stamp)
{
    uint64_t bits = 0;
    if (isnan(stamp))
        memcpy(&bits, &stamp, sizeof bits);
    return (origin){(bits >> ORIGIN_LINE_BITS) % MOST_INPUTS,
                    bits % ((uint64_t)1 << ORIGIN_LINE_BITS)};
}

/* A number as it is, an ISO 8601 date as seconds since 1970, and NO_STAMP for anything else. */
double time_parse_any(cofi_text text);

static inline double time_parse(cofi_text text)
{
    uint64_t number = 0;
    bool digits = text.size > 0 && text.size < 19;
    for (size_t i = 0; i < text.size; i++) {
        uint8_t digit = (uint8_t)(text.bytes[i] - '0');
        digits &= digit <= 9;
        number = number * 10 + digit;
    }
    return digits ? (double)(int64_t)number : time_parse_any(text);
}

/* Whether it is a date, or a number as large as the seconds since 1970 have been since 1973. */
static inline bool looks_like_time(cofi_text text)
{
    return time_parse(text) >= 1e8;
}

#endif
