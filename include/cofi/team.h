/*
 * Training one model with the processes that mpirun has started.
 *
 * The first process leads: it makes the usual calls, with the team in its cofi_run_options. The
 * others follow, and hold and train their shares of the factors.
 *
 *     cofi_team *team;
 *     cofi_status status = cofi_team_join(argv, &team, &error);
 *     options.run.team = team;
 *     if (status == COFI_OK && cofi_launch_find().process > 0)
 *         cofi_team_follow(team, NULL);
 *     else if (status == COFI_OK)
 *         status = cofi_train(&ratings, "movies.model", &options, NULL, &error);
 *     cofi_team_leave(team);
 *
 * MPI ends all of the processes when one dies or cannot be reached.
 */
#ifndef COFI_TEAM_H
#define COFI_TEAM_H

#include <cofi/common.h>

typedef struct {
    int process, processes; /* the first is 0 */
} cofi_launch;

/*
 * What the environment says of a launcher: Open MPI's, MPICH's or Slurm's. Without one, or with
 * COFI_ALONE=1, this is the first process of one.
 */
COFI_API cofi_launch cofi_launch_find(void);

typedef struct cofi_team cofi_team;

/*
 * Every process calls this once, and they get the same status. A process that is alone gets a NULL
 * team, and loads nothing. The others start MPI, which the caller must not have done.
 *
 * `command` is a list that ends in NULL, and may be NULL. Processes whose lists differ were not
 * meant to be a team, and are refused. Leave the team even after a failure.
 */
COFI_API cofi_status cofi_team_join(char *const *command, cofi_team **team, cofi_error *error);

/*
 * Works for the leader until it leaves. Failures go to the leader, and the limits on threads and
 * memory come from it. Of `runtime`, which may be NULL, only on_progress counts: cancelling
 * there cancels the leader's call.
 */
COFI_API void cofi_team_follow(cofi_team *team, const cofi_runtime *runtime);

/* Returns once the leader has called it too. Accepts NULL. */
COFI_API void cofi_team_leave(cofi_team *team);

#endif
