#include "train/mpi/executor.h"

#include "model/settings.h"
#include "train/mpi/loans.h"
#include "train/mpi/orders.h"

#include <stdio.h>

typedef struct {
    executor interface;
    cofi_team *team;
    share *share;
    loans *loans;
    pass_sums heard[]; /* for each row */
} mpi_executor;

bool mpi_check(const cofi_settings *settings, cofi_device device, cofi_error *error)
{
    if (!solver_is(settings, SOLVER(SGD) | SOLVER(USUAL)))
        return fail(error, COFI_BAD_ARGUMENT,
                    "%s runs as one process: only --solver sgd trains on several",
                    cofi_solver_names()[settings->solver]);
    return device.kind != COFI_DEVICE_CUDA ||
           fail(error, COFI_BAD_ARGUMENT,
                "cuda runs as one process: only --device cpu trains on several");
}

static bool is_sound(const share *share, cofi_error *error)
{
    if (share->failure.status != COFI_OK)
        *error = share->failure;
    return share->failure.status == COFI_OK;
}

/* A row's sums are zeros in all processes but one, so adding them up rounds nothing. */
static void gather_sums(mpi_executor *mpi, stripe rows)
{
    for (int follower = LEADER + 1; follower < mpi->team->processes; follower++) {
        hear_report(mpi->team, follower, &mpi->share->failure);
        team_receive(mpi->team, follower, mpi->heard, stripe_height(rows) * sizeof(pass_sums));
        for (uint32_t row = rows.first; row < rows.end; row++)
            pass_sums_add(&mpi->share->sums[row], &mpi->heard[row - rows.first]);
    }
}

static bool run_stretch(executor *self, const pass *pass, const schedule *schedule, uint32_t *row,
                        pass_sums *sums, cofi_error *error)
{
    mpi_executor *mpi = (mpi_executor *)self;
    share *share = mpi->share;
    stretch stretch = relay_stretch(share, pass, schedule, *row);
    loans_forget(mpi->loans);
    order_everyone(mpi->team, (order){ORDER_RUN, stretch});
    team_send_to_followers(mpi->team, share->holders, holders_bytes(share));
    relay_run(share, &stretch);
    gather_sums(mpi, stretch.rows);
    for (; *row < stretch.rows.end; ++*row)
        pass_sums_add(sums, &share->sums[*row]);
    return is_sound(share, error);
}

/* Blocks come as they are asked for. This is also where one that failed to go back comes to light.
 */
static bool settle(executor *self, plane_set changing, cofi_error *error)
{
    mpi_executor *mpi = (mpi_executor *)self;
    loans_allow_changes(mpi->loans, changing);
    return is_sound(mpi->share, error);
}

static void close_executor(executor *self)
{
    mpi_executor *mpi = (mpi_executor *)self;
    order_everyone(mpi->team, (order){ORDER_CLOSE});
    free(mpi->loans);
    share_close(mpi->share);
    free(mpi);
}

/* Not the path that the user gave: a new model is hidden until its first commit. */
static bool locate(const file *folder, char path[PATH_MAX], cofi_error *error)
{
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", folder->fd);
    return realpath(link, path) || fail_errno(error, "cannot locate %s", folder->path);
}

static bool brief_followers(share *share, workspace_request request, const job *job,
                            cofi_error *error)
{
    briefing briefing = {.store = *request.stored,
                         .holdout = request.shape.store->holdout,
                         .settings = *request.settings,
                         .planes = request.shape.planes,
                         .ownership = share->ownership,
                         .threads = share->room.threads,
                         .memory = job->runtime.memory};
    const file *folder = folder_file(request.folder);
    snprintf(briefing.name, sizeof briefing.name, "%s", folder->path);
    if (!locate(folder, briefing.folder, error))
        return false;
    order_everyone(share->team, (order){ORDER_OPEN});
    team_send_to_followers(share->team, &briefing, sizeof briefing);
    for (int follower = LEADER + 1; follower < share->team->processes; follower++)
        hear_report(share->team, follower, &share->failure);
    return is_sound(share, error);
}

bool mpi_workspace_open(workspace *workspace, workspace_request request, allowance granted,
                        const job *job, cofi_error *error)
{
    /* Validation comes back to each block of a window. All else takes a block at a time. */
    size_t guests =
        (size_t)granted.threads * request.shape.planes + (request.validates ? WINDOW_BLOCKS : 0);
    uint32_t user_blocks = request.shape.store->grid.blocks[USERS];
    if ((uint32_t)request.team->processes > user_blocks)
        job_notice(job, "the ratings have work for only %u of the %d processes", user_blocks,
                   request.team->processes);

    mpi_executor *mpi = allocate(1, sizeof *mpi + user_blocks * sizeof(pass_sums), error);
    if (!mpi)
        return false;
    mpi->interface = (executor){run_stretch, settle, close_executor};
    mpi->team = request.team;
    workspace->executor = &mpi->interface;
    return (mpi->share =
                share_open(request, granted, ownership_for(request, granted), guests, error)) &&
           (mpi->loans = loans_open(mpi->share, guests, error)) &&
           (workspace->factors = loans_factors(mpi->loans, error)) &&
           brief_followers(mpi->share, request, job, error);
}
