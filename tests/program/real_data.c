/* Public data sets, which are not part of the project. COFI_REAL_DATA names their folder. */
#include "support/support.h"

#include <stdlib.h>

SUITE(real_data);

static void require_data(void)
{
    if (!getenv("COFI_REAL_DATA"))
        cr_skip_test("COFI_REAL_DATA is not set");
}

/* Holds out every tenth row. The peers' figures are those of docs/benchmarks.md. */
static void check_accuracy(const char *rows, double best_peer)
{
    require_data();
    succeed("(cd \"$COFI_REAL_DATA\" && %s) | awk '{ print > (NR %% 10 ? \"train\" : \"test\") }'",
            rows);
    double rmse =
        json_figure(succeed("cofi train train -o m -q && cofi eval m test --json"), "rmse");
    cr_assert_leq(rmse, 1.003 * best_peer, "RMSE %.4f", rmse);
}

Test(real_data, defaults_match_the_best_peer_on_movielens)
{
    check_accuracy("tail -n +2 ml-latest-small/ratings.csv", 0.8582);
}

Test(real_data, defaults_match_the_best_peer_on_movietweetings)
{
    check_accuracy("cat movietweetings-100k/ratings.dat", 1.5814);
}

Test(real_data, defaults_match_the_best_peer_on_jester)
{
    check_accuracy("zstd -dc jester/ratings.csv.zst | tail -n +2", 4.0358);
}

Test(real_data, converts_with_no_option)
{
    require_data();
    const struct {
        const char *path;
        double rows;
    } sets[] = {{"ml-latest-small/ratings.csv", 100836},
                {"movietweetings-100k/ratings.dat", 100000},
                {"lastfm/user_artists.dat", 92834},
                {"book-crossing/BX-Book-Ratings.excerpt.csv", 39268}};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        const char *info =
            succeed("cofi convert \"$COFI_REAL_DATA/%s\" -o data --force --json", sets[i].path);
        cr_assert_eq(json_figure(info, "ratings"), sets[i].rows, "%s", sets[i].path);
    }
}
