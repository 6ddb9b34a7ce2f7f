/* Stands in for the rest of this folder in a build without CUDA. */
#include "train/executor.h"

bool cuda_check(cofi_error *error)
{
    return fail(error, COFI_UNSUPPORTED, "cannot use a GPU: this cofi was built without CUDA");
}

size_t cuda_host_memory(const store *store)
{
    (void)store;
    return 0;
}

executor *cuda_executor_open(const factors *factors, size_t card_bytes, int threads, size_t spare,
                             cofi_error *error)
{
    (void)factors, (void)card_bytes, (void)threads, (void)spare;
    cuda_check(error);
    return NULL;
}
