/* What the fuzz targets share. They work in the current folder, which run.sh makes for them. */
#ifndef FUZZ_UNPACK_H
#define FUZZ_UNPACK_H

#include <cofi/cofi.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* One thread, a small budget, and a callback that cancels a long run. */
cofi_runtime fuzz_runtime(void);

void write_bytes(const char *path, const void *bytes, size_t size);

/* Refills the folder from input in which each file starts with the line "@@ name". */
void unpack(const char *folder, const uint8_t *bytes, size_t size);

#endif
