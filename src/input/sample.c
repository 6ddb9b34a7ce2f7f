#include "input/sample.h"

#include "base/arithmetic.h"

#include <inttypes.h>

void sample_split(sample *sample, cofi_text text, separator separator)
{
    char *at = memcpy(sample->copy, text.bytes, text.size), *limit = at + text.size;
    memset(limit, '\n', LINES_SLACK);
    for (sample->count = 0; at < limit && sample->count < SAMPLE_ROWS;) {
        cells *row = &sample->row[sample->count];
        bool comment = at[0] == '#' && at[1] == ' ';
        *row = (cells){sample->cells[sample->count], SAMPLE_COLUMNS};
        at = cells_split(at, limit, separator, row);
        if (sample->count == 0)
            sample->first_end = (size_t)(at - sample->copy);
        sample->count += sample->count == 0 || !(comment || cells_are_blank(row, 0));
    }
}

/* Three cells beat two unless far fewer rows agree, as where a decimal comma splits some. */
static size_t evenness(const sample *sample)
{
    size_t width = sample->count ? sample->row[0].count : 0, agreeing = 0;
    for (size_t i = 0; i < sample->count; i++)
        agreeing += sample->row[i].count == width && !sample->row[i].open_quote;
    return width < 2 ? 0 : smaller(width, 3) * SAMPLE_ROWS / 2 + agreeing;
}

/* Blanks are the last resort, because ids and titles contain them. */
separator sample_choose_separator(sample *sample, cofi_text text)
{
    separator best = ' ';
    size_t best_score = 0;
    for (const char *candidate = ":\t,;|"; *candidate; candidate++) {
        sample_split(sample, text, *candidate);
        if (evenness(sample) > best_score) {
            best = *candidate;
            best_score = evenness(sample);
        }
    }
    sample_split(sample, text, best);
    return best;
}

bool sample_mostly(const sample *sample, size_t first, size_t column, bool (*test)(cofi_text))
{
    size_t filled = 0, passing = 0;
    for (const cells *row = sample->row + first; row < sample->row + sample->count; row++) {
        if (column < smaller(row->count, row->capacity) && row->cell[column].size) {
            filled++;
            passing += test(row->cell[column]);
        }
    }
    return 2 * passing > filled;
}

bool sample_start(lines *source, buffer *piece, cofi_text *text, uint64_t *line, cofi_error *error)
{
    for (*line = 1, text->size = 0; text->size == 0;) {
        if (!lines_next(source, piece, error))
            return false;
        if (piece->size == 0)
            return fail(error, COFI_BAD_INPUT, "%s is empty", source->name);
        *text = (cofi_text){piece->data, piece->size};
        for (; text->size && text->bytes[strspn(text->bytes, " \t\r,;")] == '\n'; ++*line)
            take_line(text);
    }
    cofi_text rest = *text, first = take_line(&rest);
    if (memchr(first.bytes, '\0', first.size))
        return fail(error, COFI_BAD_INPUT,
                    "%s is not text (UTF-16 without its mark needs --encoding)", source->name);
    return text->bytes[text->size - 1] == '\n' ||
           fail(error, COFI_BAD_INPUT, "%s:%" PRIu64 ": the line is longer than %d bytes",
                source->name, *line, COFI_MAX_LINE_BYTES);
}
