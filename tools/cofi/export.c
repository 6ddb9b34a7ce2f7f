#include "arguments.h"
#include "commands.h"
#include "console.h"
#include "results.h"

#include <limits.h>
#include <stdio.h>

typedef enum { FORMAT_CSV, FORMAT_MTX, FORMAT_LIBMF, FORMAT_TITLES } export_format;
static const char *const format_names[] = {"csv", "mtx", "libmf", "titles", NULL};

/* Matrix Market and LIBMF want numbers. Ids that are all such numbers serve as they are. */
typedef struct {
    uint64_t first; /* the lowest that the format allows */
    bool ids_serve;
    uint64_t count, highest;
    results key; /* which id has which number, when they do not */
} numbering;

typedef struct {
    results out;
    export_format format;
    numbering sides[2];
} export;

static bool as_number(cofi_text id, uint64_t *number)
{
    bool plain = id.size == 1 || (id.size <= 10 && *id.bytes != '0');
    *number = 0;
    for (size_t i = 0; plain && i < id.size; i++) {
        plain = id.bytes[i] >= '0' && id.bytes[i] <= '9';
        *number = *number * 10 + (uint64_t)(id.bytes[i] - '0');
    }
    return plain && *number < INT_MAX;
}

static uint64_t number_of(const numbering *side, const cofi_member *member)
{
    uint64_t number;
    return side->ids_serve && as_number(member->id, &number) ? number : side->first + member->index;
}

static bool survey_id(void *context, const cofi_member *member)
{
    numbering *side = context;
    uint64_t number;
    side->ids_serve &= as_number(member->id, &number) && number >= side->first;
    side->highest = number > side->highest ? number : side->highest;
    side->count++;
    return true;
}

static bool print_key(void *context, const cofi_member *member)
{
    numbering *side = context;
    results_row(&side->key, (value[]){WHOLE("number", number_of(side, member)),
                                      {"id", VALUE_TEXT, .text = member->id},
                                      {0}});
    return side->key.status == COFI_OK && !console_interrupted();
}

static cofi_status number_side(numbering *side, const cofi_store *store, bool of_items,
                               const arguments *given, cofi_error *error)
{
    const char *whose = of_items ? "items" : "users";
    side->ids_serve = true;
    cofi_status status = cofi_list_ids(store, of_items, &given->runtime, survey_id, side, error);
    if (status != COFI_OK || side->ids_serve)
        return status;
    side->highest = side->first + side->count - 1;
    if (strcmp(given->output, "-") == 0) {
        snprintf(error->message, sizeof error->message,
                 "the %s' ids are not numbers that this format can hold: give -o FILE, for a key "
                 "beside it",
                 whose);
        return error->status = COFI_BAD_ARGUMENT;
    }
    char path[PATH_MAX + 16];
    snprintf(path, sizeof path, "%s.%s.csv", given->output, whose);
    console_say(
        "the %s' ids are not numbers that this format can hold: %s lists the number of each", whose,
        path);
    status = results_open(&side->key, path, false, error);
    return status == COFI_OK
               ? cofi_list_ids(store, of_items, &given->runtime, print_key, side, error)
               : status;
}

static bool print_rating(void *context, const cofi_member *user, const cofi_member *item,
                         float rating)
{
    export *export = context;
    value row[] = {{"user", VALUE_TEXT, .text = user->id},
                   {"item", VALUE_TEXT, .text = item->id},
                   FLOAT("rating", rating),
                   {0}};
    if (export->format != FORMAT_CSV) {
        row[0] = (value)WHOLE("user", number_of(&export->sides[0], user));
        row[1] = (value)WHOLE("item", number_of(&export->sides[1], item));
    }
    results_row(&export->out, row);
    return export->out.status == COFI_OK;
}

static bool print_title(void *out, const cofi_member *item)
{
    results_row(out, (value[]){{"item", VALUE_TEXT, .text = item->id},
                               {"name", VALUE_TEXT, .text = item->title},
                               {0}});
    return ((results *)out)->status == COFI_OK && !console_interrupted();
}

static cofi_status begin_matrix(export *export, const cofi_store *store, const arguments *given,
                                cofi_error *error)
{
    cofi_status status = COFI_OK;
    export->out.format = AS_WORDS;
    for (int i = 0; status == COFI_OK && i < 2; i++) {
        export->sides[i].first = export->format == FORMAT_MTX;
        status = number_side(&export->sides[i], store, i, given, error);
    }
    if (export->format == FORMAT_MTX) {
        results_line(&export->out, "%%MatrixMarket matrix coordinate real general");
        results_row(&export->out, (value[]){WHOLE("rows", export->sides[0].highest),
                                            WHOLE("columns", export->sides[1].highest),
                                            WHOLE("entries", cofi_store_describe(store).ratings),
                                            {0}});
    }
    return status;
}

static cofi_status write_store(export *export, const cofi_store *store, const arguments *given,
                               cofi_error *error)
{
    if (export->format == FORMAT_TITLES)
        return cofi_list_ids(store, true, &given->runtime, print_title, &export->out, error);
    cofi_status status =
        export->format == FORMAT_CSV ? COFI_OK : begin_matrix(export, store, given, error);
    if (status == COFI_OK)
        status = cofi_list_ratings(store, &given->runtime, print_rating, export, error);
    for (int i = 0; i < 2; i++)
        if (export->sides[i].key.output)
            status = results_close(&export->sides[i].key, status, error);
    return status;
}

int export_command(int argc, char **argv)
{
    export export = {0};
    const option options[] = {
        {"format", "csv|mtx|libmf|titles", OPTION_CHOICE, &export.format,
         "the ratings as CSV, Matrix Market or LIBMF text, or the items' titles (csv)",
         format_names},
        {0},
    };
    arguments given;
    usage usage = {"DATA", "Write a store's ratings or titles as text.", .takes_folder = true,
                   .has_no_json = true, .options = options};
    arguments_parse(argc, argv, usage, &given);

    cofi_error error;
    cofi_store *store = NULL;
    cofi_status status = results_open(&export.out, given.output, false, &error);
    if (status == COFI_OK)
        status = cofi_store_open(given.folder, &store, &error);
    if (status == COFI_OK)
        status = write_store(&export, store, &given, &error);
    cofi_store_close(store);
    return results_finish(&export.out, status, &error);
}
