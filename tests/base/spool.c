#include "base/spool.h"
#include "support/support.h"

SUITE(spool);

Test(spool, gives_back_each_bucket_in_order_at_any_memory)
{
    enum { BUCKETS = 7, APPENDS = 5000, MOST_BYTES = 1500 };
    folder *folder = folder_open("scratch", FOLDER_STORE, &error);
    for (size_t memory = 0; memory <= 4 * MIB; memory = memory * 16 + 16 * KIB) {
        spool *spool = spool_create(folder, BUCKETS, memory, &error);
        uint64_t sizes[BUCKETS] = {0};
        for (uint64_t i = 0; i < APPENDS; i++) {
            size_t bucket = random_at(1, i) % (BUCKETS - 1), size = random_at(2, i) % MOST_BYTES;
            uint8_t bytes[MOST_BYTES];
            for (size_t j = 0; j < size; j++)
                bytes[j] = (uint8_t)random_at(bucket, sizes[bucket]++);
            assert_done(spool_append(spool, bucket, bytes, size, &error));
        }

        spool_cursor cursor = {0};
        for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
            spool_rewind(&cursor, spool, bucket);
            cr_assert_eq(cursor.left, sizes[bucket]);
            bool same = true;
            for (uint64_t at = 0; same && cursor.left; at++) {
                uint8_t byte;
                same =
                    spool_read(&cursor, &byte, 1, &error) && byte == (uint8_t)random_at(bucket, at);
            }
            cr_assert(same);
        }
        spool_cursor_free(&cursor);
        spool_close(spool);
    }
    folder_close(folder);
}
