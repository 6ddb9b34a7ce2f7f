/* What every process but the first does. It reads tiles, and writes nothing but its scratch. */
#include "train/mpi/orders.h"

typedef struct {
    cofi_team *team;
    const cofi_runtime *runtime;
    briefing briefing;
    job job;
    store *store;
    share *share;
    traffic reported;
} follower;

static bool open_store(follower *follower, cofi_error *error)
{
    const briefing *briefing = &follower->briefing;
    file *folder = file_open(NULL, briefing->folder, O_RDONLY | O_DIRECTORY, error);
    if (!folder)
        return fail_errno(error, "every machine must see the model's folder at the same path: %s",
                          briefing->folder);
    file *named = file_duplicate(folder->fd, briefing->name, error);
    follower->store = named ? store_open(named, &briefing->store, error) : NULL;
    file_close(named);
    file_close(folder);
    if (!follower->store)
        return false;
    follower->store->holdout = briefing->holdout;
    follower->job.held += store_memory(follower->store) + team_memory(follower->team);
    return true;
}

static bool open_share(follower *follower, cofi_error *error)
{
    const briefing *briefing = &follower->briefing;
    cofi_runtime runtime = follower->runtime ? *follower->runtime : (cofi_runtime){0};
    runtime.threads = briefing->threads;
    runtime.memory = briefing->memory;
    if (!job_begin(&follower->job, &runtime, error) ||
        !kernel_check(briefing->settings.kernel, error) || !open_store(follower, error))
        return false;
    workspace_request request = {{follower->store, briefing->settings.rank, briefing->planes},
                                 &briefing->settings,
                                 .team = follower->team};
    allowance granted;
    return workspace_plan(request, &follower->job, &granted, error) &&
           (follower->share = share_open(request, granted, briefing->ownership, 0, error));
}

static void send_report(follower *follower, const cofi_error *outcome)
{
    cofi_error ignored;
    traffic so_far = follower->share ? factors_traffic(&follower->share->factors) : (traffic){0};
    report report = {
        *outcome, !job_progress(&follower->job, (cofi_progress){"training", "ratings"}, &ignored),
        traffic_since(follower->reported, so_far)};
    follower->reported = so_far;
    team_send(follower->team, LEADER, &report, sizeof report);
}

static void run_stretch(follower *follower, const stretch *stretch)
{
    share *share = follower->share;
    team_receive(follower->team, LEADER, share->holders, holders_bytes(share));
    relay_run(share, stretch);
    send_report(follower, &share->failure);
    team_send(follower->team, LEADER, share->sums + stretch->rows.first,
              stripe_height(stretch->rows) * sizeof(pass_sums));
}

static void move_block(follower *follower, order_kind kind, block_id id)
{
    share *share = follower->share;
    factor_block block;
    size_t size = shape_block_bytes(share->factors.shape, id);
    bool is_held = share->failure.status == COFI_OK &&
                   factors_acquire(&share->factors, id, kind == ORDER_LEND ? TO_READ : TO_WRITE,
                                   &block, &share->failure);
    send_report(follower, &share->failure);
    if (!is_held)
        return;
    if (kind == ORDER_LEND)
        team_send(follower->team, LEADER, block.rows, size);
    else
        team_receive(follower->team, LEADER, block.rows, size);
    factors_release(&share->factors, id);
}

static order next_order(const cofi_team *team)
{
    order order;
    team_receive(team, LEADER, &order, sizeof order);
    return order;
}

static void take_part(cofi_team *team, const cofi_runtime *runtime)
{
    follower follower = {team, runtime};
    cofi_error error;
    team_receive(team, LEADER, &follower.briefing, sizeof follower.briefing);
    bool ok = open_share(&follower, &error);
    send_report(&follower, ok ? &follower.share->failure : &error);
    for (order order; ok && (order = next_order(team)).kind != ORDER_CLOSE;)
        if (order.kind == ORDER_RUN)
            run_stretch(&follower, &order.stretch);
        else
            move_block(&follower, order.kind, order.block);
    share_close(follower.share);
    store_close(follower.store);
    memory_trim();
}

/* The leader also closes a run that failed to open, and that order needs no answer. */
void cofi_team_follow(cofi_team *team, const cofi_runtime *runtime)
{
    for (order_kind kind; (kind = next_order(team).kind) != ORDER_LEAVE;)
        if (kind == ORDER_OPEN)
            take_part(team, runtime);
}
