#include "arguments.h"
#include "commands.h"
#include "console.h"
#include "results.h"

#include <inttypes.h>

typedef struct {
    results out;
    uint64_t pairs, unseen;
} listing;

static bool print_predictions(void *context, const cofi_prediction *predictions, size_t count)
{
    listing *listing = context;
    for (const cofi_prediction *next = predictions; next < predictions + count; next++) {
        results_row(&listing->out, (value[]){ID("user", next->user),
                                             ID("item", next->item),
                                             SCORE("prediction", next->rating),
                                             {0}});
        listing->unseen += next->unseen;
    }
    listing->pairs += count;
    return results_carry_on(&listing->out);
}

int predict_command(int argc, char **argv)
{
    arguments given;
    usage usage = {"MODEL PAIRS...",
                   "Predict a rating for each row of user and item in PAIRS, which may be -.",
                   .takes_folder = true, .reads_ratings = true};
    arguments_parse(argc, argv, usage, &given);

    listing listing = {0};
    cofi_error error;
    cofi_model *model = NULL;
    cofi_status status = results_open(&listing.out, given.output, given.json, &error);
    if (status == COFI_OK)
        status = cofi_model_open(given.folder, &given.runtime, &model, &error);
    if (status == COFI_OK)
        status =
            cofi_predict(model, &given.input, &given.runtime, print_predictions, &listing, &error);
    cofi_model_close(model);
    if (status == COFI_OK && listing.unseen > 0) {
        results_flush(&listing.out);
        console_say("%" PRIu64 " of %" PRIu64 " pairs %s a user or an item unseen in training",
                    listing.unseen, listing.pairs, listing.unseen == 1 ? "has" : "have");
    }
    return results_finish(&listing.out, status, &error);
}
