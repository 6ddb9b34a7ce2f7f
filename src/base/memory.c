#include "base/memory.h"

#include "base/arithmetic.h"

#include <malloc.h>
#include <sys/mman.h>

void *allocate(size_t count, size_t size, cofi_error *error)
{
    void *memory = calloc(larger(count, 1), size);
    return memory || fail_memory(error) ? memory : NULL;
}

void *allocate_aligned(size_t size, cofi_error *error)
{
    void *memory = aligned_alloc(64, round_up(size, 64));
    return memory || fail_memory(error) ? memset(memory, 0, size) : NULL;
}

static void *map_zeros(size_t size)
{
    return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

void *allocate_pages(size_t size, cofi_error *error)
{
    void *pages = map_zeros(size);
    if (pages == MAP_FAILED) {
        error_set_errno(error, "cannot reserve %zu bytes", size);
        return NULL;
    }
    madvise(pages, size, MADV_HUGEPAGE);
    return pages;
}

void free_pages(void *pages, size_t size)
{
    if (pages)
        munmap(pages, size);
}

void memory_trim(void)
{
    malloc_trim(0);
}

/*
 * A large buffer is a mapping of its own. It then grows without a copy and leaves the resident
 * set when it is freed, neither of which malloc promises.
 */
static bool is_mapping(size_t capacity)
{
    return capacity >= MIB;
}

static void *grow_mapping(buffer *buffer, size_t capacity)
{
    bool was_mapping = is_mapping(buffer->capacity);
    void *data = was_mapping ? mremap(buffer->data, buffer->capacity, capacity, MREMAP_MAYMOVE)
                             : map_zeros(capacity);
    if (data == MAP_FAILED)
        return NULL;
    if (!was_mapping && buffer->data) {
        memcpy(data, buffer->data, buffer->size);
        free(buffer->data);
    }
    return data;
}

bool buffer_grow(buffer *buffer, size_t capacity, cofi_error *error)
{
    capacity = larger(capacity, buffer->capacity + buffer->capacity / 2 + 64);
    void *data =
        is_mapping(capacity) ? grow_mapping(buffer, capacity) : realloc(buffer->data, capacity);
    if (!data)
        return fail_memory(error);
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void buffer_free(buffer *buffer)
{
    if (is_mapping(buffer->capacity))
        free_pages(buffer->data, buffer->capacity);
    else
        free(buffer->data);
    memset(buffer, 0, sizeof *buffer);
}
