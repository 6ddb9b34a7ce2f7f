/* The processes of a job, and the messages between them. */
#ifndef TRAIN_MPI_TEAM_H
#define TRAIN_MPI_TEAM_H

#include "base/job.h"
#include "base/pager.h"
#include "train/mpi/transport.h"

enum { LEADER = 0 };

/* Item blocks that pass between stripes have a tag of their own. */
enum { TAG_TALK, TAG_ITEMS };

struct cofi_team {
    const transport *transport;
    int process, processes;
    int neighbours; /* on this machine, with this one */
    bool has_joined;

    /* The leader keeps these. */
    uint64_t bytes_moved; /* of factor blocks, between any two processes */
    traffic of_followers; /* their paging, and the tiles that they have read */
    bool wants_to_stop;   /* a follower was cancelled */
};

/* What MPI holds in each process. */
size_t team_memory(const cofi_team *team);

/* For the leader: counts that, and where `asked` sets no limit, leaves the neighbours their part.
 */
void team_begin(cofi_team *team, const cofi_runtime *asked, job *job);

/* These accept NULL. The first gives the bytes since it was last called. */
uint64_t team_take_bytes_moved(cofi_team *team);
bool team_wants_to_stop(const cofi_team *team);

/* These wait until the bytes have gone or come. */
void team_send(const cofi_team *team, int to, const void *bytes, size_t size);
void team_receive(const cofi_team *team, int from, void *bytes, size_t size);
void team_send_to_followers(const cofi_team *team, const void *bytes, size_t size);

#endif
