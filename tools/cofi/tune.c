#include "commands.h"
#include "console.h"
#include "results.h"
#include "settings.h"

#include <math.h>
#include <stdio.h>

typedef struct {
    char text[COFI_MAX_ID_BYTES];
    size_t size;
} command;

static void put(command *command, const char *bytes, size_t size)
{
    size_t room = sizeof command->text - 1 - command->size;
    size = size < room ? size : room;
    *(char *)mempcpy(command->text + command->size, bytes, size) = '\0';
    command->size += size;
}

/* Quoted for a shell where it has to be. */
static void put_word(command *command, const char *prefix, const char *word)
{
    bool is_plain =
        *word &&
        !word[strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-_./:")];
    put(command, prefix, strlen(prefix));
    put(command, "'", !is_plain);
    for (; *word; word++)
        put(command, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    put(command, "'", !is_plain);
}

static void put_if_searched(command *command, const char *option, double given, double found)
{
    char number[32];
    snprintf(number, sizeof number, "%g", found);
    if (isnan(given) && !isnan(found))
        put_word(command, option, number);
}

static bool is_for_tune_alone(const char *option)
{
    static const char *const names[] = {"folds", "trials", "json", "output", "quiet", NULL};
    const char *const *name = names;
    while (*name && strcmp(*name, option) != 0)
        name++;
    return *name;
}

static command command_on(const cofi_input *input, const arguments *given,
                          const cofi_settings *fixed, const cofi_settings *found)
{
    command made = {0};
    put_word(&made, "cofi train ", input->path);
    for (size_t i = 0; i < input->more_count; i++)
        put_word(&made, " ", input->more_paths[i]);
    for (size_t i = 0; i < given->typed_count; i++) {
        const char *name = given->typed[i].name;
        if (is_for_tune_alone(name))
            continue;
        put_word(&made, " --", name);
        if (given->typed[i].value)
            put_word(&made, " ", given->typed[i].value);
    }
    put_if_searched(&made, " --rank ", fixed->rank ? 0 : NAN,
                    found->rank ? (double)found->rank : NAN);
    put_if_searched(&made, " --lambda ", fixed->lambda, found->lambda);
    put_if_searched(&made, " --lambda-per-rating ", fixed->lambda_per_rating,
                    found->lambda_per_rating);
    put_if_searched(&made, " --learning-rate ", fixed->learning_rate, found->learning_rate);
    put_if_searched(&made, " --confidence ", fixed->confidence, found->confidence);
    put_word(&made, " -o ", "tuned.model");
    return made;
}

/* Where the inputs are too many to list, it is they that give way, and not the settings. */
static command command_for(const arguments *given, const cofi_settings *fixed,
                           const cofi_settings *found)
{
    command whole = command_on(&given->input, given, fixed, found);
    return whole.size + 1 < sizeof whole.text
               ? whole
               : command_on(&(cofi_input){"INPUT..."}, given, fixed, found);
}

static void print_table(results *out, const arguments *given, const cofi_settings *fixed,
                        const cofi_tuning *tuning)
{
    for (const cofi_trial *trial = tuning->trials; trial < tuning->trials + tuning->count;
         trial++) {
        command command = command_for(given, fixed, &trial->settings);
        results_row(out, (value[]){REAL(tuning->metric, trial->score),
                                   REAL("standard_error", trial->spread),
                                   WHOLE("folds", trial->folds),
                                   TEXT("command", command.text),
                                   {0}});
    }
    results_flush(out);
    if (strcmp(given->output, "-") != 0)
        console_say("%s gets the table of trials, and is not a model", given->output);
    console_say("the best is: %s", command_for(given, fixed, &tuning->trials->settings).text);
}

int tune_command(int argc, char **argv)
{
    cofi_tune_options wanted = cofi_tune_defaults();
    option options[] = {
        [SETTINGS_OPTIONS] = {"folds", "K", OPTION_COUNT, &wanted.folds,
                              "parts to cut the ratings into (5)"},
        {"trials", "N", OPTION_COUNT, &wanted.trials,
         "settings to try; 1 only cross-validates (24)"},
        {0},
    };
    settings_options(options, &wanted.settings);
    arguments given;
    usage usage = {"DATA|INPUT...",
                   "Search by cross-validation for the rank, penalties, rate and confidence that "
                   "are not given.\vThe result is a table of trials, each with the command that "
                   "trains it. No model is saved.",
                   .reads_ratings = true, .makes_store = true, .options = options};
    arguments_parse(argc, argv, usage, &given);
    wanted.runtime = given.runtime;

    results out;
    cofi_error error;
    cofi_tuning tuning;
    cofi_status status = results_open(&out, given.output, given.json, &error);
    if (status == COFI_OK)
        status = cofi_tune(&given.input, &wanted, &tuning, &error);
    if (status == COFI_OK)
        print_table(&out, &given, &wanted.settings, &tuning);
    return results_finish(&out, status, &error);
}
