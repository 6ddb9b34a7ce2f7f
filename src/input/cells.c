#include "input/cells.h"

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

static char *skip_padding(char *at, separator separator)
{
    while (is_blank(*at) && (separator == ' ' || *at != separator))
        at++;
    return at;
}

static bool closes_quote(char *at, separator separator)
{
    return ends_cell(at + 1, separator) || ends_cell(skip_padding(at + 1, separator), separator);
}

/* A quote that is neither doubled nor last is taken as text, and so is one after a backslash. */
static char *take_quoted(char *at, separator separator, cofi_text *cell, bool *open_quote)
{
    char *start = ++at, *out = start;
    for (; *at != '\n' && !(*at == '"' && closes_quote(at, separator)); at++) {
        if (at[0] == '"' && at[1] == '"' && at[-1] != '\\')
            at++;
        *out++ = *at;
    }
    *cell = (cofi_text){start, (size_t)(out - start)};
    *open_quote |= *at == '\n';
    return *at == '\n' ? at : at + 1;
}

static char *take_bare(char *at, separator separator, cofi_text *cell)
{
    *cell = (cofi_text){at, 0};
    for (; !ends_cell(at, separator); at++)
        if (!is_blank(*at))
            cell->size = (size_t)(at + 1 - cell->bytes);
    return at;
}

char *cells_take_any(char *at, separator separator, cofi_text *cell, bool *open_quote)
{
    at = skip_padding(at, separator);
    at = *at == '"' ? take_quoted(at, separator, cell, open_quote) : take_bare(at, separator, cell);
    at = skip_padding(at, separator);
    /* Of a run of blanks, the last is the separator. */
    return separator == ' ' && *at != '\n' ? at - 1 : at;
}
