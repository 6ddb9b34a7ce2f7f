/* The command line. A command lists its options as a table that points at its own variables. */
#ifndef PROGRAM_ARGUMENTS_H
#define PROGRAM_ARGUMENTS_H

#include <cofi/cofi.h>

enum { MOST_OPTIONS = 64 };

typedef enum {
    OPTION_FLAG,   /* bool */
    OPTION_TEXT,   /* const char * */
    OPTION_INPUT,  /* likewise, for a file that is read */
    OPTION_OUTPUT, /* likewise, for a file that is written */
    OPTION_COUNT,  /* int, from 1 */
    OPTION_LONG,   /* int64_t or uint64_t, from 0 */
    OPTION_REAL,   /* double */
    OPTION_SIZE,   /* size_t, with K, M, G or T */
    OPTION_IDS,    /* cofi_ids, which gains a text each time */
    OPTION_CHOICE, /* an enum, as one of `choices` */
} option_type;

/* A table ends with an option that has no name. */
typedef struct {
    const char *name, *value_name;
    option_type type;
    void *target;
    const char *help;
    const char *const *choices;
    char letter;
    bool required;
    bool is_subject; /* of a command's options that have this, exactly one is given */
} option;

/* What most commands share. */
typedef struct {
    const char *folder;   /* the MODEL or DATA operand */
    char *const *folders; /* all of them, where a command takes several */
    size_t folder_count;
    const char *output;
    cofi_runtime runtime;
    cofi_input input; /* the INPUT operands, and the options for reading them */
    bool json, quiet, force;

    struct {
        const char *name, *value;
    } typed[MOST_OPTIONS]; /* each option that was given, with its last value */
    size_t typed_count;
} arguments;

typedef struct {
    const char *operands; /* their names, for the help */
    const char *summary;
    const char *output; /* the name of a required -o; otherwise -o is for the results */
    bool takes_folder;  /* as the first operand */
    bool takes_more_folders;
    bool reads_ratings;       /* from the operands that follow */
    bool has_reading_options; /* even without those operands */
    bool ratings_are_optional;
    bool makes_store;
    bool writes_folder; /* -o is a store or a model */
    bool has_no_json;
    cofi_device *device; /* for a command that can use a GPU */
    const option *options;
} usage;

/* Prints the help or a complaint, and exits, where that is called for. Attaches the console. */
void arguments_parse(int argc, char **argv, usage usage, arguments *parsed);

#endif
