/* Keeps a row's rating and time as text, so that a copy of the row rounds nothing. */
#ifndef INPUT_VERBATIM_H
#define INPUT_VERBATIM_H

#include "input/layout.h"

/* What is kept of a row is one of these, and then that many bytes of CSV: ",4.5,2024-01-31". */
typedef uint16_t verbatim_size;

enum { MOST_TIME_BYTES = 128, MOST_VERBATIM_BYTES = 512 };

/* What a parser holds for this. */
size_t verbatim_memory(void);

/* Either cell may be NULL, and a rating is a number. Sets `*stamp` for READ_TO_COPY_TIMED. */
bool verbatim_keep(buffer *kept, const layout *layout, const cofi_text *rating,
                   const cofi_text *time, double *stamp, cofi_error *error);

/* Takes one row's text from what was kept. */
static inline cofi_text verbatim_next(const char **kept)
{
    verbatim_size size;
    memcpy(&size, *kept, sizeof size);
    *kept += sizeof size + size;
    return (cofi_text){*kept - size, size};
}

#endif
