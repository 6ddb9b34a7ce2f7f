#include "jobs/split/paths.h"

#include "input/inputs.h"
#include "input/overwrite.h"
#include "store/convert.h"

bool check_split_paths(const cofi_input *ratings, const char *train, const char *test,
                       cofi_error *error)
{
    if (outputs_are_same(train, test))
        return fail(error, COFI_BAD_ARGUMENT, "--train and --test name the same file, %s", test);
    return inputs_check_paths(ratings, error) &&
           (!input_is_store(ratings) ||
            fail(error, COFI_BAD_INPUT,
                 "%s is a store or a model, and split reads ratings files (cofi export writes "
                 "a store as one)",
                 ratings->path)) &&
           cofi_output_check(train, ratings, error) == COFI_OK &&
           cofi_output_check(test, ratings, error) == COFI_OK;
}
