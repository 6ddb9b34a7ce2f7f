#include "commands.h"
#include "console.h"
#include "lists.h"

#include <inttypes.h>

static void summarise(list_printer *printer, cofi_list_summary summary, bool for_all, bool suggests)
{
    results_flush(&printer->out);
    if (summary.lists == 1 && summary.unknown)
        console_say("that user is unknown, or likes nothing, so this is the best general list");
    else if (summary.unknown)
        console_say("%" PRIu64 " of %" PRIu64 " users %s unknown, and got the best general list",
                    summary.unknown, summary.lists, summary.unknown == 1 ? "is" : "are");
    cofi_info model = cofi_model_describe(printer->model);
    if (suggests && model.settings.solver != COFI_SOLVER_IALS &&
        model.settings.solver != COFI_SOLVER_BPR)
        console_say("this model predicts ratings; one from cofi train --solver ials makes better "
                    "top-N lists");
    if (for_all)
        console_say("recommended %" PRIu64 " distinct items of %" PRIu64 ", to %" PRIu64 " users",
                    summary.distinct, model.store.items, summary.lists);
}

int recommend_command(int argc, char **argv)
{
    cofi_recommend_options wanted = cofi_recommend_defaults();
    cofi_ids users = {0};
    const char *ratings = NULL;
    bool all = false;
    int by_rating = 0;
    option options[] = {
        [LIST_OPTIONS] = {"user", "ID", OPTION_IDS, &users, "for this user; it may be given again",
                          .is_subject = true},
        {"users", "FILE", OPTION_INPUT, &users.path, "for the users that FILE lists",
         .is_subject = true},
        {"all", NULL, OPTION_FLAG, &all, "for every user", .is_subject = true},
        {"ratings", "FILE", OPTION_INPUT, &ratings,
         "for someone new, from rows of item and rating, or for many, with a user column",
         .is_subject = true},
        {"include-seen", NULL, OPTION_FLAG, &wanted.include_seen, "keep what the user has rated"},
        {"by", "score|rating", OPTION_CHOICE, &by_rating,
         "the prediction with a term for how widely an item is rated, or alone (score)",
         order_names},
        {"popularity", "W", OPTION_REAL, &wanted.popularity,
         "the weight of that term (0.5; 0 for an implicit model)"},
        {0},
    };
    list_options(options, &wanted.list);
    arguments given;
    usage usage = {"MODEL", "List the best items for users, leaving out what they have rated.",
                   .takes_folder = true, .has_reading_options = true, .options = options};
    arguments_parse(argc, argv, usage, &given);
    wanted.runtime = given.runtime;
    wanted.popularity = popularity_for(by_rating, wanted.popularity);
    given.input.path = ratings;

    list_printer printer = {.subject_key = "user", .choice_key = "item"};
    cofi_list_summary summary;
    cofi_error error;
    cofi_status status = list_printer_open(&printer, &given, true, &error);
    if (status == COFI_OK)
        status = ratings ? cofi_recommend_new(printer.model, &given.input, &wanted, print_list,
                                              &printer, &summary, &error)
                         : cofi_recommend(printer.model, all ? NULL : &users, &wanted, print_list,
                                          &printer, &summary, &error);
    if (status == COFI_OK)
        summarise(&printer, summary, all, !by_rating);
    return list_printer_finish(&printer, status, &error);
}
