#include "input/rating.h"

#include "base/arithmetic.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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
        if (strcasecmp(copy, missing[i]) == 0)
            return RATING_MISSING;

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
