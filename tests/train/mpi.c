#include "store/store.h"
#include "support/support.h"

#include <stdlib.h>
#include <unistd.h>

SUITE(mpi);

#define MODULE BUILD_FOLDER "/libcofi-mpi.so"
#define RANK "$OMPI_COMM_WORLD_RANK"

/* On this machine alone, through shared memory, and with no wait before a failed job is ended. */
#define MPIRUN                                                                            \
    "mpirun --quiet --allow-run-as-root --host localhost --oversubscribe --bind-to none " \
    "--mca plm isolated --mca oob_tcp_if_include lo --mca pml ob1 --mca btl self,vader "  \
    "--mca btl_vader_single_copy_mechanism none --mca odls_base_sigkill_timeout 0 --timeout 300 "

static void require_mpi(void)
{
    if (access(MODULE, F_OK) != 0 || run("command -v mpirun")->status != 0)
        cr_skip_test("Open MPI is not installed, or the build leaves it out");
    /* Open MPI has leaks of its own. */
    write_file("leaks",
               "leak:libmpi.so\nleak:libopen-\nleak:libpmix.so\nleak:/mca_\nleak:libhwloc.so\n"
               "leak:vasprintf\n");
    setenv("LSAN_OPTIONS", "suppressions=leaks:print_suppressions=0", true);
}

static int occurrences(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

/* `command` has all but its output. */
static void check_same_model(int processes, const char *command)
{
    succeed("cofi %s -o alone --force -q", command);
    succeed(MPIRUN "-n %d cofi %s -o m --force -q", processes, command);
    cr_assert(has_digest("m", digest_of("alone")), "%s differs on %d", command, processes);
}

Test(mpi, trains_and_reports_as_one_process_does)
{
    require_mpi();
    make_split(3000, 800, 60000);
    const char *command = "cofi train r.csv -o m --force --validate test.csv --json";
    outcome alone = *run("%s", command);
    digest expected = digest_of("m");
    for (int processes = 1; processes <= 4; processes++) {
        const outcome *result =
            run(MPIRUN "-n %d %s --threads %d", processes, command, 5 - processes);
        cr_assert_eq(result->status, 0, "%s", result->err);
        cr_assert_str_eq(result->err, alone.err);
        cr_assert_eq(occurrences(result->out, "\n"), occurrences(alone.out, "\n"));
        cr_assert_eq(json_figure(result->out, "train_rmse"), json_figure(alone.out, "train_rmse"));
        cr_assert_eq(json_figure(result->out, "validation_rmse"),
                     json_figure(alone.out, "validation_rmse"));
        cr_assert(processes == 1 || json_figure(result->out, "bytes_moved") > 0);
        assert_digest("m", expected);
    }
}

Test(mpi, covers_every_option_of_sgd)
{
    require_mpi();
    make_ratings("r.csv", 2000, 500, 45000);
    succeed("awk -F, 'NR > 1 { print $1 \",\" $2 \",\" ($3 > 3) }' r.csv > likes.csv");
    succeed("head -n 40000 r.csv | cofi train - -o first --epochs 2");
    check_same_model(3, "train r.csv --holdout 0.2 --patience 2 --lambda 0.1 --threads 2");
    check_same_model(2, "train likes.csv --loss logistic --epochs 3");
    check_same_model(2, "train r.csv --loss absolute --nonnegative --model item-mean --epochs 3");
    check_same_model(3, "train r.csv --solver sgd --init first --freeze items --epochs 2");
    check_same_model(2, "train r.csv --learning-rate 50 --epochs 3");
    cr_assert_lt(json_figure(succeed("cofi info m --json"), "learning_rate"), 50);
}

Test(mpi, works_with_more_processes_than_blocks)
{
    require_mpi();
    write_file("r.csv", "a,x,1\na,y,3\nb,y,5\n");
    succeed("cofi train r.csv -o alone");
    assert_contains(run(MPIRUN "-n 3 cofi train - -o m < r.csv")->err, "work for only 2 of the 3");
    assert_digest("m", digest_of("alone"));
}

/* Runs the command, and returns the most that any process held, in MiB. */
static double peak_of(int processes, const char *command, long mebibytes)
{
    const char *peak = succeed("rm -f peaks && " MPIRUN
                               "-n %d time -f %%M -ao peaks %s --memory %ldM && sort -nr peaks",
                               processes, command, mebibytes);
    return strtod(peak, NULL) / 1024;
}

/* The least budget leaves room for only part of X. */
Test(mpi, holds_each_process_to_the_budget_and_to_its_share_of_theta)
{
    require_mpi();
    enum { THETA_MIB = 300000 * (64 + 4) * sizeof(float) / MIB };
    make_ratings("r.csv", 300000, 20000, 320000);
    succeed("cofi convert r.csv -o data");
    const char *command = "cofi train data -o m --force -q --rank 64 --epochs 1 --threads 1";
    succeed("%s", command);
    digest expected = digest_of("m");

    const char *least =
        strstr(run(MPIRUN "-n 3 %s --memory 1M", command)->err, "at least --memory ");
    cr_assert(least);
    long mebibytes = strtol(least + strlen("at least --memory "), NULL, 10);
    double tight = peak_of(3, command, mebibytes);
    assert_digest("m", expected);
    if (SANITIZED) /* whose own memory is outside any budget */
        return;
    cr_assert_leq(tight, (double)mebibytes);
    cr_assert_lt(peak_of(3, command, 4096), THETA_MIB);
    assert_digest("m", expected);
}

Test(mpi, sends_x_once_to_each_process_and_pages_by_direct_io)
{
    require_mpi();
    enum { X_BYTES = 150000 * (32 + 4) * sizeof(float) };
    make_ratings("r.csv", 400000, 150000, 420000);
    const char *command =
        "cofi train data -o m --force -q --json --epochs 2 --lambda 1 --threads 1";
    succeed("cofi convert r.csv -o data && %s", command);
    digest expected = digest_of("m");

    /* The epoch's first row may fall within a process's blocks, which X then visits twice. */
    cr_assert_leq(json_figure(succeed(MPIRUN "-n 2 %s", command), "bytes_moved"), 3 * X_BYTES);
    assert_digest("m", expected);
    const char *log = succeed("COFI_DIRECT_IO=1 " MPIRUN "-n 3 %s --memory 60M", command);
    cr_assert_gt(json_figure(log, "bytes_written"), 0);
    assert_digest("m", expected);
}

#define LONG_RUN "--rank 8 --epochs 1000 --threads 1 -q"

/* Signals one process, once there is an epoch to lose, and returns how the job ended. */
static const outcome *interrupt(int processes, const char *command, int victim, const char *signal)
{
    cofi_info before = {0};
    cofi_describe("m", &before, &error);
    pid_t job = start(MPIRUN "-n %d sh -c 'echo $$ > pid-" RANK "; exec %s --checkpoint-every 0'",
                      processes, command);
    char condition[128];
    snprintf(condition, sizeof condition,
             "(($(cofi info m --json | grep -oP 'epochs_done\": \\K\\d+') > %d))",
             before.epochs_done);
    await(condition);
    succeed("kill -%s $(cat pid-%d)", signal, victim);
    return finish(job);
}

Test(mpi, ends_when_a_process_dies_and_resumes_on_any_number)
{
    require_mpi();
    make_ratings("r.csv", 300, 100, 3000);
    succeed("cofi train r.csv -o alone " LONG_RUN);
    cr_assert_neq(interrupt(3, "cofi train r.csv -o m " LONG_RUN, 2, "KILL")->status, 0);
    cr_assert_neq(interrupt(2, "cofi resume m -q", 0, "KILL")->status, 0);
    const outcome *stopped = interrupt(2, "cofi resume m -q", 1, "TERM");
    cr_assert_neq(stopped->status, 0);
    assert_contains(stopped->err, "cofi resume m carries on");

    succeed("cofi verify m && cp -r m copy && cofi resume copy -q && " MPIRUN
            "-n 4 cofi resume m -q");
    assert_digest("m", digest_of("alone"));
    assert_digest("copy", digest_of("alone"));
}

static void expect_one_refusal(const char *command, int status, const char *message)
{
    const outcome *result = run(MPIRUN "-n 2 %s", command);
    cr_assert_eq(result->status, status, "%s: status %d: %s", command, result->status, result->err);
    cr_assert_eq(occurrences(result->err, message), 1, "%s: %s", command, result->err);
}

Test(mpi, refuses_once_what_cannot_be_shared)
{
    require_mpi();
    write_file("r.csv", "a,x,1\na,y,3\nb,y,5\n");
    write_file("clicks.csv", "a,x\na,y\nb,y\n");
    expect_one_refusal("cofi train r.csv -o m --solver als", 2, "als runs as one process");
    expect_one_refusal("cofi train clicks.csv -o m", 2, "ials runs as one process");
    expect_one_refusal("cofi train r.csv -o m --no-such-option", 2, "unrecognized option");
    expect_one_refusal("cofi convert r.csv -o m", 2, "without the launcher");
    expect_one_refusal("sh -c 'cofi train r.csv -o m --seed " RANK "'", 2, "different commands");
    cr_assert_neq(access("m", F_OK), 0);
    succeed("cofi train r.csv -o m --solver als --epochs 1");
    expect_one_refusal("cofi update m r.csv -o next", 2, "without the launcher");
    expect_one_refusal("cofi resume m --epochs 2", 2, "als runs as one process");
}

Test(mpi, reports_the_failure_of_a_follower)
{
    require_mpi();
    make_ratings("r.csv", 2000, 500, 30000);
    succeed("cofi convert r.csv -o data");
    expect_one_refusal("sh -c '[ " RANK " = 0 ] || export TMPDIR=r.csv; cofi train data -o m'", 1,
                       "process 1: cannot create r.csv");
    char tiles[256];
    snprintf(tiles, sizeof tiles, "%s", file_in("data", ".csr"));
    store *store = store_open_path("data", &error);
    assert_done(store);
    size_t last = grid_tiles(store->grid) - 1;
    flip_byte(tiles, (long)store->tiles[USERS]->parts[last].offset);
    store_close(store);
    expect_one_refusal("cofi train data -o m", 1, "process 1: m/cofi-");
}

Test(mpi, is_found_in_an_installed_tree)
{
    require_mpi();
    write_file("r.csv", "a,x,1\na,y,3\nb,y,5\n");
    succeed("for part in Unspecified mpi; do cmake --install " BUILD_FOLDER
            " --component $part --prefix $PWD/first; done && mv first usr && ln -s usr/bin/cofi "
            "linked");
    assert_contains(succeed(MPIRUN "-n 2 ./linked train r.csv -o m --epochs 1 --json"),
                    "bytes_moved");
}

/* The rest need no MPI: a launcher is only its variables. */

Test(mpi, is_not_loaded_by_a_plain_run)
{
    write_file("r.csv", "a,x,1\n");
    succeed("LD_DEBUG=files cofi train r.csv -o m 2> loaded && grep -q 'file=libzstd' loaded && "
            "! grep -E 'file=\\S*lib(cofi-)?mpi' loaded");
}

Test(mpi, never_trains_copies_where_it_is_missing)
{
    write_file("r.csv", "a,x,1\n");
    succeed("cp " BUILD_FOLDER "/cofi bare");
    expect_failure("OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_RANK=0 ./bare train r.csv -o m", 1,
                   "without MPI");
    expect_failure("PMI_SIZE=2 PMI_RANK=0 cofi train r.csv -o m", 1, "MPI");
    expect_failure("SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=0 cofi tune r.csv", 2,
                   "without the launcher");
    const outcome *follower =
        run("OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_RANK=1 ./bare train r.csv -o m");
    cr_assert(follower->status == 1 && access("m", F_OK) != 0);
    succeed("COFI_ALONE=1 PMI_SIZE=2 PMI_RANK=1 ./bare train r.csv -o m && cofi verify m");
}
