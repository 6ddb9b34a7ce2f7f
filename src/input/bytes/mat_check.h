/* Before 1.5.29, matio takes a failed read or inflation for zeros, so cofi checks the file itself.
 */
#ifndef INPUT_BYTES_MAT_CHECK_H
#define INPUT_BYTES_MAT_CHECK_H

#include "base/error.h"

/* Fails unless each variable of a level 5 file is whole, and passes its checksum if it has one. */
bool mat_check(const char *path, const char *name, cofi_error *error);

#endif
