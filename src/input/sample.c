#include "input/sample.h"

#include "base/arithmetic.h"
#include "input/rating.h"

enum { MOST_TITLE_LINES = 10 };

void sample_split(sample *sample, cofi_text text, separator separator)
{
    char *at = memcpy(sample->copy, text.bytes, text.size), *limit = at + text.size;
    memset(limit, '\n', LINES_SLACK);
    sample->separator = separator;
    for (sample->count = 0; at < limit && sample->count < SAMPLE_ROWS;) {
        cells *row = &sample->row[sample->count];
        bool comment = starts_comment(at);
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
separator sample_choose_separator(sample *sample, cofi_text text, separator given)
{
    separator best = (separator)(given ? given : ' ');
    size_t best_score = 0;
    for (const char *candidate = ":\t,;|"; !given && *candidate; candidate++) {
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

bool row_has_number(const cells *row)
{
    for (size_t i = 0; i < smaller(row->count, row->capacity); i++)
        if (is_number(row->cell[i]))
            return true;
    return false;
}

size_t row_filled_cells(const cells *row)
{
    size_t filled = 0;
    for (size_t i = 0; i < smaller(row->count, row->capacity); i++)
        filled += row->cell[i].size > 0;
    return filled;
}

static cofi_text first_two_lines(cofi_text text)
{
    cofi_text rest = text;
    take_line(&rest);
    take_line(&rest);
    return (cofi_text){text.bytes, text.size - rest.size};
}

uint64_t sample_skip_title(sample *sample, cofi_text *text, separator given, header_test *is_header,
                           const void *context)
{
    cofi_text rest = *text;
    size_t widest_data = 0;
    for (uint64_t lines = 0; lines <= MOST_TITLE_LINES && rest.size; lines++, take_line(&rest)) {
        separator found = sample_choose_separator(sample, first_two_lines(rest), given);
        size_t filled = row_filled_cells(&sample->row[0]);
        if (is_header(context, sample)) {
            if (widest_data >= filled)
                return 0;
            *text = rest;
            return lines;
        }
        if ((found != ' ' || filled == 1) && row_has_number(&sample->row[0]))
            widest_data = larger(widest_data, filled);
    }
    return 0;
}

bool line_is_blank(const char *line)
{
    return line[strspn(line, " \t\r,;")] == '\n';
}

separator line_declares_separator(cofi_text line)
{
    bool declares =
        line.size == 5 && memcmp(line.bytes, "sep=", 4) == 0 && !strchr(":\"", line.bytes[4]);
    return (separator)(declares ? line.bytes[4] : 0);
}

bool sample_start(lines *source, buffer *piece, cofi_text *text, uint64_t *line, cofi_error *error)
{
    for (*line = 1, text->size = 0; text->size == 0;) {
        if (!lines_next(source, piece, error))
            return false;
        *text = (cofi_text){piece->data, piece->size};
        if (piece->size == 0)
            return true;
        for (; text->size && line_is_blank(text->bytes); ++*line)
            take_line(text);
    }
    cofi_text rest = *text, first = take_line(&rest);
    if (memchr(first.bytes, '\0', first.size))
        return fail(error, COFI_BAD_INPUT,
                    "%s is not text (UTF-16 without its mark needs --encoding)", source->name);
    return lines_check_piece(piece, error) || lines_blame(source, *line, error);
}

bool refuse_empty_file(const lines *source, cofi_error *error)
{
    return fail(error, COFI_BAD_INPUT, "%s is empty", source->name);
}
