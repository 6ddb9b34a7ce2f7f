#include "progress_bar.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, LINE_BYTES = 160 };
static const double redraw_seconds = 0.1;

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static const char *abbreviated(double amount, char text[static 16])
{
    const char *prefix = " kMGT";
    for (; amount >= 999.5 && prefix[1]; prefix++)
        amount /= 1000;
    snprintf(text, 16, "%.3g%.*s", amount, *prefix != ' ', prefix);
    return text;
}

static void describe(const cofi_progress *now, double rate, char line[static LINE_BYTES])
{
    char speed[16], done[16];
    if (rate <= 0) {
        snprintf(line, LINE_BYTES, "%s", now->stage);
    } else if (now->done > now->total) {
        snprintf(line, LINE_BYTES, "%s  %s %s  %s/s", now->stage,
                 abbreviated((double)now->done, done), now->unit, abbreviated(rate, speed));
    } else {
        double part = (double)now->done / (double)now->total;
        long left = (long)((double)(now->total - now->done) / rate + 0.5);
        char bar[BAR_WIDTH + 1] = "";
        memset(bar, '#', (size_t)(part * BAR_WIDTH));
        snprintf(line, LINE_BYTES, "%s [%-*s] %3.0f%%  %s %s/s  %ld:%02ld left", now->stage,
                 BAR_WIDTH, bar, 100 * part, abbreviated(rate, speed), now->unit, left / 60,
                 left % 60);
    }
}

void progress_bar_update(progress_bar *bar, const cofi_progress *progress)
{
    double now = seconds_now();
    if (bar->first.stage != progress->stage || progress->done < bar->first.done) {
        bar->first = *progress;
        bar->first_at = now;
    }
    if (bar->visible && now - bar->drawn_at < redraw_seconds)
        return;

    char line[LINE_BYTES];
    double elapsed = now - bar->first_at;
    describe(progress, elapsed > 0 ? (double)(progress->done - bar->first.done) / elapsed : 0,
             line);
    /* A line that wrapped could not be drawn over. */
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : LINE_BYTES, line);
    bar->drawn_at = now;
    bar->visible = true;
}

void progress_bar_clear(progress_bar *bar)
{
    if (bar->visible)
        fputs("\r\033[K", stderr);
    bar->visible = false;
}
