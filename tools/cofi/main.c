#include "commands.h"
#include "console.h"
#include "team.h"

#include <stdio.h>
#include <string.h>

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
    bool can_share; /* its work among several processes */
} commands[] = {
    {"convert", convert_command, "turn a ratings file into a compressed store"},
    {"train", train_command, "train a model on a store or a ratings file", true},
    {"resume", resume_command, "carry on from a model's last checkpoint", true},
    {"update", update_command, "take new ratings into a model, or remove users and items"},
    {"eval", eval_command, "measure a model's error on test ratings"},
    {"predict", predict_command, "predict the ratings of user and item pairs"},
    {"recommend", recommend_command, "list the best items for users, known or new"},
    {"similar", similar_command, "list the nearest neighbours of items or users"},
    {"tune", tune_command, "choose settings by cross-validation"},
    {"split", split_command, "divide ratings into a training set and a test set"},
    {"cost", cost_command, "measure the objective and its gradient"},
    {"export", export_command, "write a store's ratings or a model's factors for other programs"},
    {"report", report_command, "write one HTML page about a model"},
    {"heatmap", heatmap_command, "draw the predicted ratings of models"},
    {"info", info_command, "describe a store or a model"},
    {"verify", verify_command, "check every checksum of a store or a model"},
    {"synth", synth_command, "generate ratings shaped like MovieLens"},
    {0},
};

static void print_usage(FILE *stream)
{
    fputs("Usage: cofi COMMAND [OPTION...]\n"
          "Collaborative filtering on ratings that need not fit in memory.\n\n",
          stream);
    for (const struct command *command = commands; command->name; command++)
        fprintf(stream, "  %-9s %s\n", command->name, command->summary);
    fputs("\ncofi COMMAND --help lists the options of a command.\n", stream);
}

static int run(const struct command *command, int argc, char **argv)
{
    char name[32];
    snprintf(name, sizeof name, "cofi %s", command->name);
    argv[0] = name;
    return command->run(argc, argv);
}

int main(int argc, char **argv)
{
    if (argc > 2 && strcmp(argv[1], "help") == 0) {
        argv[1] = argv[2];
        argv[2] = "--help";
    }
    const char *name = argc > 1 ? argv[1] : "";
    const struct command *command = commands;
    while (command->name && strcmp(name, command->name) != 0)
        command++;
    team_gather(argv + 1, command->can_share);
    if (command->name)
        return run(command, argc - 1, argv + 1);

    if (strcmp(name, "--version") == 0) {
        puts("cofi " COFI_VERSION);
        return 0;
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_usage(stdout);
        return 0;
    }
    if (argc > 1)
        console_say("there is no command \"%s\"", name);
    print_usage(stderr);
    return EXIT_USAGE;
}
