#include "arguments.h"
#include "commands.h"
#include "results.h"

#include <stdio.h>

enum { FIXED_COLUMNS = 3 };

typedef struct {
    results out;
    char keys[COFI_MAX_RANK][24];
    value values[FIXED_COLUMNS + COFI_MAX_RANK + 1];
} gradient_file;

static bool print_row(void *context, const cofi_gradient_row *row)
{
    gradient_file *file = context;
    const char *side = row->is_item ? "item" : "user";
    file->values[0] = TEXT("side", side);
    file->values[1] = ID("id", row->id);
    file->values[2] = REAL("bias", row->bias);
    for (int k = 0; k < row->rank; k++) {
        if (!file->keys[k][0])
            snprintf(file->keys[k], sizeof file->keys[k], "factor_%d", k + 1);
        file->values[FIXED_COLUMNS + k] = REAL(file->keys[k], row->factors[k]);
    }
    results_row(&file->out, file->values);
    return results_carry_on(&file->out);
}

static cofi_status measure(const cofi_input *ratings, const char *parameters,
                           cofi_cost_options options, const char *gradient_path,
                           cofi_cost_result *result, cofi_error *error)
{
    if (!gradient_path)
        return cofi_cost(ratings, parameters, &options, result, error);
    gradient_file file = {0};
    options.on_gradient = print_row;
    options.runtime.context = &file;
    cofi_status status = results_open(&file.out, gradient_path, false, error);
    if (status == COFI_OK)
        status = cofi_cost(ratings, parameters, &options, result, error);
    return results_close(&file.out, status, error);
}

int cost_command(int argc, char **argv)
{
    cofi_cost_options wanted = cofi_cost_defaults();
    const char *parameters = NULL, *gradient = NULL;
    const option options[] = {
        {"init", "PARAMS", OPTION_INPUT, &parameters, "a model, or a .mat file with X and Theta",
         .required = true},
        {"model", "biased|plain|item-mean", OPTION_CHOICE, &wanted.model, "for a .mat file (plain)",
         cofi_model_kind_names()},
        {"lambda", "L", OPTION_REAL, &wanted.lambda, "as for train (the model's, or 0)"},
        {"lambda-per-rating", "L", OPTION_REAL, &wanted.lambda_per_rating, "likewise"},
        {"lambda-bias", "L", OPTION_REAL, &wanted.lambda_bias, "likewise"},
        {"gradient", "FILE", OPTION_OUTPUT, &gradient, "write the gradient here, as CSV"},
        {0},
    };
    arguments given;
    usage usage = {"DATA|INPUT...",
                   "Measure the training objective, and its gradient, at given parameters.",
                   .reads_ratings = true,
                   .makes_store = true,
                   .device = &wanted.device,
                   .options = options};
    arguments_parse(argc, argv, usage, &given);
    wanted.runtime = given.runtime;

    results out;
    cofi_error error;
    cofi_cost_result result;
    cofi_status status = results_open(&out, given.output, given.json, &error);
    if (status == COFI_OK)
        status = measure(&given.input, parameters, wanted, gradient, &result, &error);
    if (status == COFI_OK)
        results_record(
            &out,
            (value[]){REAL("cost", result.cost), REAL("gradient_norm", result.gradient_norm), {0}});
    return results_finish(&out, status, &error);
}
