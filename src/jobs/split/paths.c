#include "jobs/split/paths.h"

#include "input/inputs.h"
#include "input/overwrite.h"

bool check_split_paths(const cofi_input *ratings, const char *train, const char *test,
                       cofi_error *error)
{
    if (outputs_are_same(train, test))
        return fail(error, COFI_BAD_ARGUMENT, "--train and --test name the same file, %s", test);
    return inputs_check_paths(ratings, error) &&
           cofi_output_check(train, ratings, error) == COFI_OK &&
           cofi_output_check(test, ratings, error) == COFI_OK;
}
