#include "input/cells.h"

#include "input/headings.h"

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r';
}

static bool ends_cell(const char *at, separator separator)
{
    if (separator == ' ')
        return *at == '\n' || is_blank(*at);
    return *at == '\n' || (*at == separator && (separator != ':' || at[1] == ':'));
}

static const char *skip_padding(const char *at, separator separator)
{
    while (is_blank(*at) && (separator == ' ' || *at != separator))
        at++;
    return at;
}

static bool closes_cell(const char *at, separator separator)
{
    return *at == '"' &&
           (ends_cell(at + 1, separator) || ends_cell(skip_padding(at + 1, separator), separator));
}

/* Where a cell's text lies, and the byte that ends the cell. */
typedef struct {
    const char *start, *stop, *end;
    enum { AS_IT_STANDS, BY_RFC_4180, NEVER_CLOSED, CUT_OFF } quoting;
} extent;

static extent find_bare(const char *at, separator separator)
{
    extent cell = {at, at, at};
    for (; !ends_cell(cell.end, separator); cell.end++)
        if (!is_blank(*cell.end))
            cell.stop = cell.end + 1;
    return cell;
}

static extent find_quoted(const char *at, const char *limit, separator separator)
{
    const char *quote = at + 1;
    while ((quote = memchr(quote, '"', (size_t)(limit - quote))) && quote[1] == '"')
        quote += 2;
    if (quote && closes_cell(quote, separator))
        return (extent){at + 1, quote, quote + 1, BY_RFC_4180};

    /* Quotes inside that are not doubled, as after a backslash, are text. */
    for (const char *next = at + 1; quote && *next != '\n'; next++)
        if (closes_cell(next, separator))
            return (extent){at + 1, next, next + 1, AS_IT_STANDS};
    extent cell = find_bare(at, separator);
    cell.quoting = quote ? NEVER_CLOSED : CUT_OFF;
    return cell;
}

static extent find_cell(const char *at, const char *limit, separator separator)
{
    at = skip_padding(at, separator);
    extent cell = *at == '"' ? find_quoted(at, limit, separator) : find_bare(at, separator);
    cell.end = skip_padding(cell.end, separator);
    /* Of a run of blanks, the last is the separator. */
    cell.end -= separator == ' ' && *cell.end != '\n';
    return cell;
}

char *cells_take_any(char *at, const char *limit, separator separator, cofi_text *cell, cells *row)
{
    extent found = find_cell(at, limit, separator);
    char *start = at + (found.start - at), *out = start;
    *cell = (cofi_text){start, (size_t)(found.stop - start)};
    row->open_quote |= found.quoting >= NEVER_CLOSED;
    if (found.quoting == BY_RFC_4180) {
        for (const char *next = start; next < found.stop; out++) {
            *out = *next;
            next += 1 + (*out == '"');
            row->breaks += *out == '\n';
        }
        cell->size = (size_t)(out - start);
    }
    return at + (found.end - at);
}

const char *cells_last_row_end(const char *at, const char *limit, separator separator)
{
    const char *row_end = NULL;
    while (at < limit) {
        extent cell = find_cell(at, limit, separator);
        if (cell.quoting == CUT_OFF)
            return row_end ? row_end : limit;
        at = cell.end + (*cell.end == ':' ? 2 : 1);
        row_end = *cell.end == '\n' ? at : row_end;
    }
    return limit;
}

bool cell_check_id(cofi_text id, side side, cofi_error *error)
{
    const char *name = role_name(side);
    if (id.size == 0)
        return fail(error, COFI_BAD_INPUT, "the %s id is empty", name);
    return id.size <= COFI_MAX_ID_BYTES ||
           fail(error, COFI_BAD_INPUT, "the %s id is longer than %d bytes", name,
                COFI_MAX_ID_BYTES);
}

bool cells_refuse_width(const cells *row, size_t width, cofi_error *error)
{
    if (row->open_quote)
        return fail(error, COFI_BAD_INPUT, "a quote is not closed");
    return fail(error, COFI_BAD_INPUT, "the row has %zu column%s, not %zu", row->count,
                row->count == 1 ? "" : "s", width);
}
