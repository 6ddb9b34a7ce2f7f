/* A small built-in font, so that a picture is the same on every machine. */
#ifndef JOBS_HEATMAP_FONT_H
#define JOBS_HEATMAP_FONT_H

#include <cofi/common.h>

enum { GLYPH_COLUMNS = 5, GLYPH_ROWS = 9, CAPITAL_ROWS = 7 };

/* Printable ASCII, ending in a zero. */
typedef struct {
    char text[96];
} label;

/* From UTF-8. Accents are dropped, other characters become '?', and what does not fit is cut. */
label label_of(cofi_text text);

bool glyph_has(char character, int column, int row);

/* With the gap after it. */
int glyph_width(char character);

#endif
