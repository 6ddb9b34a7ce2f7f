/*
 * Any number of byte streams, called buckets, in one scratch file: the means of every external
 * sort. A bucket has a buffer of one chunk, so what fits there never reaches the file.
 */
#ifndef BASE_SPOOL_H
#define BASE_SPOOL_H

#include "base/folder.h"

typedef struct spool spool;

enum { SPOOL_LEAST_CHUNK = 512, SPOOL_MOST_CHUNK = 256 * 1024 };

/* The least `memory` that spool_create can keep to. */
size_t spool_least_memory(size_t buckets);

spool *spool_create(folder *folder, size_t buckets, size_t memory, cofi_error *error);
void spool_close(spool *spool);

/* By one thread at a time. */
bool spool_append(spool *spool, size_t bucket, const void *bytes, size_t size, cofi_error *error);

uint64_t spool_size(const spool *spool, size_t bucket);

/* Reads one bucket from its start. Once appending is over, each thread may have its own. */
typedef struct {
    uint64_t left; /* bytes not yet read */
    bool consumes; /* set this after rewinding to give up the disk space and page cache behind */
    const spool *spool;
    size_t bucket;
    uint64_t next_chunk;
    const char *at, *end;
    char *chunk;
} spool_cursor;

/* `cursor` is all zeros, or has been used on the same spool. */
void spool_rewind(spool_cursor *cursor, const spool *spool, size_t bucket);

/* `size` is at most `cursor->left`. */
bool spool_read(spool_cursor *cursor, void *bytes, size_t size, cofi_error *error);

void spool_cursor_free(spool_cursor *cursor);

#endif
