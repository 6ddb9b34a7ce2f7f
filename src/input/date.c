#include "input/date.h"

#include "base/arithmetic.h"
#include "base/text.h"
#include "input/scanner.h"

enum { HOUR = 3600, DAY = 24 * HOUR };

/* timegm takes a lock, on which the threads would queue. Years here begin in March. */
static int days_since_1970(int year, int month, int day)
{
    year -= month < 3;
    return year * 365 + year / 4 - year / 100 + year / 400 + (153 * ((month + 9) % 12) + 2) / 5 +
           day - 719469;
}

double date_seconds(int year, int month, int day)
{
    if (month < 1 || month > 12 || day < 1)
        return NAN;
    int days = days_since_1970(year, month, day);
    bool exists = day <= 28 || days < days_since_1970(year + month / 12, month % 12 + 1, 1);
    return exists ? (double)DAY * days : NAN;
}

/* In any case. */
static bool scan_word(scanner *text, const char *word)
{
    size_t size = strlen(word);
    bool found =
        (size_t)(text->end - text->at) >= size && text_is_word((cofi_text){text->at, size}, word);
    text->at += found ? size : 0;
    return found;
}

/* An English name, whole or as three letters. Returns its number from 1, or 0. */
static int scan_month(scanner *text)
{
    static const char *const names[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (scan_word(text, names[i]) ||
            scan_word(text, (char[]){names[i][0], names[i][1], names[i][2], 0}))
            return (int)i + 1;
    return 0;
}

static bool scan_number(scanner *text, int min_digits, int max_digits, int *number)
{
    double value;
    int count = scan_digits(text, max_digits, &value);
    *number = (int)value;
    return count >= min_digits;
}

/* "2024-01-31", or "20240131" before a time of day. Alone, that one may be a counter. */
static double scan_year_first(scanner *text, int year)
{
    int month, day;
    bool found = scan_one_of(text, "-/.")
                     ? scan_number(text, 1, 2, &month) && scan_one_of(text, "-/.") &&
                           scan_number(text, 1, 2, &day)
                     : scan_number(text, 2, 2, &month) && scan_number(text, 2, 2, &day) &&
                           text->at < text->end && ascii_lower(*text->at) == 't';
    return found ? date_seconds(year, month, day) : NAN;
}

static date_order order_shown(int first, int second)
{
    return first > 12 ? DAY_FIRST : second > 12 ? MONTH_FIRST : ORDER_UNKNOWN;
}

/* "21 Jul 2015", "21.07.2015" or "7/21/2015". Points go with the day first. */
static double scan_year_last(scanner *text, int first, date_order order)
{
    bool has_points = scan_one_of(text, ".");
    bool is_parted = scan_one_of(text, " -/") || has_points;
    int second = scan_month(text), year;
    if (second || (has_points && order == ORDER_UNKNOWN))
        order = DAY_FIRST;
    if (!is_parted || (!second && !scan_number(text, 1, 2, &second)) ||
        !scan_one_of(text, " -/.") || !scan_number(text, 4, 4, &year))
        return NAN;
    if (order == ORDER_UNKNOWN)
        order = first == second ? DAY_FIRST : order_shown(first, second);
    return order == DAY_FIRST     ? date_seconds(year, second, first)
           : order == MONTH_FIRST ? date_seconds(year, first, second)
                                  : NAN;
}

/* "Jul 21, 2015". */
static double scan_month_first(scanner *text)
{
    int month = scan_month(text), day, year;
    if (!month || !scan_one_of(text, " ") || !scan_number(text, 1, 2, &day))
        return NAN;
    scan_one_of(text, ",");
    return scan_one_of(text, " ") && scan_number(text, 4, 4, &year) ? date_seconds(year, month, day)
                                                                    : NAN;
}

static double scan_day(scanner *text, date_order order)
{
    const char *start = text->at;
    int first;
    if (!scan_number(text, 1, 4, &first))
        return scan_month_first(text);
    return text->at - start == 4   ? scan_year_first(text, first)
           : text->at - start <= 2 ? scan_year_last(text, first, order)
                                   : NAN;
}

/* "10:30", "10:30:15.5", "103015" or a zone's "0530", as seconds. */
static double scan_clock(scanner *text)
{
    int hours, minutes, seconds;
    bool found = scan_number(text, 1, 2, &hours);
    scan_one_of(text, ":");
    scan_number(text, 0, 2, &minutes);
    scan_one_of(text, ":");
    scan_number(text, 0, 2, &seconds);
    return found && hours <= 24 && minutes < 60 && seconds <= 60
               ? hours * HOUR + minutes * 60 + seconds + scan_fraction(text)
               : NAN;
}

static double scan_time_of_day(scanner *text)
{
    double seconds = scan_clock(text);
    scan_one_of(text, " ");
    bool is_afternoon = scan_word(text, "pm");
    if (!is_afternoon && !scan_word(text, "am"))
        return seconds;
    return seconds < 13 * HOUR ? fmod(seconds, 12 * HOUR) + 12 * HOUR * is_afternoon : NAN;
}

/* How far ahead of UTC it is, in seconds: "Z", "UTC", "+05:30" or "+0000 UTC". */
static double scan_zone(scanner *text)
{
    scan_one_of(text, " ");
    bool is_behind = scan_one_of(text, "-");
    double offset = is_behind || scan_one_of(text, "+") ? scan_clock(text) : 0;
    scan_one_of(text, " ");
    if (text->at < text->end && !scan_word(text, "z") && !scan_word(text, "utc"))
        scan_word(text, "gmt");
    return is_behind ? -offset : offset;
}

double date_parse(cofi_text text, date_order order)
{
    scanner rest = {text.bytes, text.bytes + text.size};
    double seconds = scan_day(&rest, order);
    scan_one_of(&rest, ",");
    if (scan_one_of(&rest, "Tt "))
        seconds += scan_time_of_day(&rest);
    seconds -= scan_zone(&rest);
    return rest.at == rest.end ? seconds : NAN;
}

date_order date_order_in(cofi_text text)
{
    bool is_shown[MONTH_FIRST + 1] = {0};
    for (scanner rest = {text.bytes, text.bytes + text.size}; rest.at < rest.end;) {
        double first, second, year;
        int digits = scan_digits(&rest, 30, &first);
        if (digits == 0)
            rest.at++;
        else if (digits <= 2 && scan_one_of(&rest, "/-.") && scan_digits(&rest, 2, &second) &&
                 scan_one_of(&rest, "/-.") && scan_digits(&rest, 5, &year) == 4)
            is_shown[order_shown((int)first, (int)second)] = true;
    }
    return is_shown[DAY_FIRST] == is_shown[MONTH_FIRST] ? ORDER_UNKNOWN
           : is_shown[DAY_FIRST]                        ? DAY_FIRST
                                                        : MONTH_FIRST;
}

date_order date_order_named(const char *format)
{
    const char *day = strpbrk(format, "dD"), *month = strpbrk(format, "mM");
    return !day || !month ? ORDER_UNKNOWN : day < month ? DAY_FIRST : MONTH_FIRST;
}
