#include "support/support.h"

#include <unistd.h>

SUITE(replacement);

Test(replacement, never_fails_a_reader_or_shows_it_a_mixture)
{
    write_file("1.csv", "a,x,1\nb,y,2\n");
    write_file("2.csv", "c,y,5\nb,x,3\na,z,4\n");
    double rmse[2];
    for (int i = 0; i < 2; i++)
        rmse[i] = json_figure(succeed("cofi train %d.csv -o m --force -q && cofi convert 1.csv -o "
                                      "data --force -q && cofi eval m 1.csv --json",
                                      i + 1),
                              "rmse");

    pid_t writer =
        start("trap 'touch done' EXIT; for i in $(seq 100); do f=$((i %% 2 + 1)).csv; "
              "cofi train $f -o m --force -q && cofi convert $f -o data --force -q || exit; done");
    int seen[2] = {0};
    while (access("done", F_OK) != 0) {
        cofi_model *model = NULL;
        cofi_metrics metrics;
        cofi_verified verified;
        assert_ok(cofi_model_open("m", NULL, &model, &error));
        assert_ok(cofi_evaluate(model, &(cofi_input){"1.csv"},
                                &(cofi_eval_options){true, 0, NAN, NULL, NAN, {.threads = 1}},
                                &metrics, &error));
        assert_ok(cofi_verify("data", NULL, &verified, &error));
        cofi_model_close(model);
        bool second = fabs(metrics.all.rmse - rmse[1]) < 1e-8;
        cr_assert(second || fabs(metrics.all.rmse - rmse[0]) < 1e-8);
        seen[second]++;
    }
    cr_assert(finish(writer)->status == 0 && seen[0] > 0 && seen[1] > 0);
}
