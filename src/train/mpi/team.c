#include "train/mpi/team.h"

#include "base/arithmetic.h"
#include "base/checksum.h"
#include "base/machine.h"
#include "train/mpi/orders.h"

#include <unistd.h>

/* Open MPI's libraries and queues, and what it maps of each neighbour's. */
static const size_t library_bytes = 16 * MIB, neighbour_bytes = 4 * MIB;

/* MPI's own waits spin, and would take a core from the leader while it converts or saves. */
static void await(const cofi_team *team, transfer transfer)
{
    for (double since = machine_seconds(); !team->transport->is_done(&transfer);)
        machine_idle(since);
}

void team_send(const cofi_team *team, int to, const void *bytes, size_t size)
{
    await(team, team->transport->send(bytes, size, to, TAG_TALK));
}

void team_receive(const cofi_team *team, int from, void *bytes, size_t size)
{
    await(team, team->transport->receive(bytes, size, from, TAG_TALK));
}

void team_send_to_followers(const cofi_team *team, const void *bytes, size_t size)
{
    for (int follower = LEADER + 1; follower < team->processes; follower++)
        team_send(team, follower, bytes, size);
}

size_t team_memory(const cofi_team *team)
{
    return library_bytes + (size_t)team->neighbours * neighbour_bytes;
}

void team_begin(cofi_team *team, const cofi_runtime *asked, job *job)
{
    uint64_t neighbours = (uint64_t)team->neighbours,
             cores = (uint64_t)sysconf(_SC_NPROCESSORS_ONLN);
    if (asked->threads == 0)
        job->runtime.threads = (int)clamp(cores / neighbours, 1, (uint64_t)job->runtime.threads);
    if (asked->memory == 0)
        job->runtime.memory /= neighbours;
    job->held += team_memory(team);
    team->bytes_moved = 0;
    team->wants_to_stop = false;
}

uint64_t team_take_bytes_moved(cofi_team *team)
{
    if (!team)
        return 0;
    uint64_t bytes = team->bytes_moved;
    team->bytes_moved = 0;
    return bytes;
}

bool team_wants_to_stop(const cofi_team *team)
{
    return team && team->wants_to_stop;
}

/* Orders travel as they lie in memory, so the version is part of what must agree. */
static uint64_t fingerprint(char *const *command)
{
    uint64_t sum = XXH3_64bits_withSeed(COFI_VERSION, sizeof COFI_VERSION, sizeof(briefing));
    for (; command && *command; command++)
        sum = XXH3_64bits_withSeed(*command, strlen(*command) + 1, sum);
    return sum;
}

static bool all_agree(const cofi_team *team, uint64_t own)
{
    bool agree = true;
    if (team->process != LEADER) {
        team_send(team, LEADER, &own, sizeof own);
        team_receive(team, LEADER, &agree, sizeof agree);
        return agree;
    }
    for (int follower = LEADER + 1; follower < team->processes; follower++) {
        uint64_t other;
        team_receive(team, follower, &other, sizeof other);
        agree &= other == own;
    }
    team_send_to_followers(team, &agree, sizeof agree);
    return agree;
}

static bool meet(cofi_team *team, cofi_launch expected, char *const *command, cofi_error *error)
{
    const transport *transport = transport_load(error);
    cofi_launch found;
    if (!transport)
        return false;
    if (!transport->open(&found, &team->neighbours))
        return fail(error, COFI_UNSUPPORTED, "MPI is already in use, or does not allow threads");
    team->transport = transport;
    team->process = found.process;
    team->processes = found.processes;
    if (found.process != expected.process || found.processes != expected.processes)
        return fail(error, COFI_UNSUPPORTED, "the launcher started %d processes, and MPI sees %d",
                    expected.processes, found.processes);
    team->has_joined = all_agree(team, fingerprint(command));
    return team->has_joined ||
           fail(error, COFI_BAD_ARGUMENT,
                "the processes have different commands or versions of cofi, so they cannot train "
                "one model (COFI_ALONE=1 runs them separately)");
}

cofi_status cofi_team_join(char *const *command, cofi_team **team, cofi_error *error)
{
    cofi_launch launch = cofi_launch_find();
    *team = NULL;
    return status_of(launch.processes == 1 || ((*team = allocate(1, sizeof **team, error)) &&
                                               meet(*team, launch, command, error)),
                     error);
}

void cofi_team_leave(cofi_team *team)
{
    if (team && team->has_joined && team->process == LEADER)
        order_everyone(team, (order){ORDER_LEAVE});
    if (team && team->transport)
        team->transport->close();
    free(team);
}
