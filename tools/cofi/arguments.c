#include "arguments.h"

#include "console.h"

#include <argp.h>
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_OPTIONS = 48, FIRST_LONG_KEY = 256 };

typedef struct {
    option options[MOST_OPTIONS];
    bool given[MOST_OPTIONS];
    struct argp_option listed[MOST_OPTIONS + 1];
    size_t count, operands, wanted_operands;
    usage usage;
    arguments *parsed;
} command_line;

static bool parse_whole(const char *text, int64_t least, int64_t most, int64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return end != text && !*end && errno == 0 && *value >= least && *value <= most;
}

static bool parse_size(const char *text, size_t *size)
{
    static const char prefixes[] = "KMGT";
    char *end;
    double bytes = strtod(text, &end);
    const char *prefix = *end ? strchr(prefixes, toupper((unsigned char)*end)) : NULL;
    if (prefix) {
        bytes = ldexp(bytes, 10 * (int)(prefix - prefixes + 1));
        end += 1 + (end[1] == 'i');
    }
    if (!(bytes >= 1 && bytes < 0x1p62) || (*end && strcasecmp(end, "B") != 0))
        return false;
    *size = (size_t)bytes;
    return true;
}

static bool parse_choice(const char *text, const char *const *choices, int *choice)
{
    for (*choice = 0; choices[*choice]; ++*choice)
        if (strcmp(text, choices[*choice]) == 0)
            return true;
    return false;
}

/* Returns NULL, or what the value should have been. */
static const char *store_value(const option *option, const char *text)
{
    int64_t whole;
    char *end;
    switch (option->type) {
    case OPTION_FLAG:
        *(bool *)option->target = true;
        return NULL;
    case OPTION_TEXT:
        *(const char **)option->target = text;
        return *text ? NULL : "a name";
    case OPTION_COUNT:
        if (!parse_whole(text, 1, INT_MAX, &whole))
            return "a whole number from 1";
        *(int *)option->target = (int)whole;
        return NULL;
    case OPTION_LONG:
        return parse_whole(text, 0, INT64_MAX, option->target) ? NULL : "a whole number from 0";
    case OPTION_REAL:
        *(double *)option->target = strtod(text, &end);
        return end != text && !*end && isfinite(*(double *)option->target) ? NULL : "a number";
    case OPTION_SIZE:
        return parse_size(text, option->target) ? NULL : "a size such as 256M or 2G";
    case OPTION_CHOICE:
        return parse_choice(text, option->choices, option->target) ? NULL : option->value_name;
    }
    return NULL;
}

static void check_complete(const command_line *line, const struct argp_state *state)
{
    if (line->operands < line->wanted_operands)
        argp_error(state, "expected %s", line->usage.operands);
    for (size_t i = 0; i < line->count; i++)
        if (line->options[i].required && !line->given[i])
            argp_error(state, "--%s %s is required", line->options[i].name,
                       line->options[i].value_name);
}

static error_t on_key(int key, char *text, struct argp_state *state)
{
    command_line *line = state->input;
    for (size_t i = 0; i < line->count; i++) {
        if (line->listed[i].key != key)
            continue;
        const char *expected = store_value(&line->options[i], text);
        if (expected) {
            cofi_make_printable(text, strlen(text));
            argp_error(state, "--%s takes %s, not \"%s\"", line->options[i].name, expected, text);
        }
        line->given[i] = true;
        return 0;
    }
    if (key == ARGP_KEY_ARG && line->operands < line->wanted_operands) {
        line->parsed->operands[line->operands++] = text;
        return 0;
    }
    if (key == ARGP_KEY_END)
        check_complete(line, state);
    return ARGP_ERR_UNKNOWN;
}

static void add_group(command_line *line, const option *options)
{
    int group = (int)line->count + 1;
    for (const option *option = options; option && option->name; option++) {
        int key = option->letter ? option->letter : FIRST_LONG_KEY + (int)line->count;
        line->listed[line->count] =
            (struct argp_option){option->name, key, option->value_name, 0, option->help, group};
        line->options[line->count++] = *option;
    }
}

static void add_shared(command_line *line)
{
    arguments *parsed = line->parsed;
    const char *output = line->usage.output;
    const option columns[] = {
        {"user-column", "COLUMN", OPTION_TEXT, &parsed->input.user_column,
         "its name, or its number from 1"},
        {"item-column", "COLUMN", OPTION_TEXT, &parsed->input.item_column, "likewise"},
        {"rating-column", "COLUMN", OPTION_TEXT, &parsed->input.rating_column, "likewise"},
        {0},
    };
    const option general[] = {
        {"json", NULL, OPTION_FLAG, &parsed->json, "give results as JSON, an object a line"},
        {"output", output ? output : "FILE", OPTION_TEXT, &parsed->output,
         output ? "where to write it" : "write the results here, not to standard output",
         .letter = 'o', .required = output},
        {"force", NULL, OPTION_FLAG, &parsed->force, "replace an existing store or model"},
        {"threads", "N", OPTION_COUNT, &parsed->runtime.threads,
         "use at most N threads (all cores)"},
        {"memory", "SIZE", OPTION_SIZE, &parsed->runtime.memory,
         "keep the peak resident size under SIZE, such as 256M or 2G (half the memory)"},
        {"quiet", NULL, OPTION_FLAG, &parsed->quiet, "show no progress and no notices",
         .letter = 'q'},
        {0},
    };
    if (line->usage.reads_ratings)
        add_group(line, columns);
    cofi_device *device = line->usage.device;
    if (device)
        add_group(line, (option[]){{"device", "cpu|cuda", OPTION_CHOICE, &device->kind,
                                    "what does the arithmetic", cofi_device_names()},
                                   {"device-memory", "SIZE", OPTION_SIZE, &device->memory,
                                    "use at most SIZE of the GPU's memory"},
                                   {0}});
    add_group(line, general + line->usage.has_no_json);
}

void arguments_parse(int argc, char **argv, usage usage, arguments *parsed)
{
    command_line line = {.usage = usage, .parsed = parsed};
    *parsed = (arguments){.output = "-"};
    if (usage.operands)
        line.wanted_operands = strchr(usage.operands, ' ') ? 2 : 1;
    add_group(&line, usage.options);
    add_shared(&line);

    argp_err_exit_status = EXIT_USAGE;
    struct argp parser = {line.listed, on_key, usage.operands, usage.summary};
    if (argp_parse(&parser, argc, argv, 0, NULL, &line) != 0) {
        console_say("out of memory");
        exit(EXIT_FAILURE);
    }
    console_attach(&parsed->runtime, parsed->quiet);
}
