/* Allocation that reports its own failure, and a byte array that grows. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

/* Zeroed. Release it with free. */
void *allocate(size_t count, size_t size, cofi_error *error);

/* The same, aligned to a cache line. */
void *allocate_aligned(size_t size, cofi_error *error);

/* Zeroed, on huge pages where the system has them, and resident only once touched. */
void *allocate_pages(size_t size, cofi_error *error);
void free_pages(void *pages, size_t size);

/* Hands freed memory back to the system, so that the next phase of a job has the whole budget. */
void memory_trim(void);

/* All zeros is an empty buffer. */
typedef struct {
    void *data;
    size_t size, capacity;
} buffer;

bool buffer_grow(buffer *buffer, size_t capacity, cofi_error *error);
void buffer_free(buffer *buffer);

static inline bool buffer_reserve(buffer *buffer, size_t capacity, cofi_error *error)
{
    return (buffer->data && capacity <= buffer->capacity) || buffer_grow(buffer, capacity, error);
}

/* Sets the size, keeping the contents, and returns the data. */
static inline void *buffer_resize(buffer *buffer, size_t size, cofi_error *error)
{
    if (!buffer_reserve(buffer, size, error))
        return NULL;
    buffer->size = size;
    return buffer->data;
}

/* Adds `size` bytes for the caller to fill, and returns the first. */
static inline void *buffer_extend(buffer *buffer, size_t size, cofi_error *error)
{
    char *data = buffer_resize(buffer, buffer->size + size, error);
    return data ? data + buffer->size - size : NULL;
}

static inline bool buffer_append(buffer *buffer, const void *bytes, size_t size, cofi_error *error)
{
    void *room = buffer_extend(buffer, size, error);
    if (room && size)
        memcpy(room, bytes, size);
    return room;
}

#endif
