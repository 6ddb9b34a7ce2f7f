#include "team.h"

#include "console.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { FOLLOWER_PATIENCE_SECONDS = 3 };

static cofi_team *team;

/* At exit, because that is how a wrong option ends the leader. */
static void leave(void)
{
    fflush(stdout);
    cofi_team_leave(team);
    team = NULL;
}

/* The leader speaks for all, and its exit ends the job. A follower that is left over speaks too. */
static _Noreturn void refuse(cofi_launch launch, const cofi_error *error)
{
    if (launch.process > 0) {
        leave();
        sleep(FOLLOWER_PATIENCE_SECONDS);
    }
    exit(console_finish(error->status, error));
}

void team_gather(char **argv, bool can_share)
{
    cofi_launch launch = cofi_launch_find();
    cofi_error error = {COFI_BAD_ARGUMENT};
    if (launch.processes == 1)
        return;
    atexit(leave);
    snprintf(error.message, sizeof error.message,
             "%d processes were started, and only train and resume can share their work: "
             "run this without the launcher (COFI_ALONE=1 runs it in each)",
             launch.processes);
    if (!can_share || cofi_team_join(argv, &team, &error) != COFI_OK)
        refuse(launch, &error);
    if (launch.process == 0)
        return;

    cofi_runtime runtime = {0};
    console_attach(&runtime, true);
    cofi_team_follow(team, &runtime);
    exit(EXIT_SUCCESS);
}

cofi_team *team_gathered(void)
{
    return team;
}
