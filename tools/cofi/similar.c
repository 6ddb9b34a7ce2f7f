#include "commands.h"
#include "lists.h"

int similar_command(int argc, char **argv)
{
    cofi_similar_options wanted = cofi_similar_defaults();
    cofi_ids items = {0}, users = {0};
    bool all_items = false, all_users = false;
    option options[] = {
        [LIST_OPTIONS] = {"item", "ID", OPTION_IDS, &items,
                          "of this item, by id or by title; it may be given again",
                          .is_subject = true},
        {"user", "ID", OPTION_IDS, &users, "of this user; likewise", .is_subject = true},
        {"all", NULL, OPTION_FLAG, &all_items, "of every item", .is_subject = true},
        {"all-users", NULL, OPTION_FLAG, &all_users, "of every user", .is_subject = true},
        {"shrink", "C", OPTION_REAL, &wanted.shrink,
         "halve the cosine of two with C raters in common; 0 is the pure cosine (50)"},
        {0},
    };
    list_options(options, &wanted.list);
    arguments given;
    usage usage = {"MODEL", "List the nearest neighbours of items or of users.",
                   .takes_folder = true, .options = options};
    arguments_parse(argc, argv, usage, &given);
    wanted.runtime = given.runtime;
    wanted.of_users = all_users || users.count;

    list_printer printer = {.subject_key = wanted.of_users ? "user" : "item",
                            .choice_key = "similar"};
    const cofi_ids *ids = users.count ? &users : items.count ? &items : NULL;
    cofi_error error;
    cofi_status status = list_printer_open(&printer, &given, !wanted.of_users, &error);
    if (status == COFI_OK)
        status = cofi_similar(printer.model, ids, &wanted, print_list, &printer, NULL, &error);
    return list_printer_finish(&printer, status, &error);
}
