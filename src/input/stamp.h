/*
 * A row's stamp is its time. A row with no usable time has a NaN instead, and where it may be
 * needed for a message, the NaN's spare bits hold the row's origin: its input and its line.
 */
#ifndef INPUT_STAMP_H
#define INPUT_STAMP_H

#include "input/date.h"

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

/* A number too large to be seconds since 1970 counts milli-, micro- or nanoseconds. */
static inline double in_seconds(double number)
{
    return number < 1e11 ? number : number / (number < 1e14 ? 1e3 : number < 1e17 ? 1e6 : 1e9);
}

/* A number or a date as seconds since 1970, and NO_STAMP for anything else. */
double time_parse_any(cofi_text text, date_order order);

/* Reads eight digits at once. Sets bits in `*wrong` if any byte is not a digit. */
static inline uint64_t eight_digits(uint64_t bytes, uint64_t *wrong)
{
    uint64_t digits = bytes ^ 0x3030303030303030U;
    *wrong |= (digits | (digits + 0x7676767676767676U)) & 0x8080808080808080U;
    digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FFU;
    digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFFU;
    return (digits * 10000 + (digits >> 32)) & 0xFFFFFFFFU;
}

/* Quick for 9 to 15 digits, which covers seconds and milliseconds since 1970. */
static inline double time_parse(cofi_text text, date_order order)
{
    if (text.size < 9 || text.size > 15)
        return time_parse_any(text, order);
    uint64_t first, last, wrong = 0, leading = 8 * (text.size - 8);
    memcpy(&first, text.bytes, sizeof first);
    memcpy(&last, text.bytes + text.size - sizeof last, sizeof last);
    first = first << (64 - leading) | 0x3030303030303030U >> leading;
    uint64_t number = eight_digits(first, &wrong) * 100000000;
    number += eight_digits(last, &wrong);
    return wrong ? time_parse_any(text, order) : in_seconds((double)(int64_t)number);
}

/* A number such as 20240131 may be a counter, so it is a date only among dates. */
enum { TIME_AS_DATE = 1, TIME_AS_EIGHT_DIGITS = 2, TIMES_MIXED = 3 };

/* One of those, or 0, for a text that was read as `time`. */
static inline unsigned time_form(cofi_text text, double time)
{
    if (text.size > 4 && (text.bytes[4] == '-' || text.bytes[4] == '/'))
        return TIME_AS_DATE;
    return time < 1e8 && time >= 1e7 ? TIME_AS_EIGHT_DIGITS : 0;
}

/* The seconds since 1970 of a stamp such as 20240131. Any other comes back as it is. */
double stamp_among_dates(double stamp);

/* Whether it is a date, or a number as large as the seconds since 1970 have been since 1973. */
static inline bool looks_like_time(cofi_text text)
{
    double seconds = fmax(time_parse(text, DAY_FIRST), time_parse(text, MONTH_FIRST));
    return seconds >= 1e8 && seconds < 1e11;
}

#endif
