/* Taking new ratings into a trained model, and taking users and items out of it. */
#ifndef COFI_UPDATE_H
#define COFI_UPDATE_H

#include <cofi/train.h>

typedef struct {
    /* These lose their ratings, titles and factors, also where the new ratings mention them. */
    cofi_ids remove_users, remove_items;
    int epochs;            /* 0 chooses them by the solver and by how much has changed */
    cofi_input validation; /* scored after each epoch, unless its path is NULL */
    bool force;            /* replace an existing model, in one step once the new one is whole */
    cofi_run_options run;
} cofi_update_options;

COFI_API cofi_update_options cofi_update_defaults(void);

/*
 * Writes the model folder `next`: the model at `path` with `ratings` merged in, trained briefly
 * from its own factors with its own settings. With `force`, `next` may be `path`.
 *
 * An input whose content the model already holds is skipped with a notice, and a call that is
 * repeated finishes what the first began. `ratings`, or just its path, may be NULL when there is
 * something else to do. Unless `model` is NULL, it receives the new model, open.
 */
COFI_API cofi_status cofi_update(const char *path, const cofi_input *ratings, const char *next,
                                 const cofi_update_options *options, cofi_model **model,
                                 cofi_error *error);

#endif
