#include "base/format.h"

#include "base/arithmetic.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static bool is_sign(char byte)
{
    return byte == '+' || byte == '-' || byte == '@';
}

/* A spreadsheet would run this. A sign or an @ before a plain word is harmless, and common. */
static bool is_formula(cofi_text text)
{
    if (text.size == 0 || !is_sign(*text.bytes))
        return text.size && (*text.bytes == '=' || *text.bytes == '\t' || *text.bytes == '\r');
    bool plain = true;
    for (const char *at = text.bytes + 1; plain && at < text.bytes + text.size; at++)
        plain = ascii_is_letter(*at) || isdigit((unsigned char)*at) || *at == '_' || *at == '.' ||
                *at == '-';
    return !plain;
}

/* What only looks guarded is guarded too, so that no two texts give the same cell. */
static bool needs_guard(cofi_text text)
{
    for (; text.size && *text.bytes == '\''; text.size--)
        text.bytes++;
    return is_formula(text);
}

cofi_text csv_without_guard(cofi_text cell)
{
    bool guarded = cell.size && *cell.bytes == '\'' && needs_guard(cell);
    return (cofi_text){cell.bytes + guarded, cell.size - guarded};
}

static char *put_cell(char *out, cofi_text text, bool guarded)
{
    bool quoted = guarded || (text.size && *text.bytes == '#');
    for (size_t i = 0; i < text.size; i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        quoted |= byte <= ' ' || byte == '"' || byte == ',' || byte == ';';
        out[i] = (char)byte;
    }
    if (!quoted)
        return out + text.size;
    out = stpcpy(out, guarded ? "\"'" : "\"");
    for (size_t i = 0; i < text.size; i++) {
        if (text.bytes[i] == '"')
            *out++ = '"';
        *out++ = text.bytes[i];
    }
    return stpcpy(out, "\"");
}

char *cofi_format_csv(char *out, cofi_text text)
{
    return put_cell(out, text, needs_guard(text));
}

char *cofi_format_csv_exact(char *out, cofi_text text)
{
    return put_cell(out, text, false);
}

char *cofi_format_whole(char *out, uint64_t number)
{
    char digits[20], *first = digits + sizeof digits;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    return mempcpy(out, first, (size_t)(digits + sizeof digits - first));
}

static double power_of_ten(int exponent)
{
    static const double usual[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    return (size_t)exponent < COUNT_OF(usual) ? usual[exponent] : exp10(exponent);
}

/* digits / 10^places */
typedef struct {
    uint64_t digits;
    int places;
} decimal;

/*
 * A decimal reads back as `number` if it is less than half way to the float below, which is the
 * nearer neighbour. The margin covers the rounding of the doubles that measure this.
 */
static decimal decimal_for(float number)
{
    uint32_t bits;
    float below;
    memcpy(&bits, &number, sizeof bits);
    memcpy(&below, &(uint32_t){bits - 1}, sizeof below);
    double reach = 0.499999 * ((double)number - below);
    int exponent = ((int)(bits >> 23) - 127) * 1233 >> 12; /* times log10(2) */
    for (decimal found = {0, 5 - exponent};; found.places++) {
        double scale = power_of_ten(found.places), scaled = number * scale;
        int64_t nearest = (int64_t)(scaled + 0.5);
        if (fabs((double)nearest - scaled) >= reach * scale)
            continue;
        for (found.digits = (uint64_t)nearest; found.digits % 10 == 0; found.places--)
            found.digits /= 10;
        return found;
    }
}

/* With `before` of the digits in front of the point, and zeros wherever they run out. */
static char *put_digits(char *out, const char *digits, int count, int before)
{
    if (before <= 0)
        return mempcpy(mempcpy(out, "0.000", (size_t)(2 - before)), digits, (size_t)count);
    for (int i = 0; i < count || i < before; i++) {
        if (i == before)
            *out++ = '.';
        *out++ = (char)(i < count ? digits[i] : '0');
    }
    return out;
}

char *cofi_format_float(char *out, float number)
{
    if (number < 0)
        *out++ = '-';
    number = fabsf(number);
    if (number == 0 || !isfinite(number))
        return stpcpy(out, number == 0 ? "0" : isinf(number) ? "inf" : "nan");

    char digits[COFI_NUMBER_BYTES];
    decimal found = decimal_for(number);
    int count = (int)(cofi_format_whole(digits, found.digits) - digits);
    int exponent = count - found.places - 1;
    if (exponent >= -4 && exponent < 9)
        return put_digits(out, digits, count, exponent + 1);
    out = stpcpy(put_digits(out, digits, count, 1), exponent < 0 ? "e-" : "e");
    return cofi_format_whole(out, (uint64_t)(exponent < 0 ? -exponent : exponent));
}
