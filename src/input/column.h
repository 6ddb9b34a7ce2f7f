/* The values of a column in memory, as numbers and as the text that a file would hold. */
#ifndef INPUT_COLUMN_H
#define INPUT_COLUMN_H

#include "base/error.h"

#include <cofi/format.h>
#include <cofi/table.h>

#include <math.h>
#include <string.h>

/* Values are widened so many at a time, which takes the choice of their type out of the loop. */
enum { RUN_VALUES = 128 };

/* Room for any number, or for a short label and the slack that hashing it needs. */
enum { SPELLING_BYTES = 32 };

typedef enum { VALUES_EMPTY, VALUES_SIGNED, VALUES_UNSIGNED, VALUES_REAL, VALUES_TEXT } value_kind;

typedef union {
    int64_t whole;
    uint64_t natural;
    double real;
} wide_value;

typedef struct {
    const cofi_column *column;
    value_kind kind;
    wide_value values[RUN_VALUES];
} value_run;

bool column_check(const cofi_column *column, cofi_error *error);

/* The size of its longest cell as text. */
size_t column_widest(const cofi_column *column);

/* `column` may be NULL. An empty one leaves the values as they were. */
void column_read(const cofi_column *column, size_t first, size_t count, value_run *run);

/* A sum over the run's cells, each keyed by its position. Labels count by their text. */
uint64_t run_fingerprint(const value_run *run, size_t count, uint64_t first_key);

cofi_text spell_real(double number, char room[SPELLING_BYTES]);

/* Whether it is whole, and small enough to be the very number that was meant. */
static inline bool is_exact_whole(double number, cofi_type type)
{
    return fabs(number) < (type == COFI_FLOAT ? 0x1p24 : 0x1p53) &&
           number == (double)(int64_t)number;
}

/* Up to eight digits are split side by side in one word, with no branch on their number. */
static inline cofi_text spell_natural(uint64_t number, char *room)
{
    if (number >= 100000000)
        return (cofi_text){room, (size_t)(cofi_format_whole(room, number) - room)};
    uint64_t fours = number / 10000 | number % 10000 << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007FU;
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000FU;
    uint64_t digits = tens | (twos - tens * 10) << 8;
    size_t zeros = (size_t)__builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
    digits = (digits | 0x3030303030303030U) >> 8 * zeros;
    return (cofi_text){memcpy(room, &digits, sizeof digits), sizeof digits - zeros};
}

static inline cofi_text spell_whole(int64_t number, char room[SPELLING_BYTES])
{
    if (number >= 0)
        return spell_natural((uint64_t)number, room);
    *room = '-';
    return (cofi_text){room, 1 + spell_natural(-(uint64_t)number, room + 1).size};
}

static inline bool run_is_inexact(const value_run *run, size_t i)
{
    return run->kind == VALUES_REAL && !isnan(run->values[i].real) &&
           !is_exact_whole(run->values[i].real, run->column->type);
}

static inline bool run_lacks_label(const value_run *run, size_t i)
{
    return run->kind == VALUES_TEXT && run->values[i].whole >= (int64_t)run->column->label_count;
}

static inline cofi_text run_label(const value_run *run, size_t i)
{
    uint64_t index = run->values[i].natural;
    return index < run->column->label_count ? run->column->labels[index] : (cofi_text){"", 0};
}

/* At least eight bytes are readable from the start of the text. */
static inline cofi_text run_text(const value_run *run, size_t i, char room[SPELLING_BYTES])
{
    cofi_text label;
    switch (run->kind) {
    case VALUES_SIGNED:
        return spell_whole(run->values[i].whole, room);
    case VALUES_UNSIGNED:
        return spell_natural(run->values[i].natural, room);
    case VALUES_REAL:
        return spell_real(run->values[i].real, room);
    case VALUES_TEXT:
        label = run_label(run, i);
        if (label.size >= sizeof(uint64_t))
            return label;
        uint64_t word = 0;
        for (size_t at = 0; at < label.size; at++)
            word |= (uint64_t)(uint8_t)label.bytes[at] << 8 * at;
        return (cofi_text){memcpy(room, &word, sizeof word), label.size};
    case VALUES_EMPTY:
        break;
    }
    return (cofi_text){room, 0};
}

/* Of a run that is not text. An empty cell is NaN. */
static inline double run_number(const value_run *run, size_t i)
{
    return run->kind == VALUES_REAL       ? run->values[i].real
           : run->kind == VALUES_SIGNED   ? (double)run->values[i].whole
           : run->kind == VALUES_UNSIGNED ? (double)run->values[i].natural
                                          : NAN;
}

#endif
