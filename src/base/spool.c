#include "base/spool.h"

#include "base/arithmetic.h"
#include "base/memory.h"

/*
 * A bucket's chunks form a list in the file. Each ends in the offset of the next, which is
 * reserved before it is needed, so that memory does not grow with the data.
 */
typedef struct {
    uint64_t first_chunk, next_chunk;
    uint64_t written; /* bytes in the file */
    size_t buffered;
} bucket_state;

struct spool {
    file *file;
    uint64_t end;
    size_t chunk_bytes, payload_bytes;
    char *buffers;
    size_t count;
    bucket_state buckets[];
};

size_t spool_least_memory(size_t buckets)
{
    return buckets * (sizeof(bucket_state) + SPOOL_LEAST_CHUNK);
}

spool *spool_create(folder *folder, size_t buckets, size_t memory, cofi_error *error)
{
    spool *spool = allocate(1, sizeof *spool + buckets * sizeof(bucket_state), error);
    if (!spool)
        return NULL;
    spool->count = buckets;
    spool->chunk_bytes = SPOOL_MOST_CHUNK;
    while (spool->chunk_bytes > SPOOL_LEAST_CHUNK &&
           buckets * (sizeof(bucket_state) + spool->chunk_bytes) > memory)
        spool->chunk_bytes /= 2;
    spool->payload_bytes = spool->chunk_bytes - sizeof(uint64_t);
    if ((spool->buffers = allocate_pages(buckets * spool->chunk_bytes, error)) &&
        (spool->file = folder_scratch(folder, error)))
        return spool;
    spool_close(spool);
    return NULL;
}

void spool_close(spool *spool)
{
    if (!spool)
        return;
    file_close(spool->file);
    free_pages(spool->buffers, spool->count * spool->chunk_bytes);
    free(spool);
}

static uint64_t reserve_chunk(spool *spool)
{
    spool->end += spool->chunk_bytes;
    return spool->end - spool->chunk_bytes;
}

static bool write_chunk(spool *spool, bucket_state *bucket, char *chunk, cofi_error *error)
{
    if (bucket->written == 0)
        bucket->first_chunk = bucket->next_chunk = reserve_chunk(spool);
    uint64_t offset = bucket->next_chunk;
    bucket->next_chunk = reserve_chunk(spool);
    memcpy(chunk + spool->payload_bytes, &bucket->next_chunk, sizeof(uint64_t));
    bucket->written += bucket->buffered;
    bucket->buffered = 0;
    return file_write(spool->file, chunk, spool->chunk_bytes, offset, error);
}

bool spool_append(spool *spool, size_t bucket, const void *bytes, size_t size, cofi_error *error)
{
    bucket_state *state = &spool->buckets[bucket];
    char *chunk = spool->buffers + bucket * spool->chunk_bytes;
    /* The processor cannot follow so many streams by itself. */
    __builtin_prefetch(chunk + state->buffered + 128, 1);
    for (size_t done = 0; done < size;) {
        size_t step = smaller(size - done, spool->payload_bytes - state->buffered);
        memcpy(chunk + state->buffered, (const char *)bytes + done, step);
        done += step;
        state->buffered += step;
        if (state->buffered == spool->payload_bytes && !write_chunk(spool, state, chunk, error))
            return false;
    }
    return true;
}

uint64_t spool_size(const spool *spool, size_t bucket)
{
    return spool->buckets[bucket].written + spool->buckets[bucket].buffered;
}

void spool_rewind(spool_cursor *cursor, const spool *spool, size_t bucket)
{
    *cursor = (spool_cursor){.left = spool_size(spool, bucket),
                             .spool = spool,
                             .bucket = bucket,
                             .next_chunk = spool->buckets[bucket].first_chunk,
                             .chunk = cursor->chunk};
}

static bool refill(spool_cursor *cursor, cofi_error *error)
{
    const spool *spool = cursor->spool;
    if (cursor->left <= spool->buckets[cursor->bucket].buffered) {
        cursor->at = spool->buffers + cursor->bucket * spool->chunk_bytes;
        cursor->end = cursor->at + cursor->left;
        return true;
    }
    if ((!cursor->chunk && !(cursor->chunk = allocate(1, spool->chunk_bytes, error))) ||
        !file_read(spool->file, cursor->chunk, spool->chunk_bytes, cursor->next_chunk, error))
        return false;
    if (cursor->consumes)
        fallocate(spool->file->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                  (off_t)cursor->next_chunk, (off_t)spool->chunk_bytes);
    cursor->at = cursor->chunk;
    cursor->end = cursor->at + spool->payload_bytes;
    memcpy(&cursor->next_chunk, cursor->end, sizeof(uint64_t));
    return true;
}

bool spool_read(spool_cursor *cursor, void *bytes, size_t size, cofi_error *error)
{
    for (size_t done = 0; done < size;) {
        if (cursor->at == cursor->end && !refill(cursor, error))
            return false;
        size_t step = smaller(size - done, (size_t)(cursor->end - cursor->at));
        memcpy((char *)bytes + done, cursor->at, step);
        done += step;
        cursor->at += step;
        cursor->left -= step;
    }
    return true;
}

void spool_cursor_free(spool_cursor *cursor)
{
    free(cursor->chunk);
    cursor->chunk = NULL;
}
