/* Inside the library, a function that can fail returns false or NULL and fills a cofi_error. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <cofi/common.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

PRINTF_LIKE(3) void error_set(cofi_error *error, cofi_status status, const char *format, ...);

/* Appends the description of errno. */
PRINTF_LIKE(2) void error_set_errno(cofi_error *error, const char *format, ...);

/* Expressions that are false, so that `return fail(...)` and `ok || fail(...)` read naturally. */
#define fail(...) (error_set(__VA_ARGS__), false)
#define fail_errno(...) (error_set_errno(__VA_ARGS__), false)
#define fail_damaged(error, path, what) fail(error, COFI_DAMAGED, "%s is damaged: %s", path, what)
#define fail_memory(error) fail(error, COFI_NO_MEMORY, "out of memory")

static inline cofi_status status_of(bool ok, const cofi_error *error)
{
    return ok ? COFI_OK : error->status;
}

#endif
