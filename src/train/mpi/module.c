/* The transport, on Open MPI. This file alone is built into the module. */
#include "train/mpi/transport.h"

#include <mpi.h>
#if SANITIZED
#include <sanitizer/lsan_interface.h>
#endif

_Static_assert(sizeof(MPI_Request) <= sizeof(transfer), "a transfer holds a request");

typedef union {
    MPI_Request request;
    transfer transfer;
} handle;

static bool start_mpi(cofi_launch *launch, int *neighbours)
{
    int was_started, level;
    MPI_Initialized(&was_started);
    if (was_started)
        return false;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &launch->process);
    MPI_Comm_size(MPI_COMM_WORLD, &launch->processes);

    MPI_Comm machine;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, neighbours);
    MPI_Comm_free(&machine);
    return level >= MPI_THREAD_SERIALIZED;
}

static void end_mpi(void)
{
#if SANITIZED
    /* In place of the check at exit, which finds the leaks of plug-ins that it can no longer name.
     */
    __lsan_do_leak_check();
#endif
    MPI_Finalize();
}

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): is_done completes these requests. */
static transfer start_sending(const void *bytes, size_t size, int to, int tag)
{
    handle made;
    MPI_Isend(bytes, (int)size, MPI_BYTE, to, tag, MPI_COMM_WORLD, &made.request);
    return made.transfer;
}

static transfer start_receiving(void *bytes, size_t most, int from, int tag)
{
    handle made;
    MPI_Irecv(bytes, (int)most, MPI_BYTE, from, tag, MPI_COMM_WORLD, &made.request);
    return made.transfer;
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

static bool is_done(transfer *transfer)
{
    handle tested = {.transfer = *transfer};
    int done;
    MPI_Test(&tested.request, &done, MPI_STATUS_IGNORE);
    *transfer = tested.transfer;
    return done;
}

const transport cofi_transport = {COFI_VERSION,  start_mpi,       end_mpi,
                                  start_sending, start_receiving, is_done};
