#include "base/pager.h"
#include "base/checksum.h"
#include "support/support.h"

#include <stdlib.h>
#include <unistd.h>

SUITE(pager);

static void check_blocks_come_and_go(void)
{
    const size_t sizes[] = {10000, 4096, 9999, 1, 10000};
    folder *folder = folder_open("scratch", FOLDER_STORE, &error);
    pager *pager = pager_create(folder, sizes, COUNT_OF(sizes), pager_cost(10000), &error);
    for (int round = 0; round < 3; round++) {
        for (size_t block = 0; block < COUNT_OF(sizes); block++) {
            char *bytes = pager_acquire(pager, block, TO_WRITE, &error);
            cr_assert(bytes && bytes[sizes[block] - 1] == round * (int)(block + 1));
            bytes[sizes[block] - 1] = (char)((round + 1) * (int)(block + 1));
            pager_release(pager, block);
        }
    }
    cr_assert(pager_acquire(pager, 0, TO_WRITE, &error));
    cr_assert_not(pager_acquire(pager, 4, TO_WRITE, &error), "two held blocks exceed the capacity");
    pager_close(pager);
    folder_close(folder);
}

Test(pager, keeps_what_was_written_in_mappings)
{
    check_blocks_come_and_go();
}

Test(pager, keeps_what_was_written_in_buffers)
{
    setenv("COFI_DIRECT_IO", "1", true);
    check_blocks_come_and_go();
}

enum { BLOCKS = 8, RESIDENT = 4, BLOCK_BYTES = 64 * 1024 };

static void touch(pager *pager, size_t block, purpose purpose)
{
    assert_done(pager_acquire(pager, block, purpose, &error));
    pager_release(pager, block);
}

/* Every block has been written, and the last RESIDENT are in memory. */
static pager *full_pager(const char *direct)
{
    size_t sizes[BLOCKS];
    for (size_t block = 0; block < BLOCKS; block++)
        sizes[block] = BLOCK_BYTES;
    setenv("COFI_DIRECT_IO", direct, true);
    folder *folder = folder_open("scratch", FOLDER_STORE, &error);
    pager *pager = pager_create(folder, sizes, BLOCKS, RESIDENT * pager_cost(BLOCK_BYTES), &error);
    folder_close(folder);
    for (size_t block = 0; block < BLOCKS; block++)
        touch(pager, block, TO_WRITE);
    return pager;
}

Test(pager, reads_no_new_block_and_writes_no_clean_or_discarded_one)
{
    pager *pager = full_pager("1");
    cr_assert_eq(pager_traffic(pager).read, 0);
    pager_discard(pager, BLOCKS - 1);
    for (size_t block = 0; block < BLOCKS; block++)
        touch(pager, block, TO_READ);
    cr_assert_eq(pager_traffic(pager).read / BLOCK_BYTES, BLOCKS - 1);
    cr_assert_eq(pager_traffic(pager).written / BLOCK_BYTES, BLOCKS - 1);
    pager_close(pager);
}

/* Evicting the least recently used would miss every time. */
Test(pager, evicts_the_block_that_is_due_last)
{
    pager *pager = full_pager("0");
    pager_clear_plan(pager);
    for (size_t block = 0; block < BLOCKS; block++)
        pager_expect(pager, block, block);
    for (size_t block = 0; block < BLOCKS; block++)
        touch(pager, block, TO_READ);
    cr_assert_eq(pager_traffic(pager).read / BLOCK_BYTES, BLOCKS - RESIDENT + 1);
    pager_close(pager);
}

Test(pager, prefetches_the_blocks_that_are_due_first, .timeout = 60)
{
    pager *pager = full_pager("1");
    pager_clear_plan(pager);
    pager_expect(pager, 2, 0);
    pager_expect(pager, 0, 1);
    pager_prefetch(pager, 1);
    while (pager_traffic(pager).read / BLOCK_BYTES < 2)
        usleep(1000);
    touch(pager, 2, TO_READ);
    touch(pager, 0, TO_READ);
    cr_assert_eq(pager_traffic(pager).read / BLOCK_BYTES, 2);
    pager_close(pager);
}

Test(pager, holds_all_blocks_at_once_where_they_fit)
{
    const size_t sizes[] = {10000, 1, 4096};
    char *held[COUNT_OF(sizes)];
    pager *pager = pager_create(NULL, sizes, COUNT_OF(sizes), MIB, &error);
    for (size_t block = 0; block < COUNT_OF(sizes); block++) {
        held[block] = pager_acquire(pager, block, TO_WRITE, &error);
        cr_assert(held[block][0] == 0 && held[block][sizes[block] - 1] == 0);
        memset(held[block], 1, sizes[block]);
        pager_release(pager, block);
    }
    cr_assert_eq(*(char *)pager_acquire(pager, 1, TO_READ, &error), 1);
    pager_close(pager);
}

Test(pager, reaches_parts_past_four_gibibytes_of_a_sparse_file)
{
    const uint64_t offset = 5 * KIB * MIB + 64;
    atomic_bool checked = false;
    pack *pack = calloc(1, pack_memory(1));
    pack->file = file_open(NULL, "sparse", O_RDWR | O_CREAT, &error);
    pack->checked = &checked;
    pack->count = 1;
    pack->parts[0] = (pack_part){offset, sizeof "far", 1, checksum("far", sizeof "far")};
    assert_done(file_write(pack->file, "far", sizeof "far", offset, &error) &&
                pack_verify(pack, &error));

    pager *pager = pager_open(pack, MIB, &error);
    const char *mapped = pager_acquire(pager, 0, TO_READ, &error);
    cr_assert_str_eq(mapped, "far");
    pager_close(pager);
    pack_close(pack);
}
