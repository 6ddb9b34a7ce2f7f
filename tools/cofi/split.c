#include "arguments.h"
#include "commands.h"
#include "console.h"
#include "results.h"

#include <math.h>

static value count_or_none(const char *key, uint64_t count, bool counted)
{
    return counted ? WHOLE(key, count) : REAL(key, NAN);
}

static void describe_split(results *out, const cofi_split_summary *summary)
{
    if (!summary->unseen_counted)
        console_say("counting the unseen users and items needs more --memory");
    results_record(
        out,
        (value[]){WHOLE("train", summary->train_rows),
                  WHOLE("test", summary->test_rows),
                  count_or_none("unseen_users", summary->unseen_users, summary->unseen_counted),
                  count_or_none("unseen_items", summary->unseen_items, summary->unseen_counted),
                  WHOLE("unrated", summary->unrated),
                  WHOLE("bad_rows", summary->bad_rows),
                  {0}});
}

static bool is_standard_output(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

int split_command(int argc, char **argv)
{
    cofi_split_options wanted = cofi_split_defaults();
    const char *train = NULL, *test = NULL;
    const option options[] = {
        {"train", "FILE", OPTION_TEXT, &train, "where the training rows go", .required = true},
        {"test", "FILE", OPTION_TEXT, &test, "where the test rows go", .required = true},
        {"by", "random|time", OPTION_CHOICE, &wanted.by,
         "test random pairs, or the latest (random)", cofi_split_order_names()},
        {"test-fraction", "F", OPTION_REAL, &wanted.test_fraction,
         "test this share of the rows (0.1)"},
        {"leave-out", "N", OPTION_COUNT, &wanted.leave_out,
         "or N pairs of each user, who always keeps one for training"},
        {"after", "TIME", OPTION_TEXT, &wanted.after,
         "or the pairs later than TIME, such as 2024-01-31"},
        {"seed", "S", OPTION_LONG, &wanted.seed, "the same seed gives the same files (1)"},
        {0},
    };
    arguments given;
    usage usage = {"INPUT...", "Divide ratings into a training set and a test set, as CSV.",
                   .reads_ratings = true, .options = options};
    arguments_parse(argc, argv, usage, &given);
    wanted.runtime = given.runtime;

    /* The summary must not end up among the rows. */
    bool to_file = !is_standard_output(given.output);
    bool summarises = to_file || ((given.json || !given.quiet) && !is_standard_output(train) &&
                                  !is_standard_output(test));
    results out;
    cofi_error error;
    cofi_split_summary summary;
    cofi_status status = results_open(&out, given.output, given.json, &error);
    if (status == COFI_OK)
        status = cofi_split(&given.input, train, test, &wanted, &summary, &error);
    if (status == COFI_OK && summarises)
        describe_split(&out, &summary);
    return results_finish(&out, status, &error);
}
