#include "input/stamp.h"
#include "support/support.h"

#include <time.h>

static double parse(const char *text)
{
    return time_parse((cofi_text){text, strlen(text)}, ORDER_UNKNOWN);
}

Test(stamp, reads_dates_as_gmtime_writes_them)
{
    for (uint64_t i = 0; i < 5000; i++) {
        char text[32];
        struct tm date;
        time_t seconds = (time_t)(random_at(1, i) % 8000000000) - 2000000000;
        strftime(text, sizeof text, "%FT%TZ", gmtime_r(&seconds, &date));
        cr_assert_eq(parse(text), (double)seconds, "%s", text);
        uint64_t number = random_at(2, i) >> (12 + i % 52);
        snprintf(text, sizeof text, "%zu", (size_t)number);
        cr_assert_eq(parse(text), in_seconds((double)number), "%s", text);
    }
}

Test(stamp, reads_zones_fractions_and_numbers_and_nothing_ambiguous)
{
    const char *const same[] = {"86400",
                                "86400.0",
                                "8.64e+04",
                                "1970-01-02",
                                "1970/1/2 00:00",
                                "1970-01-02 05:30:00+05:30",
                                "1970-01-01T19:00:00.000-0500",
                                "1970-01-02 00:00:00 UTC",
                                "1970-01-02 00:00:00 +0000 UTC",
                                "1970-01-02t00:00:00z",
                                "19700102T000000Z",
                                "02.01.1970",
                                "2 Jan 1970",
                                "02-JAN-1970 00:00",
                                "January 2, 1970",
                                "1/1/1970 7:00 PM -05:00",
                                "1970-01-02 12:00 am"};
    for (size_t i = 0; i < COUNT_OF(same); i++)
        cr_expect_eq(parse(same[i]), 86400, "%s", same[i]);
    cr_expect_eq(parse("1700000000500"), 1700000000.5);
    const char *const unreadable[] = {"",           "yesterday",          "01/02/2024",
                                      "2024-13-01", "2024-02-31",         "2023-02-29",
                                      "13/13/2024", "2024-01-02 15:00 PM"};
    for (size_t i = 0; i < COUNT_OF(unreadable); i++)
        cr_expect(isnan(parse(unreadable[i])), "%s", unreadable[i]);
}
