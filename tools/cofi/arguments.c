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

enum { MOST_IDS = 10000, FIRST_LONG_KEY = 256 };

typedef struct {
    option options[MOST_OPTIONS];
    bool given[MOST_OPTIONS];
    struct argp_option listed[MOST_OPTIONS + 1];
    size_t count;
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
    /* So few bytes can only mean that the unit was forgotten. */
    if (!(bytes >= (prefix ? 1 : 0x1p20) && bytes < 0x1p62) || (*end && strcasecmp(end, "B") != 0))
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

/* No command accepts two such options together, so they can share an array. */
static bool add_id(cofi_ids *ids, const char *text)
{
    static cofi_text given[MOST_IDS];
    if (!*text || ids->count == MOST_IDS)
        return false;
    given[ids->count++] = (cofi_text){text, strlen(text)};
    ids->ids = given;
    return true;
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
    case OPTION_INPUT:
    case OPTION_OUTPUT:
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
        return parse_size(text, option->target) ? NULL : "a size with its unit, such as 256M or 2G";
    case OPTION_IDS:
        return add_id(option->target, text) ? NULL : "some text, at most 10000 times";
    case OPTION_CHOICE:
        return parse_choice(text, option->choices, option->target) ? NULL : option->value_name;
    }
    return NULL;
}

static void take_operands(const command_line *line, struct argp_state *state)
{
    arguments *parsed = line->parsed;
    if (line->usage.takes_folder && state->next < state->argc) {
        int count = line->usage.takes_more_folders ? state->argc - state->next : 1;
        parsed->folders = state->argv + state->next;
        parsed->folder_count = (size_t)count;
        parsed->folder = parsed->folders[0];
        state->next += count;
    }
    if (line->usage.reads_ratings && state->next < state->argc) {
        parsed->input.path = state->argv[state->next++];
        parsed->input.more_paths = (const char *const *)state->argv + state->next;
        parsed->input.more_count = (size_t)(state->argc - state->next);
        state->next = state->argc;
    }
    if (state->next < state->argc)
        argp_error(state, "too many arguments");
}

static void check_subject(const command_line *line, const struct argp_state *state)
{
    char names[256] = "", *at = names;
    int given = 0;
    for (size_t i = 0; i < line->count; i++)
        if (line->options[i].is_subject) {
            at = stpcpy(stpcpy(at, at > names ? ", --" : "--"), line->options[i].name);
            given += line->given[i];
        }
    if (at > names && given != 1)
        argp_error(state, "give one of %s", names);
}

static void check_complete(const command_line *line, const struct argp_state *state)
{
    const arguments *parsed = line->parsed;
    if ((line->usage.takes_folder && !parsed->folder) ||
        (line->usage.reads_ratings && !line->usage.ratings_are_optional && !parsed->input.path))
        argp_error(state, "expected %s", line->usage.operands);
    check_subject(line, state);
    if (parsed->input.most_bad_percent != 0 &&
        (!parsed->input.skip_bad_rows || parsed->input.most_bad_percent < 0))
        argp_error(state, "--max-bad-rows takes a percentage, and goes with --skip-bad-rows");
    for (size_t i = 0; i < line->count; i++)
        if (line->options[i].required && !line->given[i])
            argp_error(state, "--%s %s is required", line->options[i].name,
                       line->options[i].value_name);
}

static void note_typed(arguments *parsed, const char *name, const char *value)
{
    size_t at = 0;
    while (at < parsed->typed_count && parsed->typed[at].name != name)
        at++;
    parsed->typed[at].name = name;
    parsed->typed[at].value = value;
    parsed->typed_count += at == parsed->typed_count;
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
        note_typed(line->parsed, line->options[i].name, text);
        line->given[i] = true;
        return 0;
    }
    if (key == ARGP_KEY_ARGS) {
        take_operands(line, state);
        return 0;
    }
    if (key == ARGP_KEY_END)
        check_complete(line, state);
    return ARGP_ERR_UNKNOWN;
}

static void add_group(command_line *line, const option *options)
{
    for (const option *option = options; option && option->name; option++) {
        /* Within a group argp sorts by name, and one option's help may lean on the one before. */
        int group = (int)line->count + 1;
        int key = option->letter ? option->letter : FIRST_LONG_KEY + (int)line->count;
        line->listed[line->count] = (struct argp_option){
            option->name, key,  option->value_name, option->help ? 0 : OPTION_HIDDEN,
            option->help, group};
        line->options[line->count++] = *option;
    }
}

static void add_reading(command_line *line, cofi_input *input)
{
    const option reading[] = {
        {"user-column", "COLUMN", OPTION_TEXT, &input->user_column,
         "its name, or its number from 1"},
        {"item-column", "COLUMN", OPTION_TEXT, &input->item_column, "likewise"},
        {"rating-column", "COLUMN", OPTION_TEXT, &input->rating_column,
         "likewise, or none to count each row as 1"},
        {"time-column", "COLUMN", OPTION_TEXT, &input->time_column,
         "likewise, or none; it orders repeats of a pair"},
        {"time-format", "FORMAT", OPTION_TEXT, &input->time_format,
         "the order of day and month, such as %d/%m/%Y (as the dates show)"},
        {"separator", "SEP", OPTION_TEXT, &input->separator, "one character, ::, tab or space"},
        {"encoding", "NAME", OPTION_TEXT, &input->encoding,
         "such as latin1 (UTF-8, or UTF-16 with its mark)"},
        {"missing", "VALUE", OPTION_TEXT, &input->missing, "a rating that means unrated"},
        {"wide", NULL, OPTION_FLAG, &input->wide, "a row for each item and a column for each user"},
        {"transpose", NULL, OPTION_FLAG, &input->transpose, "swap users and items"},
        {"skip-bad-rows", NULL, OPTION_FLAG, &input->skip_bad_rows,
         "go on past rows that cannot be read"},
        {"max-bad-rows", "PERCENT", OPTION_REAL, &input->most_bad_percent,
         "but fail if more than this share are bad (1)"},
        {0},
    };
    const option storing[] = {
        {"duplicates", "latest|mean|sum|error", OPTION_CHOICE, &input->duplicates,
         "for a pair that is rated again (latest; sum for counts)", cofi_duplicates_names()},
        {"values", "ratings|counts", OPTION_CHOICE, &input->values,
         "what the values are (by their column's name and spread)", cofi_values_names()},
        {"names", "FILE", OPTION_TEXT, &input->names, "item ids and their titles"},
        {0},
    };
    add_group(line, line->usage.reads_ratings || line->usage.has_reading_options ? reading : NULL);
    add_group(line, line->usage.makes_store ? storing : NULL);
}

static void add_shared(command_line *line)
{
    arguments *parsed = line->parsed;
    const char *output = line->usage.output;
    const option general[] = {
        {"output", output ? output : "FILE", OPTION_TEXT, &parsed->output,
         output ? "where to write it" : "write the results here, not to standard output",
         .letter = 'o', .required = output},
        {"threads", "N", OPTION_COUNT, &parsed->runtime.threads,
         "use at most N threads (all cores)"},
        {"memory", "SIZE", OPTION_SIZE, &parsed->runtime.memory,
         "keep the peak resident size under SIZE, such as 256M or 2G (what memory can spare)"},
        {"quiet", NULL, OPTION_FLAG, &parsed->quiet, "show no progress and no notices",
         .letter = 'q'},
        {0},
    };
    cofi_device *device = line->usage.device;
    if (device)
        add_group(line, (option[]){{"device", "cpu|cuda", OPTION_CHOICE, &device->kind,
                                    "what does the arithmetic", cofi_device_names()},
                                   {"device-memory", "SIZE", OPTION_SIZE, &device->memory,
                                    "use at most SIZE of the GPU's memory"},
                                   {0}});
    if (!line->usage.has_no_json)
        add_group(line, (option[]){{"json", NULL, OPTION_FLAG, &parsed->json,
                                    "give results as JSON, an object a line"},
                                   {0}});
    /* A file is replaced without it, and whoever gives it there has what they asked for. */
    const char *force = line->usage.writes_folder ? "replace an existing store or model" : NULL;
    add_group(line, (option[]){{"force", NULL, OPTION_FLAG, &parsed->force, force}, {0}});
    add_group(line, general);
}

static const char *path_of(const option *option, option_type type)
{
    return option->type == type ? *(const char **)option->target : NULL;
}

/* Exits if `output` would take the place of a file that the command reads. */
static void protect_inputs(const command_line *line, const char *output)
{
    cofi_error error;
    cofi_status status = cofi_output_check(output, &line->parsed->input, &error);
    for (size_t i = 0; status == COFI_OK && i < line->count; i++)
        status = cofi_output_check(output, &(cofi_input){path_of(&line->options[i], OPTION_INPUT)},
                                   &error);
    if (status != COFI_OK)
        exit(console_finish(status, &error));
}

void arguments_parse(int argc, char **argv, usage usage, arguments *parsed)
{
    command_line line = {.usage = usage, .parsed = parsed};
    *parsed = (arguments){.output = "-"};
    add_group(&line, usage.options);
    add_reading(&line, &parsed->input);
    add_shared(&line);

    argp_err_exit_status = EXIT_USAGE;
    struct argp parser = {line.listed, on_key, usage.operands, usage.summary};
    if (argp_parse(&parser, argc, argv, 0, NULL, &line) != 0) {
        console_say("out of memory");
        exit(EXIT_FAILURE);
    }
    if (!usage.writes_folder)
        protect_inputs(&line, parsed->output);
    for (size_t i = 0; i < line.count; i++)
        if (path_of(&line.options[i], OPTION_OUTPUT))
            protect_inputs(&line, path_of(&line.options[i], OPTION_OUTPUT));
    console_attach(&parsed->runtime, parsed->quiet);
}
