/* What the commands with top-N lists share: their options, and the printing of lists. */
#ifndef PROGRAM_LISTS_H
#define PROGRAM_LISTS_H

#include "arguments.h"
#include "results.h"

enum { LIST_OPTIONS = 4 };

/* Fills the first LIST_OPTIONS of a table. */
void list_options(option *table, cofi_list_options *list);

extern const char *const order_names[]; /* the choices of --by */

/* What --by and --popularity come to. Giving both is wrong usage, which exits. */
double popularity_for(int order, double given);

typedef struct {
    results out;
    const char *subject_key, *choice_key;
    bool has_titles;
    cofi_model *model;
} list_printer;

/* Opens the results and the model. */
cofi_status list_printer_open(list_printer *printer, const arguments *given, bool lists_items,
                              cofi_error *error);

cofi_list_sink print_list;

/* Returns the exit status. */
int list_printer_finish(list_printer *printer, cofi_status status, cofi_error *error);

#endif
