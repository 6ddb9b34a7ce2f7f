/* Early stopping. The best epoch's parameters wait in a plane after the solver's own. */
#ifndef TRAIN_PATIENCE_H
#define TRAIN_PATIENCE_H

#include "train/training.h"

/* After each epoch: keeps it if it is the best, and brings the best back if the run ends here. */
bool patience_judge(training *training, double figure, cofi_error *error);

/* Takes the parameters as they are for the best, as where a finished run is extended. */
bool patience_keep(training *training, cofi_error *error);

#endif
