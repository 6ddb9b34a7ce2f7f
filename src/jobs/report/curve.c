/* Positions are percentages, so that a plot stretches to any screen and its text does not. */
#include "jobs/report/curve.h"

#include "base/arithmetic.h"
#include "jobs/report/html.h"
#include "jobs/round_step.h"
#include "model/settings.h"
#include "train/validation.h"

enum { TICKS = 5, MOST_DOTS = 30 };
static const double logarithmic_ratio = 100;

typedef enum { TRAINING, VALIDATION, COST, LINES } line;
#define LINE(line) (1U << (line))

typedef struct {
    FILE *out;
    const curve_point *points;
    size_t epochs;
    size_t best; /* from 1, or 0 */

    /* Of the plot in hand. */
    unsigned lines;
    bool is_logarithmic;
    double low, step;
    int steps;
} plot;

const char *metric_title(const cofi_settings *settings)
{
    static const char *const of_losses[] = {"RMSE", "MAE", "Log loss"};
    return solver_is(settings, IMPLICIT) ? "NDCG@10" : of_losses[settings->loss];
}

/* NAN where the plot has no such point. */
static double figure_at(const plot *plot, line line, size_t epoch)
{
    curve_point point = plot->points[epoch - 1];
    double figure = (float[]){point.train_rmse, point.validation, point.cost}[line];
    return plot->lines & LINE(line) && isfinite(figure) ? figure : NAN;
}

/* False if there is nothing to plot. */
static bool choose_scale(plot *plot)
{
    double low = NAN, high = NAN;
    for (line line = 0; line < LINES; line++) {
        for (size_t epoch = 1; epoch <= plot->epochs; epoch++) {
            low = fmin(low, figure_at(plot, line, epoch));
            high = fmax(high, figure_at(plot, line, epoch));
        }
    }
    if (isnan(low))
        return false;
    plot->is_logarithmic = low > 0 && high > logarithmic_ratio * low;
    if (plot->is_logarithmic) {
        low = log10(low);
        high = log10(high);
        plot->step = ceil((high - low) / TICKS);
    } else {
        plot->step = round_step(fmax(high - low, fabs(high) / 100) / TICKS);
    }
    plot->low = floor(low / plot->step) * plot->step;
    plot->steps = (int)fmax(ceil((high - plot->low) / plot->step), 1);
    return true;
}

static double x_of(const plot *plot, size_t epoch)
{
    return plot->epochs > 1 ? 100.0 * (double)(epoch - 1) / (double)(plot->epochs - 1) : 50;
}

static double y_of(const plot *plot, double figure)
{
    double height = (plot->is_logarithmic ? log10(figure) : figure) - plot->low;
    return 100 - 100 * height / (plot->step * plot->steps);
}

static double tick_at(const plot *plot, int step)
{
    double height = plot->low + step * plot->step;
    return plot->is_logarithmic ? exp10(height) : height;
}

static void write_axes(const plot *plot)
{
    for (int step = 0; step <= plot->steps; step++) {
        double y = y_of(plot, tick_at(plot, step));
        fprintf(plot->out,
                "<line x2='100%%' y1='%.2f%%' y2='%.2f%%'/>"
                "<text x='-8' y='%.2f%%' dy='4' text-anchor='end'>%s</text>\n",
                y, y, y, value_numeral(tick_at(plot, step)).text);
    }
    size_t stride = (size_t)fmax(round(round_step((double)plot->epochs / TICKS)), 1);
    for (size_t epoch = 1; epoch <= plot->epochs; epoch = round_up(epoch + 1, stride))
        fprintf(plot->out, "<text x='%.2f%%' y='100%%' dy='20' text-anchor='middle'>%zu</text>\n",
                x_of(plot, epoch), epoch);
    fputs("<text x='50%' y='100%' dy='38' text-anchor='middle'>epoch</text>\n", plot->out);
}

static const char *class_of(line line)
{
    return line == VALIDATION ? "held" : "model";
}

static void write_line(const plot *plot, line line)
{
    fprintf(
        plot->out,
        "<g class='%s'><svg viewBox='0 0 100 100' preserveAspectRatio='none'><polyline points='",
        class_of(line));
    for (size_t epoch = 1; epoch <= plot->epochs; epoch++)
        if (!isnan(figure_at(plot, line, epoch)))
            fprintf(plot->out, "%.2f,%.2f ", x_of(plot, epoch),
                    y_of(plot, figure_at(plot, line, epoch)));
    fputs("'/></svg>\n", plot->out);
    for (size_t epoch = 1; epoch <= plot->epochs; epoch++) {
        double figure = figure_at(plot, line, epoch);
        bool is_best = line == VALIDATION && epoch == plot->best;
        if (!isnan(figure) && (is_best || plot->epochs <= MOST_DOTS))
            fprintf(
                plot->out,
                "<circle cx='%.2f%%' cy='%.2f%%' r='%s'><title>epoch %zu: %s</title></circle>\n",
                x_of(plot, epoch), y_of(plot, figure), is_best ? "5" : "2.5", epoch,
                metric_numeral(figure).text);
    }
    fputs("</g>\n", plot->out);
}

static void mark_best(const plot *plot)
{
    double x = x_of(plot, plot->best);
    fprintf(plot->out,
            "<line class='held' x1='%.2f%%' x2='%.2f%%' y1='-6' y2='100%%'/>"
            "<text class='held' x='%.2f%%' y='-11' text-anchor='%s'>best: %s at epoch %zu</text>\n",
            x, x, x,
            x < 30   ? "start"
            : x > 70 ? "end"
                     : "middle",
            metric_numeral(figure_at(plot, VALIDATION, plot->best)).text, plot->best);
}

static bool write_plot(plot plot, const char *title, unsigned lines)
{
    plot.lines = lines;
    if (!choose_scale(&plot))
        return false;
    size_t widest = 0;
    for (int step = 0; step <= plot.steps; step++)
        widest = larger(widest, strlen(value_numeral(tick_at(&plot, step)).text));
    fprintf(plot.out, "<div class='card'><h3>%s</h3><small>", title);
    for (line line = 0; line < LINES; line++)
        if (lines & LINE(line))
            fprintf(plot.out, "<i class='key %s'></i>%s&emsp;", class_of(line),
                    line == VALIDATION ? "validation" : "training");
    fprintf(plot.out,
            "</small>\n<div class='plot' style='--margin:%zupx'><svg role='img' aria-label='%s by "
            "epoch'>\n",
            8 * widest + 8, title);
    write_axes(&plot);
    if (lines & LINE(VALIDATION))
        mark_best(&plot);
    for (line line = 0; line < LINES; line++)
        if (lines & LINE(line))
            write_line(&plot, line);
    fputs("</svg></div></div>\n", plot.out);
    return true;
}

static size_t best_epoch(const cofi_settings *settings, const curve_point *points, size_t epochs)
{
    size_t best = 0;
    double least = INFINITY;
    for (size_t epoch = 1; epoch <= epochs; epoch++) {
        double loss = metric_as_loss(settings, points[epoch - 1].validation);
        if (isfinite(loss) && loss < least) {
            least = loss;
            best = epoch;
        }
    }
    return best;
}

void curve_write(FILE *out, const cofi_info *info, const curve_point *points, size_t epochs)
{
    const cofi_settings *settings = &info->settings;
    plot plot = {out, points, epochs, best_epoch(settings, points, epochs)};
    unsigned validation = plot.best ? LINE(VALIDATION) : 0;
    bool is_by_rmse = strcmp(metric_name(settings), "rmse") == 0;

    if (info->complete && info->best_epoch)
        fprintf(out, "<p>The model is that of epoch %d, which did best in validation.</p>\n",
                info->best_epoch);
    else if (!validation)
        fputs("<p>Train with <code>--holdout</code> or <code>--validate</code> to see how each "
              "epoch does on ratings that it has not seen.</p>\n",
              out);
    if (info->epochs_done > CURVE_EPOCHS)
        fprintf(out, "<p>Only the first %d epochs are recorded.</p>\n", CURVE_EPOCHS);
    fputs("<div class='cards'>\n", out);
    bool has_any = !is_by_rmse && write_plot(plot, metric_title(settings), validation);
    has_any |= write_plot(plot, "RMSE", LINE(TRAINING) | (is_by_rmse ? validation : 0));
    has_any |= write_plot(plot, "Objective", LINE(COST));
    fputs(has_any ? "</div>\n" : "<p class='card'>No epoch has a figure to plot.</p></div>\n", out);
}
