/* Each format studies the beginning of a text, and fills in a layout with its own parser. */
#ifndef INPUT_FORMATS_FORMATS_H
#define INPUT_FORMATS_FORMATS_H

#include "input/layout.h"
#include "input/sample.h"

typedef struct {
    const char *name;
    cofi_text text; /* whole lines; a study takes off those that are not data, and counts them */
    sample *sample;
} beginning;

typedef bool format_study(layout *layout, beginning *start, cofi_error *error);
format_study delimited_study, matrix_market_study, netflix_study, table_study, wide_study;

bool is_matrix_market(cofi_text text);
bool is_netflix(cofi_text text);

/* Takes the sample's first row off the text, and keeps it as the layout's header. */
bool take_header(layout *layout, beginning *start, cofi_error *error);

static inline void skip_line(layout *layout, beginning *start)
{
    layout->first_line++;
    take_line(&start->text);
}

#endif
