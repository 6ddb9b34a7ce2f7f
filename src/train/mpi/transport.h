/* All that cofi asks of MPI. A module supplies it, so that nothing else links to MPI. */
#ifndef TRAIN_MPI_TRANSPORT_H
#define TRAIN_MPI_TRANSPORT_H

#include <cofi/team.h>

/* A message on its way. Those between two processes that have the same tag stay in order. */
typedef struct {
    _Alignas(void *) char request[sizeof(void *)];
} transfer;

/* One thread at a time may call these. A failure ends the job, so none is returned. */
typedef struct {
    const char *version;

    /* Fails if MPI was started before. `neighbours` are on this machine, and include the caller. */
    bool (*open)(cofi_launch *launch, int *neighbours);
    void (*close)(void);

    transfer (*send)(const void *bytes, size_t size, int to, int tag);
    transfer (*receive)(void *bytes, size_t most, int from, int tag);

    /* Also moves every transfer along. */
    bool (*is_done)(transfer *transfer);
} transport;

/* The module's one symbol. */
extern COFI_API const transport cofi_transport;

/* Loads the module from beside the program or the library. It stays loaded. */
const transport *transport_load(cofi_error *error);

#endif
