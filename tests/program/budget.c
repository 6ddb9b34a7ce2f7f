#include "support/support.h"

#include <stdlib.h>

SUITE(budget);

/* The sanitizers' own memory is outside any budget. */
static void check_peak(const char *command, const char *options, long mebibytes)
{
    long peak =
        strtol(succeed("env time -f %%M -o peak %s %s >/dev/null && cat peak", command, options),
               NULL, 10);
    cr_assert(SANITIZED || peak <= mebibytes * 1024, "%s %s: %ld KiB", command, options, peak);
}

/* Asks the command for the least budget that works, and holds it to that. */
static void check_least_budget(const char *command)
{
    const outcome *refused = run("%s --memory 1M", command);
    const char *least = strstr(refused->err, "at least --memory ");
    cr_assert(refused->status == 1 && least, "%s: %s", command, refused->err);
    long mebibytes = strtol(least + strlen("at least --memory "), NULL, 10);
    cr_assert_eq(run("%s --memory %ldM", command, mebibytes - 1)->status, 1);

    for (long budget = mebibytes; budget <= (SANITIZED ? 1 : 2) * mebibytes; budget += mebibytes) {
        char options[64];
        snprintf(options, sizeof options, "--memory %ldM --threads 4", budget);
        check_peak(command, options, budget);
    }
}

/* Ids and factors that are far larger than any least budget. The sanitizers only run the paths. */
static void make_large(void)
{
    int share = SANITIZED ? 20 : 2;
    succeed("cofi synth --users %d --items %d --ratings %d | awk -F, 'NR > 1 { printf "
            "\"user-%%060d,item-%%d,%%s\\n\", $1, $2, $3 }' > r.csv",
            600000 / share, 200000 / share, 1000000 / share);
    succeed("seq %d | sed 's/.*/item-&,the title of item &/' > titles.csv", 200000 / share);
}

Test(budget, holds_for_the_commands_that_make_stores_and_models)
{
    make_large();
    succeed("xz -k -0 r.csv");
    check_least_budget("cofi synth --users 600000 --items 200000 --ratings 1000000 -o /dev/null");
    check_least_budget("cofi convert r.csv.xz -o data --force --names titles.csv");
    check_least_budget("cofi split r.csv.xz --train /dev/null --test t.csv --leave-out 1");
    check_least_budget("cofi train r.csv -o m --force --epochs 1 --validate r.csv");
    check_least_budget("cofi train data -o m --force --epochs 1 --rank 40");
    check_least_budget("cofi train data -o warm --force --init m --epochs 1");
    succeed("awk 'NR %% 20 == 0 { print \"new-\" $0 }' r.csv > new.csv && echo item-1 > gone");
    check_least_budget("cofi update m new.csv -o next --force --epochs 1");
    check_least_budget("cofi update m new.csv -o next --force --epochs 1 --remove-items gone");
}

Test(budget, holds_for_every_solver)
{
    int share = SANITIZED ? 10 : 1;
    make_ratings("r.csv", (uint64_t)(250000 / share), (uint64_t)(60000 / share),
                 (uint64_t)(500000 / share));
    succeed("cofi convert r.csv -o data");
    const char *const solvers[] = {"cg", "als --model item-mean", "bayes", "bpr",
                                   "ials --holdout 0.001 --patience 1"};
    for (size_t i = 0; i < COUNT_OF(solvers); i++) {
        char command[128];
        snprintf(command, sizeof command,
                 "cofi train data -o m --force --epochs 1 --rank 24 --solver %s", solvers[i]);
        check_least_budget(command);
    }
    check_least_budget("cofi tune data --trials 1 --folds 2 --epochs 1");
}

Test(budget, holds_for_the_commands_that_use_a_model)
{
    make_large();
    succeed("cofi convert r.csv -o data --names titles.csv && cofi train data -o m --epochs 1 "
            "--rank 40");
    succeed("head -n 50000 r.csv | cofi train - -o part --epochs 1");
    succeed("cut -d, -f1 r.csv | sed -n '1~2000p' > users.txt && head -n 1000 r.csv > few.csv && "
            "cut -d, -f2 few.csv > items.txt");
    const char *const commands[] = {
        "cofi predict m r.csv -o /dev/null",
        "cofi eval m r.csv",
        "cofi eval m few.csv --top 10 --no-baselines",
        "cofi report m few.csv -o /dev/null",
        "cofi verify m",
        "cofi export data -o /dev/null",
        "cofi export m -o tables",
        "cofi export m --format mat -o /dev/null",
        "cofi cost data --init m --gradient /dev/null",
        "cofi heatmap m part -o /dev/null",
        "cofi recommend m --users users.txt --deny items.txt -o /dev/null",
        "cofi recommend m --ratings few.csv -o /dev/null",
        "cofi similar m --item 'Title of item 7' -o /dev/null"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        check_least_budget(commands[i]);
}

Test(budget, is_refused_before_any_input_is_read)
{
    expect_failure("mkfifo silent && cofi convert silent -o data --memory 8M", 1,
                   "at least --memory");
}

Test(budget, is_remembered_by_resume)
{
    make_ratings("r.csv", 300000, 1000, 400000);
    succeed("cofi train r.csv -o m --rank 64 --epochs 1 --memory 56M");
    check_peak("cofi resume m", "--epochs 2", 56);
}
