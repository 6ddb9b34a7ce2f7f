#include "input/layout.h"

#include "base/arithmetic.h"
#include "input/columns.h"
#include "input/rating.h"

#include <inttypes.h>

enum { SAMPLE_ROWS = 20 };

typedef struct {
    cofi_text text; /* from the first row on */
    char *copy;     /* since splitting unquotes in place */
    cells first, second, later;
} sample;

/* Splits the first rows, and counts those that are as wide as the very first. */
static size_t split_sample(sample *sample, separator separator)
{
    size_t agreeing = 0, rows = 0;
    memcpy(sample->copy, sample->text.bytes, sample->text.size + LINES_SLACK);
    sample->first.count = sample->second.count = 0;
    for (char *at = sample->copy; at < sample->copy + sample->text.size && rows < SAMPLE_ROWS;) {
        cells *row = rows == 0 ? &sample->first : rows == 1 ? &sample->second : &sample->later;
        at = cells_split(at, separator, row);
        if (rows > 0 && cells_are_blank(row)) {
            row->count = 0;
            continue;
        }
        rows++;
        agreeing += row->count == sample->first.count && !row->open_quote;
    }
    return agreeing;
}

/* Blanks are the last resort, because ids and titles contain them. */
static separator choose_separator(sample *sample)
{
    separator best = ' ';
    size_t best_score = 0;
    for (const char *candidate = ":\t,;|"; *candidate; candidate++) {
        size_t agreeing = split_sample(sample, *candidate), width = sample->first.count;
        size_t score = width < SIDES ? 0 : smaller(width, ROLES) * SAMPLE_ROWS / 2 + agreeing;
        if (score > best_score) {
            best = *candidate;
            best_score = score;
        }
    }
    return best;
}

static bool is_number(cofi_text cell)
{
    float value;
    rating_kind kind = rating_parse(cell, &value);
    return kind == RATING_GIVEN || kind == RATING_TOO_LARGE;
}

/* A row of words is no header by that alone: it may be a row whose rating is bad. */
static bool starts_with_header(const sample *sample, const cofi_input *input)
{
    const cells *first = &sample->first, *second = &sample->second;
    bool named = false;
    for (size_t i = 0; i < first->count; i++) {
        if (is_number(first->cell[i]))
            return false;
        named |= columns_know(input, first->cell[i]);
    }
    return named ||
           (second->count >= SIDES && is_number(second->cell[0]) && is_number(second->cell[1]));
}

static bool study(sample *sample, lines *source, const cofi_input *input, layout *found,
                  cofi_error *error)
{
    const char *path = source->file->path;
    cofi_text text = sample->text;
    const char *line_end = memchr(text.bytes, '\n', text.size);
    size_t line_bytes = line_end ? (size_t)(line_end + 1 - text.bytes) : text.size;
    if (memchr(text.bytes, '\0', line_bytes) || strncmp(text.bytes, "\x28\xB5\x2F\xFD", 4) == 0)
        return fail(error, COFI_BAD_INPUT,
                    "%s is not plain text: if it is compressed or UTF-16, pipe it in as UTF-8",
                    path);
    const char *after = text.bytes + strcspn(text.bytes, "\r\n");
    if (after[strspn(after, "\r")] != '\n')
        return fail(error, COFI_BAD_INPUT,
                    "%s: lines end in a carriage return alone: save it with LF or CRLF", path);
    if (!line_end)
        return fail(error, COFI_BAD_INPUT, "%s:%" PRIu64 ": the line is longer than %d bytes", path,
                    found->first_line, COFI_MAX_LINE_BYTES);

    found->separator = choose_separator(sample);
    split_sample(sample, found->separator);
    found->width = sample->first.count;
    if (found->width > COFI_MAX_COLUMNS)
        return fail(error, COFI_BAD_INPUT, "%s:%" PRIu64 ": the row has more than %d columns", path,
                    found->first_line, COFI_MAX_COLUMNS);
    found->has_header = starts_with_header(sample, input);
    size_t skipped = found->has_header ? line_bytes : 0;
    found->first_line += found->has_header;
    return columns_choose(input, path, &sample->first, found, error) &&
           lines_put_back(source, text.bytes + skipped, text.size - skipped, error);
}

/* Passes over a byte-order mark and blank rows. `text` is left empty when nothing else comes. */
static bool find_first_row(lines *source, buffer *piece, cofi_text *text, uint64_t *line,
                           cofi_error *error)
{
    for (*line = 1; lines_next(source, piece, error);) {
        const char *at = piece->data, *end = at + piece->size;
        if (*line == 1 && strncmp(at, "\xEF\xBB\xBF", 3) == 0)
            at += 3;
        for (size_t blanks; at < end && at[blanks = strspn(at, " \t\r,;")] == '\n'; ++*line)
            at += blanks + 1;
        *text = (cofi_text){at, at < end ? (size_t)(end - at) : 0};
        if (text->size || piece->size == 0)
            return true;
    }
    return false;
}

bool layout_find(lines *source, const cofi_input *input, bool with_ratings, layout *found,
                 cofi_error *error)
{
    *found = (layout){.with_ratings = with_ratings};
    buffer piece = {0};
    sample *sample = allocate(1, sizeof *sample + PIECE_BYTES + LINES_SLACK, error);
    bool ok = sample && find_first_row(source, &piece, &sample->text, &found->first_line, error) &&
              (sample->text.size || fail(error, COFI_BAD_INPUT, "%s is empty", source->file->path));
    if (ok) {
        sample->copy = (char *)(sample + 1);
        ok = study(sample, source, input, found, error);
    }
    free(sample);
    buffer_free(&piece);
    return ok;
}
