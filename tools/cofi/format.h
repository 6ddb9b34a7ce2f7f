/* Values as text. Whatever bytes an id has, they stay text in each format. */
#ifndef PROGRAM_FORMAT_H
#define PROGRAM_FORMAT_H

#include <cofi/store.h>

/* Each of these writes at most this much at `out`, and returns the end of it. */
enum { MOST_FORMATTED_BYTES = 6 * COFI_MAX_ID_BYTES + 8 };

char *format_for_json(char *out, cofi_text text);
char *format_for_terminal(char *out, cofi_text text);

char *format_real(char *out, double number, int digits);

/* Like format_real with seven digits, but several times faster for the usual size of a rating. */
char *format_score(char *out, double score);

#endif
