#include "format.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* The length of the valid UTF-8 sequence of two or more bytes at `at`, or 0. */
static size_t sequence_at(const unsigned char *at, size_t left)
{
    size_t length = *at > 0xF4 ? 0 : *at >= 0xF0 ? 4 : *at >= 0xE0 ? 3 : *at >= 0xC2 ? 2 : 0;
    if (length == 0 || length > left)
        return 0;
    unsigned code = *at & 0xFFU >> (length + 1);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3FU);
    }
    unsigned least = length == 4 ? 0x10000 : length == 3 ? 0x800 : 0x80;
    return code >= least && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length : 0;
}

/* JSON has no way to hold a byte that is not UTF-8, so such a byte is taken as Latin-1. */
char *format_for_json(char *out, cofi_text text)
{
    const unsigned char *at = (const unsigned char *)text.bytes, *end = at + text.size;
    *out++ = '"';
    while (at < end) {
        size_t length = sequence_at(at, (size_t)(end - at));
        if (length)
            out = mempcpy(out, at, length);
        else if (*at < ' ' || *at > '~')
            out += sprintf(out, "\\u%04x", *at);
        else if (*at == '"' || *at == '\\')
            out += sprintf(out, "\\%c", *at);
        else
            *out++ = (char)*at;
        at += length ? length : 1;
    }
    return stpcpy(out, "\"");
}

char *format_for_terminal(char *out, cofi_text text)
{
    cofi_make_printable(memcpy(out, text.bytes, text.size), text.size);
    return out + text.size;
}

char *format_real(char *out, double number, int digits)
{
    return out + sprintf(out, "%.*g", digits, number);
}

char *format_score(char *out, double score)
{
    enum { DECIMALS = 6 };
    if (!(fabs(score) >= 0.1 && fabs(score) < 99))
        return format_real(out, score, 7);
    unsigned millionths = (unsigned)(fabs(score) * 1e6 + 0.5), whole = millionths / 1000000;
    if (score < 0)
        *out++ = '-';
    if (whole >= 10)
        *out++ = (char)('0' + whole / 10);
    *out++ = (char)('0' + whole % 10);
    *out++ = '.';
    for (int i = DECIMALS - 1; i >= 0; i--, millionths /= 10)
        out[i] = (char)('0' + millionths % 10);
    return out + DECIMALS;
}
