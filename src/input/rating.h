/* Reads the text of a rating, whatever the locale. */
#ifndef INPUT_RATING_H
#define INPUT_RATING_H

#include <cofi/store.h>

/* Leaves room in a float for sums and differences of ratings. */
#define LARGEST_RATING 1e30F

typedef struct {
    float min, max;
} rating_range;

#define ANY_RATING ((rating_range){-LARGEST_RATING, LARGEST_RATING})

static inline bool rating_is_within(rating_range range, float rating)
{
    return rating >= range.min && rating <= range.max;
}

/* What further ratings on the same scale may be. Counts, and other long tails, have no scale. */
rating_range rating_range_of(const cofi_store_info *earlier);

typedef enum {
    RATING_GIVEN,
    RATING_MISSING,
    RATING_NOT_A_NUMBER,
    RATING_TOO_LARGE,
    RATING_AMBIGUOUS
} rating_kind;

/* True is 1 and false is 0. One comma is a decimal point. "1,234" is ambiguous, unless
 * `commas_are_points`. */
rating_kind rating_parse_any(cofi_text text, bool commas_are_points, float *rating);

/* What is wrong with a cell that is neither given nor missing, as in "is not a number". */
const char *rating_complaint(rating_kind kind);

/* Whether it is a number at all, in range or not. */
bool is_number(cofi_text text);

/* Seven digits and a power of ten are exact as floats, so their quotient is correctly rounded. */
static inline rating_kind rating_parse(cofi_text text, bool commas_are_points, float *rating)
{
    static const float powers_of_ten[] = {1, 1e1F, 1e2F, 1e3F, 1e4F, 1e5F, 1e6F};
    const char *at = text.bytes, *end = at + text.size, *point = NULL;
    bool negative = text.size && *at == '-';
    at += negative;
    if (at == end || end - at > 7 || end[-1] < '0')
        return rating_parse_any(text, commas_are_points, rating);

    int32_t digits = 0;
    for (; at < end; at++) {
        if (*at >= '0' && *at <= '9')
            digits = digits * 10 + (*at - '0');
        else if ((*at == '.' || (*at == ',' && commas_are_points)) && !point)
            point = at;
        else
            return rating_parse_any(text, commas_are_points, rating);
    }
    *rating = (float)(negative ? -digits : digits) / powers_of_ten[point ? end - point - 1 : 0];
    return RATING_GIVEN;
}

#endif
