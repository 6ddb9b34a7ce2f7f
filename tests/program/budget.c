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

    for (long budget = mebibytes; budget <= 2 * mebibytes; budget += mebibytes) {
        char options[64];
        snprintf(options, sizeof options, "--memory %ldM --threads 4", budget);
        check_peak(command, options, budget);
    }
}

Test(budget, holds_for_every_command_on_ids_and_factors_far_larger)
{
    check_least_budget("cofi synth --users 600000 --items 200000 --ratings 1000000 -o short.csv");
    succeed("awk -F, 'NR > 1 { printf \"user-%%060d,item-%%d,%%s\\n\", $1, $2, $3 }' short.csv > "
            "r.csv");
    succeed("xz -k -0 r.csv && seq 200000 | sed 's/.*/item-&,the title of item &/' > titles.csv");
    check_least_budget("cofi convert r.csv.xz -o data --force --names titles.csv");
    check_least_budget("cofi split r.csv.xz --train /dev/null --test t.csv --leave-out 1");
    check_least_budget("cofi train data -o m --force --epochs 1 --rank 40");
    check_least_budget("cofi predict m r.csv -o /dev/null");
    check_least_budget("cofi eval m r.csv");
    check_least_budget("cofi report m -o /dev/null");
    check_least_budget("cofi report m r.csv -o /dev/null");
    check_least_budget("cofi verify m");
    succeed("awk 'NR %% 20 == 0 { print \"new-\" $0 }' r.csv > new.csv && echo item-1 > gone");
    check_least_budget("cofi update m new.csv -o next --force");
    check_least_budget("cofi update m new.csv -o next --force --remove-items gone");
    check_least_budget("cofi export data -o /dev/null");
    check_least_budget("cofi export m -o tables");
    check_least_budget("cofi export m --format mat -o /dev/null");
    check_least_budget("cofi cost data --init m --gradient /dev/null");
    check_least_budget("cofi train data -o cg --force --solver cg --epochs 1 --rank 8");
    succeed("head -n 500000 r.csv | cofi train - -o part --epochs 1");
    check_least_budget("cofi heatmap m part -o /dev/null");
    check_least_budget(
        "cofi train data -o als --force --solver als --epochs 1 --rank 8 --model item-mean");
    check_least_budget("cofi train data -o b --force --solver bayes --epochs 1 --rank 8");
    check_least_budget("cofi train data -o i --force --solver ials --epochs 1 --rank 8 --holdout "
                       "0.001 --patience 1");
    check_least_budget("cofi train data -o p --force --solver bpr --epochs 1 --rank 8");
    check_least_budget("cofi train data -o warm --force --init m --epochs 1");
    succeed("cut -d, -f1 r.csv | sed -n '1~500p' > users.txt && head -n 3000 r.csv > new.csv");
    check_least_budget("cofi recommend m --users users.txt --deny titles.csv -o /dev/null");
    check_least_budget("cofi recommend m --ratings new.csv -o /dev/null");
    check_least_budget("cofi eval m new.csv --top 10");
    check_least_budget("cofi tune data --trials 1 --folds 2 --epochs 1 --rank 8");
    check_least_budget("cofi similar m --item 'Title of item 7' -o /dev/null");
    check_least_budget("cofi train r.csv -o m --force --epochs 1 --validate r.csv");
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
