/* What every call shares: how it fails, what it may use, and how it reports progress. */
#ifndef COFI_COMMON_H
#define COFI_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COFI_VERSION "0.1.0"

#ifdef __cplusplus
#define COFI_API extern "C" __attribute__((visibility("default")))
#else
#define COFI_API __attribute__((visibility("default")))
#endif

typedef enum {
    COFI_OK,
    COFI_BAD_ARGUMENT, /* an option is out of range, or contradicts another */
    COFI_BAD_INPUT,    /* ratings, ids or parameters cannot be used as they are */
    COFI_DAMAGED,      /* a store or model does not hold what was written to it */
    COFI_UNSUPPORTED,  /* a newer format, or hardware that is not here */
    COFI_EXISTS,       /* the output is already there, or is being written */
    COFI_NO_MEMORY,    /* the budget is too small, or an allocation failed */
    COFI_SYSTEM,       /* the operating system or the device refused */
    COFI_DIVERGED,     /* training found no stable learning rate */
    COFI_CANCELLED,    /* the progress callback asked to stop */
} cofi_status;

/*
 * Filled by a call that fails. The message is one line that is safe to show on a terminal. It names
 * options as the program does: --skip-bad-rows is `skip_bad_rows`.
 */
typedef struct {
    cofi_status status;
    char message[1024];
} cofi_error;

/* Bytes that need not be UTF-8 or end in a zero. */
typedef struct {
    const char *bytes;
    size_t size;
} cofi_text;

typedef struct {
    const char *stage; /* "reading", "training", ... */
    const char *unit;  /* what `done` counts */
    uint64_t done;
    uint64_t total; /* 0 when unknown */
} cofi_progress;

enum { COFI_MAX_THREADS = 1024 };

/*
 * What a call may use, and whom it tells. All zeros, or a NULL pointer, gives the defaults.
 * Neither limit changes a result, and each call has its own. The caller's memory is not counted.
 * Callbacks run one at a time, on any of the call's threads.
 */
typedef struct {
    int threads;   /* at most this many; 0 follows the affinity mask and the CPU quota */
    size_t memory; /* bound on the call's resident bytes; 0 suits the memory that is available */
    bool (*on_progress)(void *context, const cofi_progress *progress); /* false cancels */
    void (*on_notice)(void *context, const char *message);
    void *context;
} cofi_runtime;

/* Replaces, in place, each byte that a terminal could take for a command with '?'. */
COFI_API void cofi_make_printable(char *bytes, size_t size);

#endif
