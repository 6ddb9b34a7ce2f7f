#include "support/support.h"

#include <float.h>
#include <stdlib.h>

static const char *formatted(float number)
{
    static char text[COFI_NUMBER_BYTES];
    *cofi_format_float(text, number) = '\0';
    return text;
}

Test(format, gives_floats_few_digits)
{
    const char *const texts[] = {"0",      "3.5", "-0.1",     "100",  "0.0001234",
                                 "1.5e-5", "1e9", "16777216", "-inf", "3.4028235e38"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        cr_expect_str_eq(formatted(strtof(texts[i], NULL)), texts[i]);
}

Test(format, gives_floats_that_read_back)
{
    size_t wrong = 0;
    for (uint32_t bits = 1; bits < 0x7F800000; bits += 4099) {
        float number;
        memcpy(&number, &bits, sizeof number);
        wrong += strtof(formatted(number), NULL) != number;
    }
    for (int power = FLT_MIN_EXP - FLT_MANT_DIG; power < FLT_MAX_EXP; power++)
        wrong += strtof(formatted(ldexpf(1, power)), NULL) != ldexpf(1, power);
    cr_assert_eq(wrong, 0);
}
