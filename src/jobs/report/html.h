/* The pieces of a page. A failure to write shows when the stream is closed. */
#ifndef JOBS_REPORT_HTML_H
#define JOBS_REPORT_HTML_H

#include <cofi/common.h>

#include <stdio.h>

extern const char html_style[];

/* Any bytes, as text. Those that are not UTF-8 are taken as Latin-1, and controls are pictured. */
void html_text(FILE *out, cofi_text text);
void html_string(FILE *out, const char *string);

void html_base64(FILE *out, const void *bytes, size_t size);

/* A number as it is shown. Call these among the arguments of the call that prints them. */
typedef struct {
    char text[32];
} numeral;

numeral whole_numeral(uint64_t number); /* 12,345 */
numeral value_numeral(double number);   /* a rating or a count: 3.5 or 12,345 */
numeral metric_numeral(double number);  /* 0.8700, or a dash for NAN */

#endif
