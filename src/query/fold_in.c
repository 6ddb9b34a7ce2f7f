#include "query/fold_in.h"

#include "sweep/least_squares.h"

size_t fold_in_state_bytes(const cofi_model *model)
{
    return least_squares_state_bytes(model->settings.rank);
}

bool fold_in(const cofi_model *model, sweep *sweep, factor_block rows, const tile *ratings,
             cofi_error *error)
{
    least_squares fit = least_squares_for(&model->settings, &model->store->record.info);
    row_task task = least_squares_task(&fit);
    return sweep_rows(sweep, &task, (strip_source){USERS, .given = ratings}, &rows, &(double){0},
                      error);
}
