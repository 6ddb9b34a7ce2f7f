/* One line on standard error, with the rate and the time left. All zeros is a fresh one. */
#ifndef PROGRAM_PROGRESS_BAR_H
#define PROGRAM_PROGRESS_BAR_H

#include <cofi/common.h>

typedef struct {
    cofi_progress first; /* of the current stage */
    double first_at, drawn_at;
    bool visible;
} progress_bar;

void progress_bar_update(progress_bar *bar, const cofi_progress *progress);
void progress_bar_clear(progress_bar *bar);

#endif
