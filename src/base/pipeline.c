#include "base/pipeline.h"

#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>

/*
 * A waiting lane sleeps. OpenMP's `ordered` would spin, and take the core of the very process that
 * fills the pipe which is being read.
 */
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t moved;
    pipeline stages;
    uint64_t turns, taken, given;
    bool failed;
    cofi_error *error;
} conveyor;

static bool take(conveyor *belt, turn *turn)
{
    if (belt->failed || belt->taken == belt->turns)
        return false;
    turn->number = belt->taken;
    belt->failed = belt->stages.take && !belt->stages.take(belt->stages.context, turn, belt->error);
    if (turn->empty)
        belt->turns = belt->taken;
    else
        belt->taken++;
    return !belt->failed && !turn->empty;
}

/* `fault` is NULL if the turn's work went well. */
static void give(conveyor *belt, turn *turn, const cofi_error *fault)
{
    while (!belt->failed && belt->given != turn->number)
        pthread_cond_wait(&belt->moved, &belt->lock);
    if (!belt->failed) {
        if (fault)
            *belt->error = *fault;
        belt->failed = fault || (belt->stages.give &&
                                 !belt->stages.give(belt->stages.context, turn, belt->error));
        belt->given++;
    }
    pthread_cond_broadcast(&belt->moved);
}

static void run_lane(conveyor *belt, int lane)
{
    turn turn = {.lane = lane};
    cofi_error fault;
    pthread_mutex_lock(&belt->lock);
    while (take(belt, &turn)) {
        pthread_mutex_unlock(&belt->lock);
        bool worked = belt->stages.work(belt->stages.context, &turn, &fault);
        pthread_mutex_lock(&belt->lock);
        give(belt, &turn, worked ? NULL : &fault);
    }
    pthread_mutex_unlock(&belt->lock);
}

bool pipeline_run(pipeline stages, uint64_t turns, int threads, cofi_error *error)
{
    conveyor belt = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, stages, turns,
                     .error = error};
#pragma omp parallel num_threads(threads) if (turns > 1)
    run_lane(&belt, omp_get_thread_num());
    return !belt.failed;
}

bool pipeline_run_unordered(pipeline_stage *work, void *context, uint64_t turns, int threads,
                            cofi_error *error)
{
    atomic_bool failed = false;
#pragma omp parallel for num_threads(threads) schedule(dynamic) if (turns > 1)
    for (uint64_t number = 0; number < turns; number++) {
        cofi_error fault;
        if (!failed && !work(context, &(turn){number, omp_get_thread_num()}, &fault) &&
            !atomic_exchange(&failed, true))
            *error = fault;
    }
    return !failed;
}
