#include "unpack.h"

/* The input's size picks the options, so that every byte stays part of the file. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    cofi_error error;
    cofi_convert_options options = {true, fuzz_runtime()};
    cofi_input input = {"input",
                        .wide = size % 5 == 0,
                        .transpose = size % 7 == 0,
                        .skip_bad_rows = size % 2,
                        .most_bad_percent = 100,
                        .duplicates = size % 3 ? COFI_DUPLICATES_LATEST : size / 3 % 4};
    write_bytes("input", bytes, size);
    cofi_convert(&input, "data", &options, NULL, &error);
    options.runtime = fuzz_runtime();
    cofi_convert(&(cofi_input){"ratings.csv", .names = "input"}, "data", &options, NULL, &error);
    return 0;
}
