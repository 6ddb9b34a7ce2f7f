#include "train/training.h"

#include "base/arithmetic.h"
#include "store/id_table.h"
#include "store/tile_read.h"
#include "train/validation.h"

/*
 * Blocks are worth more than decoded tiles. But unless all of them fit, Theta only passes through,
 * and room for more than X and one window of Theta would lie idle.
 */
static size_t useful_capacity(factor_shape shape, size_t available, size_t threads)
{
    size_t all = shape_capacity(shape, SIZE_MAX, SIZE_MAX);
    size_t passing = shape_capacity(shape, WINDOW_BLOCKS + threads, SIZE_MAX);
    return all <= available ? all : smaller(passing, available);
}

bool workspace_open(training *training, cofi_error *error)
{
    const store *store = training->store;
    factor_shape shape = {store, training->run->settings.rank};
    const kernels *kernels = kernels_get(training->run->settings.kernel);
    size_t pair_of_blocks = shape_capacity(shape, 1, 1);
    size_t scratch = tile_reader_memory(store) + larger(ID_READER_BYTES, VALIDATION_THREAD_BYTES);
    allowance granted;
    if (!job_plan(&training->job, 0, pair_of_blocks + scratch, &granted, error))
        return false;

    size_t threads = (size_t)granted.threads, available = granted.spare + threads * pair_of_blocks;
    size_t capacity = useful_capacity(shape, available, threads);
    training->threads = granted.threads;
    return (training->factors = factors_create(shape, training->folder, capacity, error)) &&
           (training->executor = cpu_executor_open(training->factors, kernels, granted.threads,
                                                   available - capacity, error));
}

void training_close(training *training)
{
    if (training->executor)
        training->executor->close(training->executor);
    factors_close(training->factors);
    pack_close(training->validation);
    store_close(training->store);
    folder_close(training->folder);
    memory_trim();
}
