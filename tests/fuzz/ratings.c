#include "unpack.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    cofi_error error;
    write_bytes("input", bytes, size);
    cofi_convert(&(cofi_input){"input"}, "data", &(cofi_convert_options){true, fuzz_runtime()},
                 NULL, &error);
    return 0;
}
