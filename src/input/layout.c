#include "input/layout.h"

#include "base/arithmetic.h"
#include "input/formats/formats.h"
#include "input/rating.h"

#include <cofi/table.h>

#include <inttypes.h>
#include <math.h>

static bool name_separator(const char *given, separator *separator, cofi_error *error)
{
    static const struct {
        const char *name;
        char separator;
    } names[] = {{"::", ':'}, {"tab", '\t'}, {"\\t", '\t'}, {"space", ' '}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(given, names[i].name) == 0)
            return (*separator = names[i].separator);
    *separator = *given;
    return (strlen(given) == 1 && !strchr(":\"\r\n", *given)) ||
           fail(error, COFI_BAD_ARGUMENT,
                "--separator takes tab, space, :: or one other character");
}

static format_study *choose_format(const cofi_input *input, cofi_text text)
{
    return input->wide              ? wide_study
           : is_matrix_market(text) ? matrix_market_study
           : is_netflix(text)       ? netflix_study
                                    : delimited_study;
}

static void begin(layout *layout, const cofi_input *input, reading reading)
{
    layout_free(layout);
    layout->input = input;
    layout->reading = reading;
    layout->range = ANY_RATING;
    layout->column[TIME_COLUMN] = NO_COLUMN;
    if (!input->missing ||
        rating_parse_any(as_text(input->missing), true, &layout->missing) != RATING_GIVEN)
        layout->missing = NAN;
}

bool layout_find(layout *layout, lines *source, const cofi_input *input, reading reading,
                 cofi_error *error)
{
    begin(layout, input, reading);
    buffer piece = {0};
    beginning start = {source->name, .sample = allocate(1, sizeof(sample), error)};
    bool ok = start.sample &&
              (!input->separator || name_separator(input->separator, &layout->separator, error)) &&
              sample_start(source, &piece, &start.text, &layout->first_line, error) &&
              (start.text.size || refuse_empty_file(source, error)) &&
              choose_format(input, start.text)(layout, &start, error) &&
              lines_put_back(source, start.text, error);
    source->separator = layout->separator;
    free(start.sample);
    buffer_free(&piece);
    return ok;
}

const char *table_name(const cofi_input *input)
{
    return input->table->name ? input->table->name : "table";
}

bool layout_find_in_table(layout *layout, const cofi_input *input, reading reading,
                          cofi_error *error)
{
    begin(layout, input, reading);
    beginning start = {table_name(input), .sample = allocate(1, sizeof(sample), error)};
    bool ok = start.sample && table_study(layout, &start, error);
    free(start.sample);
    return ok;
}

void layout_free(layout *layout)
{
    buffer_free(&layout->header_text);
    buffer_free(&layout->header);
    memset(layout, 0, sizeof *layout);
}

bool take_header(layout *layout, beginning *start, cofi_error *error)
{
    cofi_text text = {start->text.bytes, start->sample->first_end};
    start->text = text_after(start->text, text.size);
    if (!text_is_utf8(text))
        return fail(error, COFI_BAD_INPUT,
                    "%s:%" PRIu64
                    ": the header is not UTF-8 (--encoding names another, such as latin1)",
                    start->name, layout->first_line);
    char *copy = buffer_resize(&layout->header_text, text.size + LINES_SLACK, error);
    cells row = {
        copy ? buffer_resize(&layout->header, (layout->width + 1) * sizeof(cofi_text), error)
             : NULL,
        layout->width};
    if (!row.cell)
        return false;
    memset(mempcpy(copy, text.bytes, text.size), '\n', LINES_SLACK);
    cells_split(copy, copy + text.size, layout->separator, &row);
    layout->first_line += 1 + row.breaks;
    return true;
}
