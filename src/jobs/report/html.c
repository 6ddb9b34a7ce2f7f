#include "jobs/report/html.h"

#include "base/text.h"
#include "input/bytes/stream.h"

#include <cofi/format.h>

#include <math.h>

enum { CONTROL_PICTURES = 0x2400, REPLACEMENT = 0xFFFD };

void html_text(FILE *out, cofi_text text)
{
    bool is_utf8 = text_is_utf8(text);
    for (size_t i = 0; i < text.size; i++) {
        int byte = (unsigned char)text.bytes[i];
        if (byte < ' ')
            fprintf(out, "&#%d;", CONTROL_PICTURES + byte);
        else if (byte == 0x7F || (!is_utf8 && byte >= 0x80))
            fprintf(out, "&#%d;", byte < 0xA0 ? REPLACEMENT : byte);
        else if (strchr("<>&\"'", byte))
            fprintf(out, "&#%d;", byte);
        else
            fputc(byte, out);
    }
}

void html_string(FILE *out, const char *string)
{
    html_text(out, as_text(string));
}

void html_base64(FILE *out, const void *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *from = bytes;
    for (size_t at = 0; at < size; at += 3) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (at + i < size ? from[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            fputc(at + i <= size ? digits[bits >> (18 - 6 * i) & 63] : '=', out);
    }
}

numeral whole_numeral(uint64_t number)
{
    char digits[COFI_NUMBER_BYTES], *end = cofi_format_whole(digits, number);
    numeral made = {0};
    for (char *from = digits, *to = made.text; from < end; *to++ = *from++)
        if (from > digits && (end - from) % 3 == 0)
            *to++ = ',';
    return made;
}

numeral value_numeral(double number)
{
    if (number >= 1e3 && number < 1e12)
        return whole_numeral((uint64_t)llround(number));
    numeral made;
    snprintf(made.text, sizeof made.text, "%.4g", number);
    return made;
}

numeral metric_numeral(double number)
{
    numeral made = {"–"};
    if (number >= 100 || (number > 0 && number < 1e-4))
        return value_numeral(number);
    if (!isnan(number))
        snprintf(made.text, sizeof made.text, "%.4f", number);
    return made;
}
