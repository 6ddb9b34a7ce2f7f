#include "input/stamp.h"

#include "input/scanner.h"

double stamp_among_dates(double stamp)
{
    int number = stamp >= 1e7 && stamp < 1e8 && stamp == floor(stamp) ? (int)stamp : 0;
    double seconds = date_seconds(number / 10000, number / 100 % 100, number % 100);
    return isnan(seconds) ? stamp : seconds;
}

static double parse_number(cofi_text text)
{
    scanner rest = {text.bytes, text.bytes + text.size};
    bool is_negative = scan_one_of(&rest, "-");
    double number, exponent = 0;
    int digits = scan_digits(&rest, 30, &number);
    number += scan_fraction(&rest);
    if (scan_one_of(&rest, "eE")) {
        scan_one_of(&rest, "+");
        scan_digits(&rest, 2, &exponent);
    }
    if (digits == 0 || rest.at != rest.end)
        return NO_STAMP;
    number = exponent > 0 ? number * pow(10, exponent) : number;
    return in_seconds(is_negative ? -number : number);
}

double time_parse_any(cofi_text text, date_order order)
{
    double seconds = parse_number(text);
    if (isnan(seconds))
        seconds = date_parse(text, order);
    return isnan(seconds) ? NO_STAMP : seconds;
}
