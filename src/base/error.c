#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void cofi_make_printable(char *bytes, size_t size)
{
    unsigned char *text = (unsigned char *)bytes;
    for (size_t i = 0; i < size; i++) {
        /* U+0080 to U+009F are control characters too. */
        if (text[i] == 0xC2 && i + 1 < size && text[i + 1] >= 0x80 && text[i + 1] <= 0x9F)
            text[i] = text[i + 1] = '?';
        else if (text[i] < ' ' || text[i] == 0x7F)
            text[i] = '?';
    }
}

void error_set(cofi_error *error, cofi_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    cofi_make_printable(error->message, strlen(error->message));
    error->status = status;
}

void error_set_errno(cofi_error *error, const char *format, ...)
{
    int cause = errno;
    char action[sizeof error->message], description[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(action, sizeof action, format, arguments);
    va_end(arguments);
    error_set(error, cause == ENOMEM ? COFI_NO_MEMORY : COFI_SYSTEM, "%s: %s", action,
              strerror_r(cause, description, sizeof description));
}
