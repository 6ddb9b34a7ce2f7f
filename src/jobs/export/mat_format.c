#include "jobs/export/mat_format.h"

#include "base/arithmetic.h"
#include "input/bytes/stream.h"

#include <matio.h>
#include <stdio.h>
#include <string.h>

enum { TAG_BYTES = 8, HEADER_TEXT_BYTES = 124 };

char *mat_put_header(char *at)
{
    at += sprintf(at, "%-*s", HEADER_TEXT_BYTES, "MATLAB 5.0 MAT-file, from cofi " COFI_VERSION);
    return mempcpy(at, (uint16_t[]){MAT_FT_MAT5, 'M' << 8 | 'I'}, 2 * sizeof(uint16_t));
}

static char *put_tag(char *at, enum matio_types type, uint64_t bytes)
{
    return mempcpy(at, (uint32_t[]){type, (uint32_t)bytes}, TAG_BYTES);
}

static char *put_element(char *at, enum matio_types type, const void *data, size_t bytes)
{
    at = put_tag(at, type, bytes);
    memset(mempcpy(at, data, bytes), 0, round_up(bytes, TAG_BYTES) - bytes);
    return at + round_up(bytes, TAG_BYTES);
}

static char *begin_array(char *start, enum matio_classes class, const char *name, uint64_t rows,
                         uint64_t columns, uint64_t contents)
{
    const uint32_t flags[] = {class, 0}, shape[] = {(uint32_t)rows, (uint32_t)columns};
    char *at = put_element(start + TAG_BYTES, MAT_T_UINT32, flags, sizeof flags);
    at = put_element(at, MAT_T_INT32, shape, sizeof shape);
    at = put_element(at, MAT_T_INT8, name, strlen(name));
    put_tag(start, MAT_T_MATRIX, (uint64_t)(at - start) - TAG_BYTES + contents);
    return at;
}

char *mat_begin_matrix(char *at, const char *name, uint64_t rows, uint64_t columns)
{
    uint64_t bytes = rows * columns * sizeof(double);
    at = begin_array(at, MAT_C_DOUBLE, name, rows, columns, TAG_BYTES + bytes);
    return put_tag(at, MAT_T_DOUBLE, bytes);
}

char *mat_begin_cells(char *at, const char *name, uint64_t rows, uint64_t bytes)
{
    return begin_array(at, MAT_C_CELL, name, rows, 1, bytes);
}

char *mat_put_cell(char *at, cofi_text text)
{
    unsigned char utf8[2 * COFI_MAX_ID_BYTES], *end = utf8;
    size_t characters = 0;
    bool is_ascii = true;
    for (size_t i = 0; i < text.size; i++)
        is_ascii &= (unsigned char)text.bytes[i] < 0x80;
    bool is_latin1 = !is_ascii && !text_is_utf8(text);
    for (size_t i = 0; i < text.size; i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        characters += is_latin1 || (byte & 0xC0) != 0x80;
        if (is_latin1 && byte >= 0x80) {
            *end++ = 0xC0 | byte >> 6;
            byte &= 0xBF;
        }
        *end++ = byte;
    }
    size_t bytes = (size_t)(end - utf8);
    at = begin_array(at, MAT_C_CHAR, "", 1, characters, TAG_BYTES + round_up(bytes, TAG_BYTES));
    return put_element(at, MAT_T_UTF8, utf8, bytes);
}
