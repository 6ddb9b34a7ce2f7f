#include "input/verbatim.h"

#include "input/parser.h"

#include <cofi/format.h>

size_t verbatim_memory(void)
{
    return PIECE_MOST_ROWS * (sizeof(verbatim_size) + strlen(",,")) + 2 * (size_t)PIECE_BYTES;
}

/* With a decimal point, and without the blanks that quotes may hold. */
static char *put_number(char *out, cofi_text number)
{
    for (size_t i = 0; i < number.size; i++)
        if (number.bytes[i] > ' ')
            *out++ = (char)(number.bytes[i] == ',' ? '.' : number.bytes[i]);
    return out;
}

static bool read_time(const layout *layout, cofi_text time, double *stamp, cofi_error *error)
{
    if (time.size == 0)
        return fail(error, COFI_BAD_INPUT, "the time is missing");
    *stamp = time_parse(time, layout->date_order);
    return !isnan(*stamp) || fail(error, COFI_BAD_INPUT,
                                  "time \"%.*s\" is neither a number nor a date such as 2024-01-31",
                                  (int)time.size, time.bytes);
}

bool verbatim_keep(buffer *kept, const layout *layout, const cofi_text *rating,
                   const cofi_text *time, double *stamp, cofi_error *error)
{
    bool has_times = layout->column[TIME_COLUMN] != NO_COLUMN;
    cofi_text when = has_times && time ? *time : (cofi_text){"", 0};
    if (when.size > MOST_TIME_BYTES)
        return fail(error, COFI_BAD_INPUT, "the time is longer than %d bytes", MOST_TIME_BYTES);
    if ((layout->reading == READ_TO_COPY_TIMED && !read_time(layout, when, stamp, error)) ||
        !buffer_reserve(kept, kept->size + sizeof(verbatim_size) + MOST_VERBATIM_BYTES, error))
        return false;

    char *text = (char *)kept->data + kept->size + sizeof(verbatim_size), *end = text;
    if (rating) {
        *end++ = ',';
        end = put_number(end, *rating);
    }
    if (has_times) {
        *end++ = ',';
        end = cofi_format_csv_exact(end, when);
    }
    verbatim_size size = (verbatim_size)(end - text);
    memcpy(text - sizeof size, &size, sizeof size);
    kept->size += sizeof size + size;
    return true;
}
