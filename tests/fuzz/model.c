#include "unpack.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    cofi_error error;
    cofi_info info;
    cofi_verified verified;
    cofi_metrics metrics;
    cofi_model *model = NULL;
    cofi_run_options options = {fuzz_runtime()};
    unpack("model", bytes, size);
    cofi_verify("model", &options.runtime, &verified, &error);
    if (cofi_model_open("model", &options.runtime, &model, &error) == COFI_OK)
        cofi_evaluate(model, &(cofi_input){"ratings.csv"},
                      &(cofi_eval_options){false, 3, NAN, NULL, NAN, options.runtime}, &metrics,
                      &error);
    cofi_model_close(model);
    if (cofi_describe("model", &info, &error) == COFI_OK)
        cofi_resume("model", info.settings.epochs + 1, &options, NULL, &error);
    return 0;
}
