/* Splits one line of delimited text into cells. */
#ifndef INPUT_CELLS_H
#define INPUT_CELLS_H

#include "base/arithmetic.h"
#include "base/error.h"
#include "input/entry.h"
#include "kernels/scan.h"

#include <cofi/store.h>

#include <string.h>

/* Its one byte, with two special cases: ':' is "::", and ' ' is any run of blanks. */
typedef char separator;

typedef struct {
    cofi_text *cell; /* room for `capacity` + 1; the last stands for all that do not fit */
    size_t capacity;
    size_t count;
    size_t breaks;   /* line feeds inside quotes */
    bool open_quote; /* a cell starts with a quote that nothing closes, and is taken as it stands */
} cells;

/* Takes any cell, quoted or padded, and unquotes it in place. Returns the byte that ends it. */
char *cells_take_any(char *at, const char *limit, separator separator, cofi_text *cell, cells *row);

/* Where the last row that is surely whole ends. `limit` follows a line feed. */
const char *cells_last_row_end(const char *at, const char *limit, separator separator);

/* These give the cause alone, to which the caller adds the file and the line. */
bool cells_refuse_width(const cells *row, size_t width, cofi_error *error);
bool cell_check_id(cofi_text id, side side, cofi_error *error);

/* The most of a bad cell that a message shows. */
enum { QUOTED_CELL_BYTES = 40 };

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

/* Splits a short row without padding or quotes, and returns the next. NULL for any other row. */
static inline char *split_plain(char *at, separator separator, cells *row)
{
    byte_masks masks = scan_bytes(at, separator, '"');
    if (!masks.low || separator == ':' || row->capacity < SCAN_BYTES)
        return NULL;
    size_t length = (size_t)__builtin_ctzll(masks.low), start = 0, count = 0;
    char *line_feed = at + length + (at[length] == '\r');
    uint64_t ends = masks.equal & (masks.low ^ (masks.low - 1)), edges = ends | 1ULL << length;
    bool has_empty_cell = edges & (edges << 1 | 1);
    if (*line_feed != '\n' || (separator == ' ' && has_empty_cell))
        return NULL;
    cofi_text *cell = row->cell;
    for (; ends; ends &= ends - 1) {
        size_t end = (size_t)__builtin_ctzll(ends);
        cell[count++] = (cofi_text){at + start, end - start};
        start = end + 1;
    }
    cell[count] = (cofi_text){at + start, length - start};
    row->count = count + 1;
    return line_feed + 1;
}

/*
 * Splits the row at `at`, and returns the next. `limit` follows a line feed, and has SCAN_BYTES
 * readable bytes after it.
 */
static inline char *cells_split(char *at, const char *limit, separator separator, cells *row)
{
    size_t step = separator == ':' ? 2 : 1;
    row->open_quote = false;
    row->breaks = 0;
    char *next = *at == '"' ? NULL : split_plain(at, separator, row);
    if (next)
        return next;
    for (size_t count = 0;;) {
        cofi_text *cell = &row->cell[count < row->capacity ? count : row->capacity];
        bool quoted = *at == '"';
        char *end = find_delimiter(at + quoted, separator);
        *cell = (cofi_text){at + quoted, (size_t)(end - at) - quoted};
        count++;

        /* Most cells are one word, bare or quoted, right up against the separator. */
        bool simple = !quoted || *end == '"';
        end += quoted;
        end += *end == '\r' && end[1] == '\n';
        if (!simple ||
            !(*end == separator ? separator != ' ' && end[step - 1] == separator : *end == '\n'))
            end = cells_take_any(at, limit, separator, cell, row);
        if (*end == '\n') {
            row->count = count;
            return end + 1;
        }
        at = end + step;
    }
}

/* Empty past the end of the row. */
static inline cofi_text cell_at(const cells *row, size_t column)
{
    return column < row->count ? row->cell[smaller(column, row->capacity)] : (cofi_text){"", 0};
}

/* "#tag" is not one, since it may be an id. */
static inline bool starts_comment(const char *line)
{
    return line[0] == '#' && line[1] == ' ';
}

/* Whether the cells from `first` on are all empty. Spreadsheets pad rows with separators. */
static inline bool cells_are_blank(const cells *row, size_t first)
{
    for (size_t i = first; i < row->count && i <= row->capacity; i++)
        if (row->cell[i].size)
            return false;
    return true;
}

#endif
