/* Takes characters and numbers off the front of a text. */
#ifndef INPUT_SCANNER_H
#define INPUT_SCANNER_H

#include <math.h>
#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *at, *end;
} scanner;

static inline bool scan_one_of(scanner *text, const char *any_of)
{
    bool found = text->at < text->end && *text->at && strchr(any_of, *text->at);
    text->at += found;
    return found;
}

/* Returns how many digits there were. */
static inline int scan_digits(scanner *text, int max_digits, double *value)
{
    int count = 0;
    for (*value = 0;
         count < max_digits && text->at < text->end && *text->at >= '0' && *text->at <= '9';
         count++)
        *value = *value * 10 + (*text->at++ - '0');
    return count;
}

/* 0 unless a decimal point or comma comes next. */
static inline double scan_fraction(scanner *text)
{
    double value = 0;
    int count = scan_one_of(text, ".,") ? scan_digits(text, 20, &value) : 0;
    return count ? value / pow(10, count) : 0;
}

#endif
