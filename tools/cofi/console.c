#include "console.h"

#include "progress_bar.h"

#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static atomic_int caught_signal;
static atomic_long caught_at;
static bool is_quiet, shows_bar;
static progress_bar bar;

/* timeout and others deliver a signal twice, so only a later Ctrl-C gives up the checkpoint. */
static void catch_signal(int number)
{
    long now = time(NULL);
    if (!atomic_exchange(&caught_signal, number))
        caught_at = now;
    else if (number == SIGINT && caught_at && now - caught_at > 1)
        _exit(128 + number);
}

static bool on_progress(void *context, const cofi_progress *progress)
{
    (void)context;
    if (shows_bar)
        progress_bar_update(&bar, progress);
    return !console_interrupted();
}

static void on_notice(void *context, const char *message)
{
    (void)context;
    console_say("%s", message);
}

void console_attach(cofi_runtime *runtime, bool quiet)
{
    const char *terminal = getenv("TERM");
    is_quiet = quiet;
    shows_bar = !quiet && isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    runtime->on_progress = on_progress;
    runtime->on_notice = on_notice;

    struct sigaction action = {.sa_handler = catch_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    signal(SIGXFSZ, SIG_IGN); /* the write then fails, with a message */
}

void console_say(const char *format, ...)
{
    if (is_quiet)
        return;
    char message[2 * sizeof(cofi_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    cofi_make_printable(message, strlen(message));
    console_clear();
    fprintf(stderr, "cofi: %s\n", message);
}

void console_clear(void)
{
    progress_bar_clear(&bar);
}

bool console_shows(const char *path)
{
    return strcmp(path, "-") == 0 && isatty(STDOUT_FILENO);
}

bool console_interrupted(void)
{
    return caught_signal;
}

int console_finish(cofi_status status, const cofi_error *error)
{
    console_clear();
    if (status == COFI_OK)
        return EXIT_SUCCESS;
    fprintf(stderr, "cofi: %s\n", error->message);
    if (status == COFI_CANCELLED && caught_signal)
        return 128 + caught_signal;
    return status == COFI_BAD_ARGUMENT ? EXIT_USAGE : EXIT_FAILURE;
}
