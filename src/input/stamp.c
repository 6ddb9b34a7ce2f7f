#include "input/stamp.h"

typedef struct {
    const char *at, *end;
} scanner;

static bool skip(scanner *text, const char *any_of)
{
    bool found = text->at < text->end && *text->at && strchr(any_of, *text->at);
    text->at += found;
    return found;
}

static int digits(scanner *text, int most, double *value)
{
    int count = 0;
    for (*value = 0; count < most && text->at < text->end && *text->at >= '0' && *text->at <= '9';
         count++)
        *value = *value * 10 + (*text->at++ - '0');
    return count;
}

static double fraction(scanner *text)
{
    double value = 0;
    int count = skip(text, ".,") ? digits(text, 20, &value) : 0;
    return count ? value / pow(10, count) : 0;
}

/* "10:30", "10:30:15.5" or a zone's "0530", as seconds. */
static bool clock_time(scanner *text, double *seconds)
{
    double hours, minutes, rest = 0;
    bool found = digits(text, 2, &hours);
    skip(text, ":");
    digits(text, 2, &minutes);
    if (skip(text, ":"))
        digits(text, 2, &rest);
    *seconds = hours * 3600 + minutes * 60 + rest + fraction(text);
    return found && hours <= 24 && minutes < 60;
}

/* timegm takes a lock, on which the threads would queue. Years here begin in March. */
static int days_since_1970(int year, int month, int day)
{
    year -= month < 3;
    return year * 365 + year / 4 - year / 100 + year / 400 + (153 * ((month + 9) % 12) + 2) / 5 +
           day - 719469;
}

static bool is_in_calendar(double month, double day)
{
    return month >= 1 && month <= 12 && day >= 1 && day <= 31;
}

double stamp_among_dates(double stamp)
{
    int number = stamp >= 1e7 && stamp < 1e8 && stamp == floor(stamp) ? (int)stamp : 0;
    int year = number / 10000, month = number / 100 % 100, day = number % 100;
    return is_in_calendar(month, day) ? 86400.0 * days_since_1970(year, month, day) : stamp;
}

static double after_year(scanner *text, double year)
{
    double month, day, seconds = 0, zone = 0;
    if (!digits(text, 2, &month) || !skip(text, "-/") || !digits(text, 2, &day) ||
        !is_in_calendar(month, day) || (skip(text, "T ") && !clock_time(text, &seconds)))
        return NO_STAMP;
    skip(text, " ");
    bool behind = skip(text, "-");
    if (behind || skip(text, "+"))
        clock_time(text, &zone);
    else if (!skip(text, "Z") && skip(text, "U") && !(skip(text, "T") && skip(text, "C")))
        return NO_STAMP;
    return 86400.0 * days_since_1970((int)year, (int)month, (int)day) + seconds +
           (behind ? zone : -zone);
}

static double after_whole_part(scanner *text, double whole)
{
    double number = whole + fraction(text), exponent = 0;
    if (skip(text, "eE")) {
        skip(text, "+");
        digits(text, 2, &exponent);
    }
    return exponent > 0 ? number * pow(10, exponent) : number;
}

double time_parse_any(cofi_text text)
{
    scanner scanner = {text.bytes, text.bytes + text.size};
    bool negative = skip(&scanner, "-");
    double time;
    int length = digits(&scanner, 30, &time);
    if (length == 4 && !negative && skip(&scanner, "-/"))
        time = after_year(&scanner, time);
    else
        time = in_seconds((negative ? -1 : 1) * after_whole_part(&scanner, time));
    return length && scanner.at == scanner.end ? time : NO_STAMP;
}
