#include "base/pipeline.h"

#include <omp.h>

/* OpenMP needs a loop's length in advance, so turns are handed out in rounds of this many. */
enum { TURNS_PER_LANE = 32 };

typedef struct {
    pipeline stages;
    uint64_t turns, taken, given;
    bool failed;
    cofi_error *error;
} conveyor;

typedef struct {
    turn turn;
    bool busy, worked;
    cofi_error error;
} lane;

/* Gives the lane's finished turn and takes its next. One lane at a time is in here. */
static void exchange(conveyor *belt, lane *lane)
{
    const pipeline *stages = &belt->stages;
    if (lane->busy && !belt->failed) {
        if (!lane->worked)
            *belt->error = lane->error;
        belt->failed = !lane->worked ||
                       (stages->give && !stages->give(stages->context, &lane->turn, belt->error));
        belt->given++;
    }
    lane->busy = false;
    if (belt->failed || belt->taken == belt->turns)
        return;

    lane->turn.number = belt->taken;
    belt->failed = stages->take && !stages->take(stages->context, &lane->turn, belt->error);
    lane->busy = !belt->failed && !lane->turn.empty;
    if (lane->busy)
        belt->taken++;
    else
        belt->turns = belt->taken;
}

bool pipeline_run(pipeline stages, uint64_t turns, int threads, cofi_error *error)
{
    conveyor belt = {.stages = stages, .turns = turns, .error = error};
#pragma omp parallel num_threads(threads) if (turns > 1)
    {
        lane lane = {.turn.lane = omp_get_thread_num()};
        int round = TURNS_PER_LANE * omp_get_num_threads();
        while (!belt.failed && belt.given < belt.turns) {
#pragma omp barrier
#pragma omp for ordered schedule(static, 1)
            for (int i = 0; i < round; i++) {
                lane.worked = lane.busy && stages.work(stages.context, &lane.turn, &lane.error);
                /* libgomp lets the next lane in when an iteration ends, so this comes last. */
#pragma omp ordered
                exchange(&belt, &lane);
            }
        }
    }
    return !belt.failed;
}
