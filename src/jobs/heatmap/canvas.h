/* A picture in a palette of a few inks and a ramp from blue to red. Drawing is cut at its edges. */
#ifndef JOBS_HEATMAP_CANVAS_H
#define JOBS_HEATMAP_CANVAS_H

#include "jobs/heatmap/font.h"

#include <cofi/heatmap.h>

typedef uint8_t colour;
enum { PAPER, INK, FAINT_INK, RAMP, COLOURS = 256 };

typedef struct canvas {
    int width, height;
    colour *pixels;
} canvas;

typedef struct {
    int x, y, width, height;
} box;

typedef struct pen {
    colour colour;
    int size;     /* pixels to a dot of the font */
    bool upwards; /* the text is turned to read from the bottom */
    enum { AT_START, AT_MIDDLE, AT_END } anchor;
    int room; /* longer text is cut, and ends in dots; 0 is no limit */
} pen;

/* `share` is from 0, the deepest blue, to 1. */
colour ramp_colour(double share);

void canvas_fill(const canvas *canvas, box area, colour colour);

/* The anchor, half way up the capitals, is at (x, y). The text is printable ASCII. */
void canvas_write(const canvas *canvas, int x, int y, pen pen, const char *text);

int text_width(const char *text, int size);

bool canvas_encode(const canvas *canvas, cofi_image *image, cofi_error *error);

#endif
