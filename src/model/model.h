#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

#include "model/record.h"

#include <cofi/model.h>

/* Every file is open, so a writer that drops them takes nothing away. */
struct cofi_model {
    cofi_settings settings;
    store *store;
    pack *factors;
};

#endif
