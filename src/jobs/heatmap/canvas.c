#include "jobs/heatmap/canvas.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "base/text.h"

#include <math.h>
#include <png.h>

enum { RAMP_STEPS = COLOURS - RAMP - 1, CHANNELS = 3 };

colour ramp_colour(double share)
{
    return (colour)(RAMP + lround(fmin(fmax(share, 0), 1) * RAMP_STEPS));
}

void canvas_fill(const canvas *canvas, box area, colour colour)
{
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            if (x >= 0 && x < canvas->width && y >= 0 && y < canvas->height)
                canvas->pixels[y * canvas->width + x] = colour;
}

int text_width(const char *text, int size)
{
    int dots = -1;
    while (*text)
        dots += glyph_width(*text++);
    return dots * size;
}

static label shorten(const char *text, pen pen)
{
    label fitted = label_of(as_text(text));
    for (size_t length = strlen(fitted.text);
         pen.room && length > 3 && text_width(fitted.text, pen.size) > pen.room; length--)
        memcpy(fitted.text + length - 4, "...", sizeof "...");
    return fitted;
}

void canvas_write(const canvas *canvas, int x, int y, pen pen, const char *text)
{
    label fitted = shorten(text, pen);
    int start = -text_width(fitted.text, pen.size) * (int)pen.anchor / AT_END;
    for (const char *at = fitted.text; *at; start += glyph_width(*at++) * pen.size) {
        for (int dot = 0; dot < GLYPH_COLUMNS * GLYPH_ROWS; dot++) {
            int column = dot % GLYPH_COLUMNS, row = dot / GLYPH_COLUMNS;
            int along = start + column * pen.size, down = (2 * row - CAPITAL_ROWS) * pen.size / 2;
            if (glyph_has(*at, column, row))
                canvas_fill(canvas,
                            pen.upwards ? (box){x + down, y - along - pen.size, pen.size, pen.size}
                                        : (box){x + along, y + down, pen.size, pen.size},
                            pen.colour);
        }
    }
}

static void mix_palette(png_byte palette[COLOURS][CHANNELS])
{
    static const png_byte inks[RAMP][CHANNELS] = {
        [PAPER] = {255, 255, 255}, [INK] = {36, 40, 46}, [FAINT_INK] = {112, 118, 126}};
    static const png_byte stops[][CHANNELS] = {{20, 56, 130},   {58, 124, 194},  {156, 198, 228},
                                               {244, 241, 236}, {246, 178, 142}, {216, 88, 66},
                                               {140, 16, 36}};
    const size_t last = COUNT_OF(stops) - 1;
    memcpy(palette, inks, sizeof inks);
    for (size_t step = 0; step <= RAMP_STEPS; step++) {
        double at = (double)(step * last) / RAMP_STEPS;
        size_t stop = smaller((size_t)at, last - 1);
        for (int i = 0; i < CHANNELS; i++)
            palette[RAMP + step][i] = (png_byte)lround(
                stops[stop][i] + (at - (double)stop) * (stops[stop + 1][i] - stops[stop][i]));
    }
}

bool canvas_encode(const canvas *canvas, cofi_image *image, cofi_error *error)
{
    png_byte palette[COLOURS][CHANNELS];
    mix_palette(palette);
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)canvas->width,
                     .height = (png_uint_32)canvas->height,
                     .format = PNG_FORMAT_RGB_COLORMAP,
                     .colormap_entries = COLOURS};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    void *bytes = allocate(size, 1, error);
    if (bytes &&
        (png_image_write_to_memory(&png, bytes, &size, false, canvas->pixels, 0, palette) ||
         fail(error, COFI_NO_MEMORY, "cannot make the picture: %s", png.message))) {
        *image = (cofi_image){bytes, size, canvas->width, canvas->height};
        return true;
    }
    free(bytes);
    return false;
}
