#include "model/checkpoint.h"

#include "base/checksum.h"
#include "base/pipeline.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    const factors *factors;
    pack_writer *writer;
    uint64_t terms_at; /* where those of the next block go */
    XXH3_state_t digest;
    struct {
        bool held;
        block_id id;
        factor_block block;
        XXH128_hash_t digest;
    } lanes[COFI_MAX_THREADS];
} saving;

static bool all_finite(const float *values, size_t count)
{
    int bad = 0;
    for (size_t i = 0; i < count; i++)
        bad |= !(fabsf(values[i]) < INFINITY);
    return !bad;
}

/* The digest covers what was learned: no padding, and no term but the bias. */
static bool examine_block(void *context, turn *turn, cofi_error *error)
{
    saving *saving = context;
    factor_shape shape = saving->factors->shape;
    block_id id = saving->lanes[turn->lane].id = shape_block(shape, turn->number);
    factor_block *block = &saving->lanes[turn->lane].block;
    if (!factors_acquire(saving->factors, id, TO_READ, block, error))
        return false;
    saving->lanes[turn->lane].held = true;

    XXH3_state_t digest;
    XXH3_128bits_reset(&digest);
    for (size_t row = 0; row < block->count; row++) {
        const float *values = block->rows + row * block->stride, *bias = &block->terms[row].bias;
        if (!all_finite(values, block->stride) || !all_finite(bias, 1))
            return fail(error, COFI_DIVERGED, "the factors are not finite");
        XXH3_128bits_update(&digest, values, (size_t)shape.rank * sizeof *values);
        XXH3_128bits_update(&digest, bias, sizeof *bias);
    }
    saving->lanes[turn->lane].digest = XXH3_128bits_digest(&digest);
    return true;
}

static void release_lane(saving *saving, int lane)
{
    if (saving->lanes[lane].held)
        factors_release(saving->factors, saving->lanes[lane].id);
    saving->lanes[lane].held = false;
}

static bool write_block(void *context, turn *turn, cofi_error *error)
{
    saving *saving = context;
    const factor_block *block = &saving->lanes[turn->lane].block;
    block_id id = saving->lanes[turn->lane].id;
    size_t factor_bytes = shape_part_bytes(saving->factors->shape, id, BLOCK_FACTORS),
           term_bytes = shape_part_bytes(saving->factors->shape, id, BLOCK_TERMS);
    if (id.plane == PARAMETERS)
        XXH3_128bits_update(&saving->digest, &saving->lanes[turn->lane].digest,
                            sizeof(XXH128_hash_t));
    bool ok = pack_put(saving->writer, saved_part(turn->number, BLOCK_FACTORS), block->rows,
                       factor_bytes, block->count, error) &&
              pack_put_at(saving->writer, saving->terms_at, saved_part(turn->number, BLOCK_TERMS),
                          block->terms, term_bytes, block->count, error);
    saving->terms_at += term_bytes;
    release_lane(saving, turn->lane);
    return ok;
}

static factor_shape saved_shape(factor_shape shape, const checkpoint *checkpoint)
{
    shape.planes = (size_t)checkpoint->planes;
    return shape;
}

static uint64_t end_of_factors(factor_shape shape)
{
    uint64_t end = PACK_FIRST_OFFSET;
    for (size_t i = 0; i < shape_blocks(shape); i++)
        end += shape_part_bytes(shape, shape_block(shape, i), BLOCK_FACTORS);
    return end;
}

bool checkpoint_write(const factors *factors, float mean, const buffer *curve, folder *folder,
                      int threads, checkpoint *written, cofi_error *error)
{
    factor_shape shape = saved_shape(factors->shape, written);
    size_t blocks = shape_blocks(shape), curve_part = BLOCK_PARTS * blocks;
    saving saving = {factors, pack_create(folder, "factors", error), end_of_factors(shape)};
    XXH3_128bits_reset(&saving.digest);
    XXH3_128bits_update(&saving.digest, &mean, sizeof mean);
    factors_plan_scan(factors, blocks, threads);
    bool ok =
        saving.writer &&
        pipeline_run((pipeline){NULL, examine_block, write_block, &saving}, blocks, threads,
                     error) &&
        (curve->size == 0 || pack_put_at(saving.writer, saving.terms_at, curve_part, curve->data,
                                         curve->size, curve->size / sizeof(curve_point), error)) &&
        pack_finish(saving.writer, curve_part + 1, &written->factors, error);
    for (int lane = 0; lane < threads; lane++)
        release_lane(&saving, lane);
    pack_writer_close(saving.writer);
    XXH128_hash_t digest = XXH3_128bits_digest(&saving.digest);
    snprintf(written->digest, sizeof written->digest, "%016" PRIx64 "%016" PRIx64, digest.high64,
             digest.low64);
    return ok;
}

pack *checkpoint_open_one(const file *folder, const checkpoint *checkpoint, factor_shape shape,
                          cofi_error *error)
{
    pack *saved = pack_open(folder, &checkpoint->factors, error);
    if (saved && factors_fit(saved_shape(shape, checkpoint), saved, error))
        return saved;
    pack_close(saved);
    return NULL;
}

pack *checkpoint_open(const file *folder, const json_t *manifest, const run_record *run,
                      const store *store, const job *job, int *which, cofi_error *error)
{
    factor_shape shape = {store, run->settings.rank};
    const checkpoint *previous = &run->checkpoints[PREVIOUS];
    *which = NEWEST;
    pack *saved = checkpoint_open_one(folder, &run->checkpoints[NEWEST], shape, error);
    /* Blocks are checked as they are used, which is too late to fall back. */
    if (!checkpoint_exists(previous) || (saved && pack_verify(saved, error)))
        return saved;
    pack_close(saved);
    if (error->status != COFI_DAMAGED || !manifest_is_current(folder, manifest))
        return NULL;
    job_notice(job, "%s; using the checkpoint before it, with %d epochs done", error->message,
               previous->state.epoch);
    *which = PREVIOUS;
    return checkpoint_open_one(folder, previous, shape, error);
}

typedef struct {
    const pack *saved;
    const factors *factors;
} loading;

static bool load_part(const pack *saved, size_t part, void *to, cofi_error *error)
{
    return file_read(saved->file, to, saved->parts[part].size, saved->parts[part].offset, error) &&
           pack_check_once(saved, part, to, error);
}

static bool load_block(void *context, turn *turn, cofi_error *error)
{
    const loading *loading = context;
    block_id id = shape_block(loading->factors->shape, turn->number);
    factor_block block;
    if (!factors_acquire(loading->factors, id, TO_WRITE, &block, error))
        return false;
    bool ok =
        load_part(loading->saved, saved_part(turn->number, BLOCK_FACTORS), block.rows, error) &&
        load_part(loading->saved, saved_part(turn->number, BLOCK_TERMS), block.terms, error);
    factors_release(loading->factors, id);
    return ok;
}

bool checkpoint_load(const pack *saved, const factors *factors, int threads, cofi_error *error)
{
    if (saved_blocks(saved) > shape_blocks(factors->shape))
        return fail_damaged(error, saved->file->path, "it has more planes than its solver");
    for (size_t number = 0; number < saved_blocks(saved); number++)
        pager_discard(factors->pager, number);
    factors_plan_scan(factors, saved_blocks(saved), threads);
    return pipeline_run((pipeline){NULL, load_block, NULL, &(loading){saved, factors}},
                        saved_blocks(saved), threads, error);
}

bool checkpoint_read_curve(const pack *saved, buffer *curve, cofi_error *error)
{
    curve->size = 0;
    return saved->parts[saved->count - 1].size == 0 ||
           pack_read(saved, saved->count - 1, curve, error);
}
