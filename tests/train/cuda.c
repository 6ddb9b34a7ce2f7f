#include "support/support.h"
#include "train/executor.h"

SUITE(cuda);

static void require_gpu(void)
{
    if (!cuda_check(&error))
        cr_skip_test("%s", error.message);
}

Test(cuda, is_refused_clearly_where_there_is_no_gpu)
{
    write_file("r.csv", "a,x,1\n");
    expect_failure("CUDA_VISIBLE_DEVICES= cofi train r.csv -o m --device cuda", 1,
                   "cannot use a GPU");
    succeed("[ ! -e m ]");
}

Test(cuda, sgd_is_as_accurate_as_on_the_cpu_at_any_rank)
{
    require_gpu();
    make_split(3000, 1500, 300000);
    const int ranks[] = {1, 20, 40, 100, 200, 1024};
    for (size_t i = 0; i < COUNT_OF(ranks); i++) {
        double on_cpu = test_rmse("--rank %d", ranks[i]);
        cr_expect_float_eq(test_rmse("--rank %d --device cuda", ranks[i]), on_cpu, 0.003 * on_cpu,
                           "rank %d", ranks[i]);
    }
}

Test(cuda, sgd_works_with_less_card_memory_than_the_data_or_the_factors)
{
    require_gpu();
    make_split(60000, 20000, 3000000);
    double on_cpu = test_rmse("--epochs 8");
    const char *const limits[] = {"24M", "8M", "4M"};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        cr_expect_float_eq(test_rmse("--epochs 8 --device cuda --device-memory %s", limits[i]),
                           on_cpu, 0.003 * on_cpu, "%s", limits[i]);
    expect_failure("cofi train r.csv -o n --device cuda --device-memory 1M", 1,
                   "at least --device-memory");
}

Test(cuda, cost_and_gradient_agree_with_the_cpu)
{
    require_gpu();
    make_ratings("r.csv", 20000, 5000, 500000);
    const char *const ways[] = {"--rank 7", "--rank 70 --model plain"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        succeed("cofi train r.csv -o m --force --epochs 2 %s", ways[i]);
        double on_cpu =
            json_figure(succeed("cofi cost r.csv --init m --gradient cpu.csv --json"), "cost");
        double on_gpu = json_figure(succeed("cofi cost r.csv --init m --gradient gpu.csv --json "
                                            "--device cuda --device-memory 6M"),
                                    "cost");
        cr_assert_float_eq(on_gpu, on_cpu, 1e-6 * on_cpu);
        succeed("paste -d, cpu.csv gpu.csv | awk -F, 'NR > 1 { n = NF / 2; for (i = 3; i <= n; "
                "i++) { d += ($i - $(i + n)) ^ 2; g += $i ^ 2 } } "
                "END { print sqrt(d / g); exit !(sqrt(d / g) < 1e-5) }'");
    }
}

Test(cuda, gd_and_cg_follow_the_cpu)
{
    require_gpu();
    make_ratings("r.csv", 20000, 5000, 500000);
    const char *const solvers[] = {"cg", "gd", "gd --learning-rate 1e-4"};
    for (size_t i = 0; i < COUNT_OF(solvers); i++) {
        const char *const devices[] = {"cpu", "cuda", "cuda --device-memory 4M"};
        double costs[COUNT_OF(devices)];
        for (size_t j = 0; j < COUNT_OF(devices); j++) {
            costs[j] = json_figure(
                succeed("cofi train r.csv -o m --force --epochs 10 --json --solver %s --device %s",
                        solvers[i], devices[j]),
                "cost");
            cr_expect_float_eq(costs[j], costs[0], 1e-4 * costs[0], "%s on %s", solvers[i],
                               devices[j]);
        }
    }
}

Test(cuda, a_checkpoint_resumes_on_either_device)
{
    require_gpu();
    make_split(3000, 1500, 300000);
    for (cofi_solver solver = COFI_SOLVER_SGD; solver <= COFI_SOLVER_CG; solver++) {
        double undisturbed = test_rmse("--epochs 20 --solver %s", cofi_solver_names()[solver]);
        cofi_train_options options = cofi_train_defaults();
        options.settings.solver = solver;
        options.settings.epochs = 20;
        options.run.runtime.on_progress = stop_at_once;
        succeed("rm -r m");
        cr_assert_eq(cofi_train(&(cofi_input){"r.csv"}, "m", &options, NULL, &error),
                     COFI_CANCELLED);
        for (int stop = 1; stop < 16; stop++) {
            options.run.device.kind = stop % 2 ? COFI_DEVICE_CUDA : COFI_DEVICE_CPU;
            cr_assert_eq(cofi_resume("m", 0, &options.run, NULL, &error), COFI_CANCELLED);
        }
        expect_failure("CUDA_VISIBLE_DEVICES= cofi resume m", 0, "carrying on with the CPU");
        cr_expect_float_eq(json_figure(succeed("cofi eval m test.csv --json"), "rmse"), undisturbed,
                           0.003 * undisturbed);
    }
}

Test(cuda, backs_off_when_it_diverges)
{
    require_gpu();
    make_split(600, 300, 60000);
    cr_assert_lt(test_rmse("--learning-rate 1000 --device cuda"), 1);
}
