/* What an epoch reads and writes under a budget, against bounds from the shape and the budget. */
#include "support/support.h"

#include <stdlib.h>

SUITE(paging);

enum { RANK = 64, ROW_BYTES = (RANK + 4) * sizeof(float) };

/* Of a budget: what the process and its two threads take, and no pager can have. */
static const double overhead = 20 * MIB;

/* Blocks are padded to whole pages, and to the size of the largest. */
static const double padding = 1.04;

/* In bytes. */
typedef struct {
    double theta, x, block, tiles, ratings;
} shape;

static shape make_store(uint64_t users, uint64_t items, uint64_t ratings)
{
    make_ratings("r.csv", users, items, ratings);
    const char *info = succeed("cofi convert r.csv -o data -q && cofi info data --json");
    shape made = {padding * ROW_BYTES * json_figure(info, "users"),
                  padding * ROW_BYTES * json_figure(info, "items"),
                  .tiles = fmax(json_figure(info, "csr_bytes"), json_figure(info, "csc_bytes")),
                  json_figure(info, "ratings")};
    made.block = fmax(made.theta / json_figure(info, "user_blocks"),
                      made.x / json_figure(info, "item_blocks"));
    return made;
}

typedef struct {
    double read, written;
} epoch_bytes;

/* Of the second epoch, which follows no start and, with a given penalty, has no survey. */
static epoch_bytes second_epoch(const char *solver, int mebibytes)
{
    const char *log = succeed("cofi train data -o m --force -q --json --threads 2 --epochs 2 "
                              "--lambda 1 --rank %d --solver %s --memory %dM",
                              RANK, solver, mebibytes);
    return (epoch_bytes){json_figure(log, "bytes_read"), json_figure(log, "bytes_written")};
}

static void use_direct_io(bool direct)
{
    setenv("COFI_DIRECT_IO", direct ? "1" : "0", true);
}

Test(paging, moves_nothing_where_everything_fits)
{
    make_store(3000, 800, 30000);
    epoch_bytes moved = second_epoch("sgd", 256);
    cr_assert(moved.read == 0 && moved.written == 0);
}

Test(paging, sgd_moves_theta_once_where_x_fits)
{
    shape shape = make_store(400000, 20000, 450000);
    double least = shape.theta / padding - 56 * MIB;
    for (int direct = 0; direct <= 1; direct++) {
        use_direct_io(direct);
        epoch_bytes moved = second_epoch("sgd", 56);
        cr_assert(least < moved.read && moved.read <= shape.theta + shape.x + shape.tiles);
        cr_assert(least < moved.written && moved.written <= shape.theta + shape.x);
    }
}

Test(paging, sgd_moves_x_once_for_each_stripe_that_the_budget_holds)
{
    enum { PASSING_BLOCKS = 4 };
    shape shape = make_store(400000, 300000, 450000);
    use_direct_io(true);
    for (int budget = 64; budget <= 96; budget += 32) {
        double rows = floor((budget * (double)MIB - overhead) / shape.block) - PASSING_BLOCKS;
        double bound = shape.theta + ceil(shape.theta / shape.block / rows) * shape.x;
        epoch_bytes moved = second_epoch("sgd", budget);
        cr_assert_leq(moved.read, bound + shape.tiles, "%dM: %g", budget, moved.read / bound);
        cr_assert_leq(moved.written, bound, "%dM: %g", budget, moved.written / bound);
    }
}

/* Each batch copies the rows that it has rated, in at least half of what the pager has. */
Test(paging, a_sparse_sweep_reads_the_other_side_once_for_each_batch_of_ratings)
{
    enum { BUDGET = 80, OTHER_PASSES = 4 }; /* own rows, the penalty, and the Gram matrices */
    shape shape = make_store(300000, 250000, 400000);
    double factors = shape.theta + shape.x;
    double batches = ceil(shape.ratings * ROW_BYTES / ((BUDGET * (double)MIB - overhead) / 2));
    use_direct_io(true);
    epoch_bytes moved = second_epoch("ials", BUDGET);
    cr_assert_leq(moved.read, (batches + OTHER_PASSES) * factors, "%g", moved.read / factors);
    cr_assert_leq(moved.written, factors);
}

/* The items have too many ratings to copy their users, but their states all fit. */
Test(paging, a_dense_sweep_reads_the_other_side_once_for_each_round)
{
    enum { ROUNDS = 4, OTHER_PASSES = 2 }; /* own rows, and the penalty */
    shape shape = make_store(250000, 100, 1500000);
    use_direct_io(true);
    epoch_bytes moved = second_epoch("als", 64);
    cr_assert_leq(moved.read, (ROUNDS + OTHER_PASSES) * (shape.theta + shape.x + shape.tiles));
    cr_assert_leq(moved.written, shape.theta + shape.x);
}

/* An epoch is five passes over blocks, with 12 planes read and 4 written, and two over tiles. */
Test(paging, cg_moves_each_plane_once_for_each_pass_that_uses_it)
{
    enum { PLANES_READ = 12 + 2 + 2, PLANES_WRITTEN = 4 + 1 };
    shape shape = make_store(150000, 2000, 200000);
    use_direct_io(true);
    epoch_bytes moved = second_epoch("cg", 64);
    cr_assert_leq(moved.read, PLANES_READ * (shape.theta + shape.x) + 2 * shape.tiles);
    cr_assert_leq(moved.written, PLANES_WRITTEN * (shape.theta + shape.x));
}

Test(paging, gives_every_solver_the_same_bits_as_memory_does)
{
    const char *const runs[] = {"sgd --rank 64 --holdout 0.1 --patience 1",
                                "bpr --rank 64",
                                "cg --rank 16",
                                "als --rank 40",
                                "ials --rank 12",
                                "bayes --rank 8"};
    make_store(140000, 135000, 170000);
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        const char *train = "cofi train data -o m --force -q --json --epochs 2 --solver";
        const char *log = succeed("%s %s", train, runs[i]);
        double validation = i == 0 ? json_figure(log, "validation_rmse") : 0;
        digest expected = digest_of("m");
        use_direct_io(true);
        log = succeed("%s %s --memory 40M --threads 2", train, runs[i]);
        cr_assert_gt(json_figure(log, "bytes_written"), 0, "%s was not paged", runs[i]);
        cr_assert(has_digest("m", expected), "%s differs", runs[i]);
        cr_assert(i > 0 || json_figure(log, "validation_rmse") == validation);
    }
}

#define PAGED_RUN "train data -o m --force -q --rank 64 --epochs 1 --memory 32M --threads 2"

Test(paging, works_on_a_file_system_that_refuses_direct_io)
{
    make_store(140000, 2000, 150000);
    succeed("cofi " PAGED_RUN);
    digest expected = digest_of("m");
    use_direct_io(true);
    succeed("FAULT='direct 0' cofi-faulty " PAGED_RUN);
    assert_digest("m", expected);
}

Test(paging, reports_a_block_that_cannot_be_written_back)
{
    make_store(140000, 2000, 150000);
    use_direct_io(true);
    int on_scratch = 0;
    for (int call = 8; call < 40; call += 3) {
        const outcome *result = run("rm -rf m && FAULT='disk %d' cofi-faulty " PAGED_RUN, call);
        cr_assert_eq(result->status, 1, "call %d: %s", call, result->err);
        assert_contains(result->err, "No space left on device");
        on_scratch += strstr(result->err, ".scratch") != NULL;
    }
    cr_assert_gt(on_scratch, 0);
}
