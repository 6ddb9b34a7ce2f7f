/* Immutable copies of the factors. */
#ifndef MODEL_CHECKPOINT_H
#define MODEL_CHECKPOINT_H

#include "base/job.h"
#include "model/factors.h"
#include "model/record.h"

/* The learning curve follows the blocks. A figure that an epoch lacks is NAN. */
typedef struct {
    float train_rmse, validation, cost;
} curve_point;

enum { CURVE_EPOCHS = 10000 };

/*
 * Writes and syncs the first `written->planes` planes, and fills in the name and the digest,
 * for the caller to commit. Fails with COFI_DIVERGED if any value is not finite.
 */
bool checkpoint_write(const factors *factors, float mean, const buffer *curve, folder *folder,
                      int threads, checkpoint *written, cofi_error *error);

pack *checkpoint_open_one(const file *folder, const checkpoint *checkpoint, factor_shape shape,
                          cofi_error *error);

/*
 * Opens the newest of the run's checkpoints that is intact, with a notice if that is not the
 * newest of all, and sets `*which`. `manifest` is what the run was read from.
 */
pack *checkpoint_open(const file *folder, const json_t *manifest, const run_record *run,
                      const store *store, const job *job, int *which, cofi_error *error);

bool checkpoint_load(const pack *saved, const factors *factors, int threads, cofi_error *error);
bool checkpoint_read_curve(const pack *saved, buffer *curve, cofi_error *error);

#endif
