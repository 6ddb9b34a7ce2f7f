/* Keeps a job from writing over what it reads. cofi_output_check is the public part. */
#ifndef INPUT_OVERWRITE_H
#define INPUT_OVERWRITE_H

#include <cofi/output.h>

/* Whether two paths lead to one file, which need not exist yet. */
bool outputs_are_same(const char *a, const char *b);

#endif
