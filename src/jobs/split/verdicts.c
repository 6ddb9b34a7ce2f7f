#include "jobs/split/verdicts.h"

#include "base/arithmetic.h"
#include "base/memory.h"

#include <pthread.h>

/* The spool has a bucket for each window of rows, which comes back as a bitmap. */
enum { WINDOW_ROWS = 1 << 22, GROUP_PLACES = 1024 };

struct verdicts {
    pthread_mutex_t lock;
    spool *places; /* in their windows, as uint32_t */
    spool_cursor cursor;
    uint64_t next_row;
    uint8_t window[WINDOW_ROWS / 8];
};

static size_t spool_memory(uint64_t rows)
{
    return spool_least_memory(divide_up(rows, WINDOW_ROWS)) + 256 * KIB;
}

size_t verdicts_memory(uint64_t rows)
{
    return sizeof(verdicts) + spool_memory(rows) + SPOOL_MOST_CHUNK;
}

verdicts *verdicts_create(folder *scratch, uint64_t rows, cofi_error *error)
{
    verdicts *verdicts = allocate(1, sizeof *verdicts, error);
    if (!verdicts)
        return NULL;
    verdicts->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    verdicts->places =
        spool_create(scratch, divide_up(rows, WINDOW_ROWS), spool_memory(rows), error);
    if (verdicts->places)
        return verdicts;
    free(verdicts);
    return NULL;
}

void verdicts_close(verdicts *verdicts)
{
    if (!verdicts)
        return;
    spool_cursor_free(&verdicts->cursor);
    spool_close(verdicts->places);
    free(verdicts);
}

bool verdicts_add(verdicts *verdicts, const uint64_t *tested, size_t count, cofi_error *error)
{
    bool ok = true;
    pthread_mutex_lock(&verdicts->lock);
    for (size_t i = 0; ok && i < count; i++) {
        uint32_t place = tested[i] % WINDOW_ROWS;
        ok = spool_append(verdicts->places, tested[i] / WINDOW_ROWS, &place, sizeof place, error);
    }
    pthread_mutex_unlock(&verdicts->lock);
    return ok;
}

static bool load_window(verdicts *verdicts, cofi_error *error)
{
    memset(verdicts->window, 0, sizeof verdicts->window);
    spool_rewind(&verdicts->cursor, verdicts->places, verdicts->next_row / WINDOW_ROWS);
    while (verdicts->cursor.left) {
        uint32_t places[GROUP_PLACES];
        size_t size = smaller(verdicts->cursor.left, sizeof places);
        if (!spool_read(&verdicts->cursor, places, size, error))
            return false;
        for (size_t i = 0; i < size / sizeof *places; i++)
            verdicts->window[places[i] / 8] |= (uint8_t)(1 << places[i] % 8);
    }
    return true;
}

bool verdicts_next(verdicts *verdicts, bool *tested, cofi_error *error)
{
    size_t place = verdicts->next_row % WINDOW_ROWS;
    if (place == 0 && !load_window(verdicts, error))
        return false;
    *tested = verdicts->window[place / 8] >> place % 8 & 1;
    verdicts->next_row++;
    return true;
}
