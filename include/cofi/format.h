/* Values as text, whatever the locale. A call returns the end of its text, and adds no zero. */
#ifndef COFI_FORMAT_H
#define COFI_FORMAT_H

#include <cofi/common.h>

/* A cell that stays text in a spreadsheet. It needs room for twice the text and 4 bytes. */
COFI_API char *cofi_format_csv(char *out, cofi_text text);

/* The same without the guard against formulas, so that it reads back as the same text. */
COFI_API char *cofi_format_csv_exact(char *out, cofi_text text);

enum { COFI_NUMBER_BYTES = 24 }; /* room for either of these */

COFI_API char *cofi_format_whole(char *out, uint64_t number);

/* In few digits, which read back as the same float. */
COFI_API char *cofi_format_float(char *out, float number);

#endif
