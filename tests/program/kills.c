/* COFI_KILLS sets how many times the program is killed. */
#include "base/machine.h"
#include "support/support.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

SUITE(kills);

#define SETTINGS "--rank 20 --epochs 6 --checkpoint-every 1e-9 -q"

static uint64_t draw(uint64_t below)
{
    static uint64_t draws;
    return random_at(2027, draws++) % below;
}

static double seconds_for(const char *command)
{
    double began = machine_seconds();
    succeed("%s", command);
    return machine_seconds() - began;
}

/* Runs the command with random threads and budget, and returns whether the kill came in time. */
static bool kill_within(double seconds, const char *command)
{
    pid_t process =
        start("exec %s --threads %d --memory %dM", command, 1 + (int)draw(4), 56 << draw(3));
    usleep((useconds_t)draw(1 + (uint64_t)(seconds * 1e6)));
    kill(process, SIGKILL);
    const outcome *result = finish(process);
    cr_assert(result->status == 0 || result->status == 128 + SIGKILL, "%s: %s", command,
              result->err);
    return result->status != 0;
}

static int epochs_committed(void)
{
    cofi_info info;
    succeed("cofi verify m");
    assert_ok(cofi_describe("m", &info, &error));
    return info.epochs_done;
}

Test(kills, lose_nothing_committed_and_end_in_the_undisturbed_model)
{
    const char *wanted = getenv("COFI_KILLS");
    long kills = wanted ? strtol(wanted, NULL, 10) : 12;
    make_ratings("r.csv", 40000, 20000, 300000);
    double converting = seconds_for("cofi convert r.csv -o data");
    double training = seconds_for("cofi train data -o undisturbed " SETTINGS);

    while (kills > 0) {
        kills -= kill_within(converting, "cofi convert r.csv -o data --force");
        succeed("cofi verify data && rm -rf m");
        while (access("m", F_OK) != 0)
            kills -= draw(2) ? kill_within(converting + training, "cofi train r.csv -o m " SETTINGS)
                             : kill_within(training, "cofi train data -o m " SETTINGS);
        for (int done = epochs_committed(), before; done < 6;) {
            kills -= kill_within(training, "cofi resume m --checkpoint-every 1e-9");
            before = done;
            done = epochs_committed();
            cr_assert_geq(done, before);
        }
        assert_digest("m", digest_of("undisturbed"));
    }
}
