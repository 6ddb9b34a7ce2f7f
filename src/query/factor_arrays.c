#include <cofi/factors.h>

#include "query/score.h"

#include <sys/mman.h>

typedef struct {
    cofi_factors arrays; /* first, so that the caller's pointer is also this one */
    char *file;
    size_t bytes;
} mapping;

static bool map(mapping *mapped, const pack *saved, cofi_error *error)
{
    char *file = mmap(NULL, saved->name.bytes, PROT_READ, MAP_SHARED, saved->file->fd, 0);
    if (file == MAP_FAILED)
        return fail_errno(error, "cannot map %s", saved->file->path);
    *mapped = (mapping){.file = file, .bytes = saved->name.bytes};
    return true;
}

static cofi_rows rows_of(const cofi_model *model, side side, const char *file)
{
    factor_shape shape = model_shape(model);
    size_t first = shape_number(shape, (block_id){side});
    const pack_part *parts = model->factors->parts;
    const row_terms *terms = (const void *)(file + parts[saved_part(first, BLOCK_TERMS)].offset);
    uint64_t count = 0;
    for (uint32_t block = 0; block < shape.store->grid.blocks[side]; block++)
        count += store_rows(shape.store, side, block);
    return (cofi_rows){count, (const void *)(file + parts[saved_part(first, BLOCK_FACTORS)].offset),
                       &terms->bias, shape_stride(shape), sizeof *terms / sizeof(float)};
}

cofi_status cofi_factors_open(const cofi_model *model, cofi_factors **factors, cofi_error *error)
{
    mapping *mapped = allocate(1, sizeof *mapped, error);
    *factors = NULL;
    if (!mapped || !pack_verify(model->factors, error) || !map(mapped, model->factors, error)) {
        free(mapped);
        return error->status;
    }
    scorer scorer = model_scorer(model);
    mapped->arrays = (cofi_factors){.rank = model->settings.rank,
                                    .users = rows_of(model, USERS, mapped->file),
                                    .items = rows_of(model, ITEMS, mapped->file),
                                    .mean = scorer.mean,
                                    .min = scorer.min,
                                    .max = scorer.max};
    *factors = &mapped->arrays;
    return COFI_OK;
}

void cofi_factors_close(cofi_factors *factors)
{
    mapping *mapped = (mapping *)factors;
    if (mapped)
        munmap(mapped->file, mapped->bytes);
    free(mapped);
}
