#include "lists.h"

#include "console.h"

#include <math.h>
#include <stdlib.h>

void list_options(option *table, cofi_list_options *list)
{
    const option options[LIST_OPTIONS] = {
        {"number", "N", OPTION_COUNT, &list->length, "at most N in each list (10)", .letter = 'n'},
        {"min-ratings", "N", OPTION_COUNT, &list->least_ratings,
         "only those with at least N ratings"},
        {"allow", "FILE", OPTION_INPUT, &list->allow.path, "only those that FILE lists"},
        {"deny", "FILE", OPTION_INPUT, &list->deny.path, "none that FILE lists"},
    };
    memcpy(table, options, sizeof options);
}

const char *const order_names[] = {"score", "rating", NULL};

double popularity_for(int order, double given)
{
    if (order && !isnan(given)) {
        cofi_error error = {COFI_BAD_ARGUMENT,
                            "--by rating is --popularity 0, so give only one of them"};
        exit(console_finish(error.status, &error));
    }
    return order ? 0 : given;
}

cofi_status list_printer_open(list_printer *printer, const arguments *given, bool lists_items,
                              cofi_error *error)
{
    cofi_status status = results_open(&printer->out, given->output, given->json, error);
    if (status == COFI_OK)
        status = cofi_model_open(given->folder, &given->runtime, &printer->model, error);
    if (status == COFI_OK)
        printer->has_titles = lists_items && cofi_model_describe(printer->model).store.titles > 0;
    return status;
}

static void columns_of(const list_printer *printer, value values[6])
{
    values[0] = (value){printer->subject_key, VALUE_TEXT};
    values[1] = (value){"rank", VALUE_WHOLE};
    values[2] = (value){printer->choice_key, VALUE_TEXT};
    values[3] = (value){"score", VALUE_SCORE};
    values[4] = (value){printer->has_titles ? "name" : NULL, VALUE_TEXT};
    values[5] = (value){0};
}

bool print_list(void *context, const cofi_list *list)
{
    list_printer *printer = context;
    value values[6];
    columns_of(printer, values);
    values[0].text = list->id;
    for (size_t i = 0; i < list->count; i++) {
        values[1].whole = i + 1;
        values[2].text = list->choices[i].id;
        values[3].real = list->choices[i].score;
        values[4].text = list->choices[i].title;
        results_row(&printer->out, values);
    }
    return results_carry_on(&printer->out);
}

int list_printer_finish(list_printer *printer, cofi_status status, cofi_error *error)
{
    value values[6];
    columns_of(printer, values);
    if (status == COFI_OK)
        results_header(&printer->out, values);
    cofi_model_close(printer->model);
    return results_finish(&printer->out, status, error);
}
