/* Panels in rows, with the items named on the left, the users below, and the scale on the right. */
#include "jobs/heatmap/figure.h"

#include "base/arithmetic.h"
#include "jobs/heatmap/canvas.h"
#include "jobs/round_step.h"

#include <cofi/format.h>

#include <inttypes.h>
#include <stdio.h>

/* In pixels. */
enum {
    GAP = 10,
    MARGIN = 24,
    LINE = 24,
    TEXT_SIZE = 2,
    TITLE_HEIGHT = 2 * LINE + GAP,
    LABEL_ROOM = 240,
    CELL_WIDTH = 80,
    CELL_HEIGHT = 48,
    LEAST_PANEL = 4 * CELL_HEIGHT,
    BAR_WIDTH = 20,
    SCALE_WIDTH = BAR_WIDTH + 120,
    PANELS_ACROSS = 3,
};

typedef struct {
    const figure *figure;
    canvas canvas;
    int extent[SIDES]; /* of a panel: users go across, and items down */
    int margin[SIDES]; /* for the labels or the caption of each */
    pen pens[SIDES];
    double low, high, tick; /* the scale */
} drawing;

/* A byte for each pixel, and at worst as much for the file. */
size_t figure_drawing_memory(size_t panels)
{
    size_t across = smaller(panels, PANELS_ACROSS), down = divide_up(panels, PANELS_ACROSS);
    size_t width = across * (MOST_CELLS + MARGIN) + LABEL_ROOM + SCALE_WIDTH + 3 * (size_t)MARGIN;
    return MIB + 2 * width * down * (MOST_CELLS + TITLE_HEIGHT + LABEL_ROOM + 3 * (size_t)MARGIN);
}

static int bounded(int value, int least, int most)
{
    return value < least ? least : value > most ? most : value;
}

/* Where a cell starts, from the edge of its panel. */
static int edge(const drawing *drawing, side side, size_t cell)
{
    return (int)(cell * (size_t)drawing->extent[side] / drawing->figure->axes[side].cells);
}

static void measure_axis(drawing *drawing, side side)
{
    const axis *axis = &drawing->figure->axes[side];
    int cells = (int)axis->cells, usual = side == USERS ? CELL_WIDTH : CELL_HEIGHT;
    drawing->extent[side] = bounded(cells * usual, LEAST_PANEL, MOST_CELLS);
    drawing->margin[side] = GAP + LINE;
    if (!axis_has_few(axis))
        return;
    int pitch = drawing->extent[side] / cells, widest = 0;
    int size = bounded(pitch / GLYPH_ROWS, 1, TEXT_SIZE);
    for (int cell = 0; cell < cells; cell++)
        widest =
            bounded(text_width(drawing->figure->labels[side][cell].text, size), widest, LABEL_ROOM);
    bool is_level = side == USERS && widest + GAP <= pitch;
    drawing->pens[side] =
        (pen){INK, size, side == USERS && !is_level, is_level ? AT_MIDDLE : AT_END, LABEL_ROOM};
    drawing->margin[side] = GAP + (is_level ? LINE : widest);
}

/* A scale that would stop just short of a tick goes on to it. */
static double reach_tick(double end, double tick)
{
    double next = ceil(end / tick) * tick;
    return next - end < tick / 3 ? next : end;
}

/* The values' whole range, with ticks at 1, 2 or 5 times a power of ten. */
static void choose_scale(drawing *drawing)
{
    const figure *figure = drawing->figure;
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < figure->count * figure_cells(figure); i++) {
        low = fmin(low, figure->values[i]);
        high = fmax(high, figure->values[i]);
    }
    if (!(high - low > 1e-3 * fabs(high))) {
        double spread = high == 0 ? 1 : fabs(high) / 10;
        low -= spread;
        high += spread;
    }
    drawing->tick = round_step((high - low) / 6);
    drawing->low = -reach_tick(-low, drawing->tick);
    drawing->high = reach_tick(high, drawing->tick);
}

static double share_of(const drawing *drawing, double value)
{
    return (value - drawing->low) / (drawing->high - drawing->low);
}

/* Rounded to a multiple of `step`. */
static void write_number(const drawing *drawing, int x, int y, pen pen, double value, double step)
{
    char text[COFI_NUMBER_BYTES];
    *cofi_format_float(text, (float)(round(value / step) * step)) = '\0';
    canvas_write(&drawing->canvas, x, y, pen, text);
}

static void draw_cells(const drawing *drawing, int x, int y, const float *values)
{
    const axis *axes = drawing->figure->axes;
    int ruled = axis_has_few(&axes[USERS]) && axis_has_few(&axes[ITEMS]);
    double precision = exp10(floor(log10(drawing->high - drawing->low)) - 1);
    bool numbered = edge(drawing, USERS, 1) >= CELL_WIDTH / 2 && edge(drawing, ITEMS, 1) >= LINE;
    for (size_t i = 0; i < axes[ITEMS].cells; i++) {
        for (size_t j = 0; j < axes[USERS].cells; j++, values++) {
            int left = edge(drawing, USERS, j), top = edge(drawing, ITEMS, i);
            box cell = {x + left, y + top, edge(drawing, USERS, j + 1) - left - ruled,
                        edge(drawing, ITEMS, i + 1) - top - ruled};
            double share = share_of(drawing, *values);
            canvas_fill(&drawing->canvas, cell, ramp_colour(share));
            pen pen = {fabs(share - 0.5) > 0.3 ? PAPER : INK, TEXT_SIZE, false, AT_MIDDLE,
                       cell.width};
            if (numbered)
                write_number(drawing, cell.x + cell.width / 2, cell.y + cell.height / 2, pen,
                             *values, precision);
        }
    }
}

/* The axis starts at (x, y), on the edge of its panel. */
static void name_axis(const drawing *drawing, side side, int x, int y)
{
    const axis *axis = &drawing->figure->axes[side];
    pen pen = drawing->pens[side];
    size_t count = axis->cells;
    char caption[sizeof(label)];
    if (!axis_has_few(axis)) {
        snprintf(caption, sizeof caption, "%" PRIu64 " %s: %d taste bands, high to low", axis->rows,
                 side_name(side), BANDS);
        pen = (struct pen){FAINT_INK, TEXT_SIZE, side == ITEMS, AT_MIDDLE, drawing->extent[side]};
        count = 1;
    }
    int away = GAP + (pen.anchor == AT_MIDDLE ? LINE / 3 : 0);
    for (size_t i = 0; i < count; i++) {
        int along = (int)((2 * i + 1) * (size_t)drawing->extent[side] / (2 * count));
        canvas_write(&drawing->canvas, side == USERS ? x + along : x - away,
                     side == USERS ? y + away : y + along, pen,
                     axis_has_few(axis) ? drawing->figure->labels[side][i].text : caption);
    }
}

/* A title that is too long loses its start, since paths differ at their ends. */
static void draw_title(const drawing *drawing, int x, int y, const cofi_panel *panel)
{
    const cofi_settings *settings = &panel->model->settings;
    pen pen = {INK, TEXT_SIZE, false, AT_START, drawing->extent[USERS] + GAP};
    const char *title = panel->title ? panel->title : "";
    size_t size = strlen(title), kept = smaller(size, sizeof(label) - 1);
    label name = label_of((cofi_text){title + size - kept, kept});
    char *start = name.text, summary[sizeof(label)];
    while (text_width(start, pen.size) > pen.room)
        memset(++start, '.', 3);
    canvas_write(&drawing->canvas, x, y + LINE / 2, pen, start);
    snprintf(summary, sizeof summary, "%s, %s, rank %d", cofi_solver_names()[settings->solver],
             cofi_model_kind_names()[settings->model], settings->rank);
    pen.colour = FAINT_INK;
    canvas_write(&drawing->canvas, x, y + LINE + LINE / 2, pen, summary);
}

static void draw_scale(const drawing *drawing, int x, int y)
{
    const canvas *canvas = &drawing->canvas;
    int last = drawing->extent[ITEMS] - 1, caption = x + LINE / 3;
    canvas_write(canvas, caption, y + last / 2, (pen){FAINT_INK, TEXT_SIZE, true, AT_MIDDLE},
                 "prediction");
    x += LINE;
    for (int row = 0; row <= last; row++)
        canvas_fill(canvas, (box){x, y + last - row, BAR_WIDTH, 1},
                    ramp_colour((double)row / last));
    x += BAR_WIDTH;
    for (int i = (int)ceil(drawing->low / drawing->tick); i * drawing->tick <= drawing->high; i++) {
        int row = y + last - (int)lround(share_of(drawing, i * drawing->tick) * last);
        canvas_fill(canvas, (box){x, row, GAP / 2, 1}, INK);
        write_number(drawing, x + GAP, row, (pen){INK, TEXT_SIZE}, i * drawing->tick,
                     drawing->tick);
    }
}

bool figure_draw(const figure *figure, cofi_image *image, cofi_error *error)
{
    drawing drawing = {figure};
    measure_axis(&drawing, USERS);
    measure_axis(&drawing, ITEMS);
    choose_scale(&drawing);

    int count = (int)figure->count, down = (int)divide_up(figure->count, PANELS_ACROSS);
    int across = (int)divide_up(figure->count, (size_t)down), left = MARGIN + drawing.margin[ITEMS];
    int step_x = drawing.extent[USERS] + MARGIN;
    int step_y = TITLE_HEIGHT + drawing.extent[ITEMS] + drawing.margin[USERS] + GAP;
    canvas *canvas = &drawing.canvas;
    *canvas = (struct canvas){left + across * step_x + SCALE_WIDTH, MARGIN + down * step_y};
    if (!(canvas->pixels = allocate((size_t)canvas->width, (size_t)canvas->height, error)))
        return false;

    for (int i = 0; i < count; i++) {
        int x = left + i % across * step_x, y = MARGIN / 2 + i / across * step_y + TITLE_HEIGHT;
        draw_title(&drawing, x, y - TITLE_HEIGHT, &figure->panels[i]);
        draw_cells(&drawing, x, y, figure->values + (size_t)i * figure_cells(figure));
        name_axis(&drawing, USERS, x, y + drawing.extent[ITEMS]);
        if (i % across == 0)
            name_axis(&drawing, ITEMS, x, y);
    }
    draw_scale(&drawing, left + across * step_x, MARGIN / 2 + TITLE_HEIGHT);
    bool ok = canvas_encode(canvas, image, error);
    free(canvas->pixels);
    return ok;
}
