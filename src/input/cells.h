/* Splits one line of delimited text into cells. */
#ifndef INPUT_CELLS_H
#define INPUT_CELLS_H

#include <cofi/store.h>

#include <string.h>

/* A separator is its one byte, with two special cases: ':' is "::", and ' ' is any run of blanks.
 */
typedef char separator;

typedef struct {
    size_t count; /* may exceed the array, whose last cell then stands for all that follow */
    bool open_quote;
    cofi_text cell[COFI_MAX_COLUMNS + 1];
} cells;

/* Takes any cell, quoted or padded, and unquotes it in place. Returns the byte that ends it. */
char *cells_take_any(char *at, separator separator, cofi_text *cell, bool *open_quote);

/* Marks the top bit of the first byte that is below `limit`; higher marks mean nothing. */
static inline uint64_t bytes_below(uint64_t word, uint8_t limit)
{
    return (word - 0x0101010101010101U * limit) & ~word & 0x8080808080808080U;
}

/* Finds, eight bytes at a time, the first separator, blank, control character or quote. */
static inline char *find_delimiter(char *at, separator separator)
{
    for (uint64_t word;; at += sizeof word) {
        memcpy(&word, at, sizeof word);
        uint64_t marks = bytes_below(word ^ 0x0101010101010101U * (uint8_t)separator, 1) |
                         bytes_below(word, '"' + 1);
        if (marks)
            return at + __builtin_ctzll(marks) / 8;
    }
}

/*
 * Splits the line at `at`, which ends in a line feed with 8 readable bytes after it, and returns
 * the next line.
 */
static inline char *cells_split(char *at, separator separator, cells *line)
{
    line->open_quote = false;
    for (size_t count = 0;;) {
        cofi_text *cell = &line->cell[count < COFI_MAX_COLUMNS ? count : COFI_MAX_COLUMNS];
        char *end = find_delimiter(at, separator);
        *cell = (cofi_text){at, (size_t)(end - at)};
        count++;
        if (*end == separator && separator != ':' && separator != ' ') {
            at = end + 1;
            continue;
        }
        if (*end == '\r' && end[1] == '\n')
            end++;
        else if (*end != '\n')
            end = cells_take_any(at, separator, cell, &line->open_quote);
        if (*end == '\n') {
            line->count = count;
            return end + 1;
        }
        at = end + (separator == ':' ? 2 : 1);
    }
}

/* Spreadsheets save an empty row as separators alone. */
static inline bool cells_are_blank(const cells *line)
{
    for (size_t i = 0; i < line->count && i <= COFI_MAX_COLUMNS; i++)
        if (line->cell[i].size)
            return false;
    return !line->open_quote;
}

#endif
