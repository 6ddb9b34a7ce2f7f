/* Public data sets, which are not part of the project. COFI_REAL_DATA names their folder. */
#include "support/support.h"

#include <stdlib.h>

SUITE(real_data);

static void require_data(void)
{
    if (!getenv("COFI_REAL_DATA"))
        cr_skip_test("COFI_REAL_DATA is not set");
}

/* Holds out every tenth row. The peers' figures are those of docs/solvers.md. */
static void check_accuracy(const char *rows, double best_peer, double bayes_share)
{
    require_data();
    succeed("(cd \"$COFI_REAL_DATA\" && %s) | awk '{ print > (NR %% 10 ? \"train\" : \"test\") }'",
            rows);
    double rmse =
        json_figure(succeed("cofi train train -o m -q && cofi eval m test --json"), "rmse");
    cr_assert_leq(rmse, best_peer, "RMSE %.4f", rmse);
    if (bayes_share == 0 || SANITIZED)
        return;
    rmse = json_figure(
        succeed("cofi train train -o b -q --solver bayes && cofi eval b test --json"), "rmse");
    cr_assert_leq(rmse, bayes_share * best_peer, "RMSE %.4f", rmse);
}

Test(real_data, beats_the_best_peer_on_movielens)
{
    check_accuracy("tail -n +2 ml-latest-small/ratings.csv", 0.8582, 0.98);
}

Test(real_data, beats_the_best_peer_on_movietweetings)
{
    check_accuracy("cat movietweetings-100k/ratings.dat", 1.5814, 0.99);
}

Test(real_data, beats_the_best_peer_on_jester)
{
    check_accuracy("zstd -dc jester/ratings.csv.zst | tail -n +2", 4.0358, 0);
}

Test(real_data, bayes_predicts_for_unknown_users_as_well_as_biases_do)
{
    require_data();
    const char *found = succeed(
        "awk -F, 'NR > 1 { print > ($1 %% 5 ? \"train\" : \"test\") }' "
        "\"$COFI_REAL_DATA/ml-latest-small/ratings.csv\" && "
        "cofi train train -o m -q --solver bayes --rank 8 --epochs 20 && cofi eval m test --json");
    cr_assert_lt(json_figure(found, "rmse"), 1.01 * json_figure(found, "bias_rmse"), "%s", found);
}

Test(real_data, ranks_play_counts_far_better_than_popularity)
{
    require_data();
    succeed("cofi split \"$COFI_REAL_DATA/lastfm/user_artists.dat\" --train train --test test && "
            "cofi train train -o m && "
            "cofi eval m test --require 'ndcg>0.19,popular_ndcg<0.08'");
}

Test(real_data, a_horror_fan_and_a_romantic_get_different_lists)
{
    require_data();
    write_file(
        "horror",
        "The Shining (1980),5\nThe Exorcist,5\nHalloween (1978),5\nAlien,4.5\nPsycho (1960),5\nThe "
        "Thing (1982),5\n"
        "Scream,4\n28 Days Later,4.5\nThe Ring (2002),4\nNight of the Living Dead (1968),5\n");
    write_file("romance", "Pretty Woman,5\nSleepless in Seattle,5\nNotting Hill,5\nWhen Harry Met "
                          "Sally,5\nLove Actually,4.5\nYou've Got Mail,4\n"
                          "Bridget Jones's Diary,5\nFour Weddings and a Funeral,4.5\nMy Best "
                          "Friend's Wedding,4\nWhile You Were Sleeping,4.5\n");
    succeed("cofi train \"$COFI_REAL_DATA/ml-latest-small\" -o m --solver ials");
    succeed("for fan in horror romance; do cofi recommend m --ratings $fan; done | cut -d, -f3 | "
            "sort -u | wc -l | awk '$1 < 18 { exit 1 }'");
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
