/* Standard error, signals and the exit status: the program's side of a cofi_runtime. */
#ifndef PROGRAM_CONSOLE_H
#define PROGRAM_CONSOLE_H

#include <cofi/cofi.h>

enum { EXIT_USAGE = 2 };

/* Catches SIGINT and SIGTERM, and points the callbacks at the progress bar and at messages. */
void console_attach(cofi_runtime *runtime, bool quiet);

/* A message, unless --quiet was given. */
__attribute__((format(printf, 1, 2))) void console_say(const char *format, ...);

/* Clears the progress bar, so that results can go to the same terminal. */
void console_clear(void);

/* Whether output to `path` would be shown on a terminal. */
bool console_shows(const char *path);

bool console_interrupted(void);

/* Reports a failure, and returns the exit status. */
int console_finish(cofi_status status, const cofi_error *error);

#endif
