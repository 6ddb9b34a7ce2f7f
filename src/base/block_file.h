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

/* What the file has of a block. Only one that is STORED is worth reading. */
typedef enum { UNTOUCHED, DISCARDED, STORED } block_contents;

size_t page_bytes(void);

/* The size, rounded up to whole huge pages where that wastes little. They map far faster. */
size_t block_file_padded(size_t size);

/* Mapped if the page cache has room for a scratch file of this size, and otherwise buffered. */
block_access block_file_access(uint64_t size);

/* Where a scratch block of this length starts, if the blocks before it end at `end`. */
uint64_t block_file_place(block_access access, uint64_t end, size_t length);

/* Gives `scratch` a file of zeros, with its space reserved. Close it even after a failure. */
bool block_file_create(block_file *scratch, folder *folder, uint64_t size, cofi_error *error);

/*
 * Returns the block in memory. `reused` is NULL, or the buffer of an evicted block of the same
 * length, which this takes over.
 */
char *block_file_load(block_file from, extent where, block_contents contents, char *reused,
                      cofi_error *error);

/* Sets up a mapping's page tables, which costs far less than a fault for each page. */
void block_file_populate(block_file from, extent where, char *bytes, purpose purpose);

bool block_file_store(block_file to, extent where, const char *bytes, cofi_error *error);

#endif
