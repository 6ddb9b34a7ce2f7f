/* What only the library needs of the formats of values. */
#ifndef BASE_FORMAT_H
#define BASE_FORMAT_H

#include <cofi/format.h>

/* The text that cofi_format_csv was given, from its cell without the quotes. */
cofi_text csv_without_guard(cofi_text cell);

#endif
