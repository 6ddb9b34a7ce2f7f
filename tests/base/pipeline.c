#include "base/pipeline.h"
#include "support/support.h"

#include <unistd.h>

typedef struct {
    uint64_t available, first_bad, given;
    bool in_order;
} line;

static bool take(void *context, turn *turn, cofi_error *failure)
{
    (void)failure;
    turn->empty = turn->number == ((line *)context)->available;
    return true;
}

static bool work(void *context, turn *turn, cofi_error *failure)
{
    usleep((useconds_t)(random_at(0, turn->number) % 200));
    return turn->number < ((line *)context)->first_bad ||
           fail(failure, COFI_BAD_INPUT, "turn %d", (int)turn->number);
}

static bool give(void *context, turn *turn, cofi_error *failure)
{
    (void)failure;
    line *line = context;
    line->in_order &= turn->number == line->given++;
    return true;
}

Test(pipeline, gives_every_turn_in_order)
{
    for (int threads = 1; threads <= 7; threads += 3) {
        for (uint64_t turns = 0; turns < 400; turns = turns * 3 + 1) {
            line line = {turns, UINT64_MAX, .in_order = true};
            assert_done(
                pipeline_run((pipeline){take, work, give, &line}, UNTIL_EMPTY, threads, &error));
            cr_assert(line.in_order && line.given == turns);
        }
    }
}

Test(pipeline, reports_the_earliest_failure)
{
    line line = {100, 41, .in_order = true};
    cr_assert_not(pipeline_run((pipeline){take, work, give, &line}, UNTIL_EMPTY, 5, &error));
    cr_assert_str_eq(error.message, "turn 41");
    cr_assert_eq(line.given, 41);
}
