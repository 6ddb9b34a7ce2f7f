/* Keeps a split from writing over what it reads. */
#ifndef JOBS_SPLIT_PATHS_H
#define JOBS_SPLIT_PATHS_H

#include <cofi/store.h>

/* Refuses an input that is missing, and an output that is the other or an input by any name. */
bool check_split_paths(const cofi_input *ratings, const char *train, const char *test,
                       cofi_error *error);

#endif
