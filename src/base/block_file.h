/*
 * How a pager's blocks travel between a file and memory: as mappings, or in private buffers.
 *
 * A mapping copies nothing, and is the fastest way while the page cache can hold the file. But the
 * kernel decides when a mapping is written back, and under memory pressure it writes the blocks in
 * use again and again (Crotty, Leis and Pavlo 2022). A private buffer is read once and written
 * once, by direct I/O where the file system has it.
 */
#ifndef BASE_BLOCK_FILE_H
#define BASE_BLOCK_FILE_H

#include "base/folder.h"

typedef enum { MAPPED_READ_ONLY, MAPPED, BUFFERED } block_access;

typedef struct {
    file *file;
    block_access access;
} block_file;

/* Whole pages of the file. */
typedef struct {
    uint64_t offset;
    size_t length;
} extent;

typedef enum { TO_READ = 1, TO_WRITE } purpose;

size_t page_bytes(void);

/* Where a scratch block of this length starts, if the blocks before it end at `end`. */
uint64_t block_file_place(uint64_t end, size_t length);

/* A scratch file of zeros, with its space reserved. The caller closes `made->file`, if it is set.
 */
bool block_file_create(block_file *made, folder *folder, uint64_t size, cofi_error *error);

/*
 * Returns the block in memory. `reused` is NULL, or the buffer of an evicted block of the same
 * length, which this takes over. A block that `is_blank` has never been stored, and is not read.
 */
char *block_file_load(block_file from, extent where, bool is_blank, char *reused,
                      cofi_error *error);

/* Sets up a mapping's page tables, which costs far less than a fault for each page. */
void block_file_populate(block_file from, extent where, char *bytes, purpose purpose);

bool block_file_store(block_file to, extent where, const char *bytes, cofi_error *error);

#endif
