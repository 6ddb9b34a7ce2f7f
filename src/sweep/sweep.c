#include "sweep/sweep.h"

#include "sweep/gathered.h"
#include "sweep/resident.h"
#include "sweep/streamed.h"

struct sweep {
    strip *strip;
    size_t states_bytes;
    size_t whole_room[SIDES]; /* strip_whole_room, or 0 until it is needed */
};

/* With fewer open rows than fit in this, the other side would pass by far too often. */
static const size_t least_open_bytes = 8 * MIB;

static size_t least_states(const store *store, size_t state_bytes)
{
    size_t rows = larger(store->most_rows[USERS], store->most_rows[ITEMS]);
    return smaller(rows * (state_room(state_bytes) + sizeof(bool)), least_open_bytes);
}

size_t sweep_memory(const store *store, size_t state_bytes)
{
    return BLOCK_ROWS * sizeof(double) + strip_least_room(store) + least_states(store, state_bytes);
}

size_t sweep_thread_memory(factor_shape shape, size_t state_bytes)
{
    /* A streamed sweep decodes tiles outside the strip's room. */
    size_t decoded = state_bytes > 0 ? tile_most_room(shape.store) : 0;
    return shape_thread_capacity(shape) + strip_thread_memory(shape.store) + decoded +
           state_room(state_bytes);
}

static size_t take(size_t *spare, size_t wanted)
{
    size_t taken = smaller(wanted, *spare);
    *spare -= taken;
    return taken;
}

/* What the pager needs for a resident sweep, whose block of rows takes `own`. */
static size_t resident_capacity(factor_shape shape, side rows, size_t own)
{
    return own +
           shape.store->grid.blocks[other_side(rows)] * shape_block_cost(shape, other_side(rows));
}

sweep_plan sweep_plan_for(factor_shape shape, size_t state_bytes, int threads, size_t spare)
{
    const store *store = shape.store;
    sweep_plan plan = {
        (size_t)threads * state_room(state_bytes) + least_states(store, state_bytes),
        {threads, (size_t)threads * shape_thread_capacity(shape), strip_least_room(store)}};

    /* Only a resident sweep has a use for room, so a side gets it only if it can be resident. */
    size_t more_room = 0;
    bool streams = false;
    for (side side = USERS; side <= ITEMS; side++) {
        size_t room = strip_whole_room(store, side) - plan.strip.room;
        size_t blocks =
            resident_capacity(shape, side, shape.planes * shape_block_cost(shape, side));
        if (room <= spare && room + blocks <= plan.strip.capacity + spare)
            more_room = larger(more_room, room);
        else
            streams = true;
    }
    plan.strip.room += take(&spare, more_room);
    size_t all = shape_capacity(shape, SIZE_MAX, SIZE_MAX);
    plan.strip.capacity += take(&spare, all - smaller(all, plan.strip.capacity));
    if (streams)
        plan.states += spare;
    else
        plan.strip.cache[USERS] = plan.strip.cache[ITEMS] = spare / 2;
    return plan;
}

sweep *sweep_open(const factors *factors, sweep_plan plan, cofi_error *error)
{
    sweep *sweep = allocate(1, sizeof *sweep, error);
    if (!sweep)
        return NULL;
    *sweep = (struct sweep){strip_open(factors, plan.strip, error), plan.states};
    if (sweep->strip)
        return sweep;
    free(sweep);
    return NULL;
}

void sweep_close(sweep *sweep)
{
    if (sweep)
        strip_close(sweep->strip);
    free(sweep);
}

strip *sweep_strip(const sweep *sweep)
{
    return sweep->strip;
}

static bool can_be_resident(const sweep_request *request)
{
    const strip *strip = request->strip;
    return request->whole_room <= strip->limits.room &&
           request_others(request) <= strip_max_blocks(strip, request->side) &&
           resident_capacity(strip->factors->shape, request->side, request_block_cost(request)) <=
               strip->factors->capacity;
}

static bool run(sweep *sweep, sweep_request request, double *sum, cofi_error *error)
{
    request.strip = sweep->strip;
    request.states_bytes = sweep->states_bytes;
    bool ok = can_be_resident(&request) ? sweep_resident(&request, sum, error)
              : gathered_passes(&request) <= streamed_passes(&request)
                  ? sweep_gathered(&request, sum, error)
                  : sweep_streamed(&request, sum, error);
    pager_clear_plan(sweep->strip->factors->pager);
    return ok;
}

bool sweep_blocks(sweep *sweep, const row_task *task, side side, uint32_t first, uint32_t end,
                  double *sum, cofi_error *error)
{
    if (sweep->whole_room[side] == 0)
        sweep->whole_room[side] = strip_whole_room(sweep->strip->factors->shape.store, side);
    return run(sweep,
               (sweep_request){
                   .task = task, .side = side, first, end, .whole_room = sweep->whole_room[side]},
               sum, error);
}

bool sweep_side(sweep *sweep, const row_task *task, side side, double *sum, cofi_error *error)
{
    uint32_t blocks = sweep->strip->factors->shape.store->grid.blocks[side];
    return sweep_blocks(sweep, task, side, 0, blocks, sum, error);
}

bool sweep_new_users(sweep *sweep, const row_task *task, factor_block users, const tile *ratings,
                     cofi_error *error)
{
    return run(sweep, (sweep_request){.task = task, .side = USERS, 0, 1, &users, ratings},
               &(double){0}, error);
}
