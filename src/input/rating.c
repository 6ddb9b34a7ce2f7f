#include "input/rating.h"

#include "base/arithmetic.h"
#include "base/text.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_truth_value(cofi_text text)
{
    return text_is_word(text, "true") || text_is_word(text, "false");
}

rating_kind rating_parse_any(cofi_text text, bool commas_are_points, float *rating)
{
    static const char *const missing[] = {"",     "?",    "NA",   "N/A", "NaN",
                                          "null", "None", "#N/A", "\\N"};
    char copy[128], *end;
    if (text.size >= sizeof copy || memchr(text.bytes, '\0', text.size))
        return RATING_NOT_A_NUMBER;
    memcpy(copy, text.bytes, text.size);
    copy[text.size] = '\0';
    for (size_t i = 0; i < COUNT_OF(missing); i++)
        if (text_is_word(text, missing[i]))
            return RATING_MISSING;

    if (is_truth_value(text)) {
        *rating = text_is_word(text, "true");
        return RATING_GIVEN;
    }

    char *comma = strchr(copy, ',');
    bool ambiguous = comma && !commas_are_points && strlen(comma) == 4 && comma - copy <= 4 &&
                     copy[copy[0] == '-'] != '0';
    if (comma)
        *comma = '.';

    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL); /* built in, so it cannot fail */
    *rating = strtof_l(copy, &end, plain) + 0.0F;       /* adding 0 turns -0 into 0 */
    freelocale(plain);
    if (*end || isnan(*rating) || strpbrk(copy, "xX"))
        return RATING_NOT_A_NUMBER;
    return ambiguous                          ? RATING_AMBIGUOUS
           : fabsf(*rating) <= LARGEST_RATING ? RATING_GIVEN
                                              : RATING_TOO_LARGE;
}

const char *rating_complaint(rating_kind kind)
{
    return kind == RATING_TOO_LARGE ? "is beyond the limit of 1e30"
           : kind == RATING_AMBIGUOUS
               ? "could have a decimal comma or thousands: save it with a point, or with neither"
               : "is not a number";
}

bool is_number(cofi_text text)
{
    float value;
    rating_kind kind = rating_parse(text, true, &value);
    return kind == RATING_GIVEN || kind == RATING_TOO_LARGE;
}

/* The range is generous, because the earlier ratings may not have reached the ends of their scale.
 */
rating_range rating_range_of(const cofi_store_info *earlier)
{
    enum { MIN_EVIDENCE = 50 };
    double min = earlier->min, max = earlier->max, margin = fmax(max - min, fabs(max)) / 2;
    bool has_scale = !earlier->counts && earlier->ratings >= MIN_EVIDENCE && min < max &&
                     2 * max == round(2 * max) && max - earlier->mean <= 4 * earlier->deviation &&
                     earlier->mean - min <= 6 * earlier->deviation;
    return has_scale ? (rating_range){(float)(min >= 0 ? 0 : fmax(min - margin, -LARGEST_RATING)),
                                      (float)fmin(max + margin, LARGEST_RATING)}
                     : ANY_RATING;
}
