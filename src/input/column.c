#include "input/column.h"

#include "base/arithmetic.h"
#include "base/checksum.h"
#include "base/random.h"

#include <stdio.h>

static value_kind kind_of(const cofi_column *column)
{
    return !column || !column->values   ? VALUES_EMPTY
           : column->labels             ? VALUES_TEXT
           : column->type >= COFI_FLOAT ? VALUES_REAL
           : column->type >= COFI_UINT8 ? VALUES_UNSIGNED
                                        : VALUES_SIGNED;
}

bool column_check(const cofi_column *column, cofi_error *error)
{
    if ((unsigned)column->type > COFI_DOUBLE)
        return fail(error, COFI_BAD_ARGUMENT, "a column has an unknown type");
    return !column->labels || column->type < COFI_FLOAT ||
           fail(error, COFI_BAD_ARGUMENT, "the values of a column with labels must be integers");
}

size_t column_widest(const cofi_column *column)
{
    size_t widest = column->labels ? 1 : COFI_NUMBER_BYTES;
    for (size_t i = 0; column->labels && i < column->label_count; i++)
        widest = larger(widest, column->labels[i].size);
    return widest;
}

#define WIDEN(type, member)                                                                       \
    for (ptrdiff_t i = 0, step = stride ? stride : (ptrdiff_t)sizeof(type); i < (ptrdiff_t)count; \
         i++) {                                                                                   \
        type value;                                                                               \
        memcpy(&value, bytes + ((ptrdiff_t)first + i) * step, sizeof value);                      \
        run->values[i].member = value;                                                            \
    }

void column_read(const cofi_column *column, size_t first, size_t count, value_run *run)
{
    run->column = column;
    run->kind = kind_of(column);
    if (run->kind == VALUES_EMPTY)
        return;
    const char *bytes = column->values;
    ptrdiff_t stride = column->stride;
    switch (column->type) {
    case COFI_INT8:
        WIDEN(int8_t, whole) // NOLINT(bugprone-signed-char-misuse,cert-str34-c): it is a number
        break;
    case COFI_INT16:
        WIDEN(int16_t, whole)
        break;
    case COFI_INT32:
        WIDEN(int32_t, whole)
        break;
    case COFI_INT64:
        WIDEN(int64_t, whole)
        break;
    case COFI_UINT8:
        WIDEN(uint8_t, natural)
        break;
    case COFI_UINT16:
        WIDEN(uint16_t, natural)
        break;
    case COFI_UINT32:
        WIDEN(uint32_t, natural)
        break;
    case COFI_UINT64:
        WIDEN(uint64_t, natural)
        break;
    case COFI_FLOAT:
        WIDEN(float, real)
        break;
    case COFI_DOUBLE:
        WIDEN(double, real)
        break;
    }
}

uint64_t run_fingerprint(const value_run *run, size_t count, uint64_t first_key)
{
    uint64_t sum = 0;
    for (size_t i = 0; run->kind != VALUES_EMPTY && i < count; i++) {
        uint64_t bits = run->values[i].natural;
        if (run->kind == VALUES_TEXT)
            bits = checksum(run_label(run, i).bytes, run_label(run, i).size);
        sum += random_at(bits, first_key + i);
    }
    return sum;
}

/* A small number is a rating, which is a float. A large one may be a time, and keeps its digits. */
cofi_text spell_real(double number, char room[SPELLING_BYTES])
{
    if (isnan(number))
        return (cofi_text){room, 0};
    if (is_exact_whole(number, COFI_DOUBLE))
        return spell_whole((int64_t)number, room);
    size_t size = fabs(number) < 1e6 ? (size_t)(cofi_format_float(room, (float)number) - room)
                                     : (size_t)snprintf(room, SPELLING_BYTES, "%.16g", number);
    return (cofi_text){room, size};
}
