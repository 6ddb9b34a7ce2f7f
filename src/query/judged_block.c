#include "query/judged_block.h"

#include "base/arithmetic.h"

static uint64_t key_of(const judgement *judgement)
{
    return (uint64_t)judgement->row << 33 | (uint64_t)judgement->is_unknown << 32 | judgement->item;
}

int judgement_order(const void *left, const void *right)
{
    uint64_t a = key_of(left), b = key_of(right);
    return (a > b) - (a < b);
}

/* qsort takes as much again as the judgements. */
size_t judged_block_memory(const spool *judged, uint32_t blocks)
{
    size_t most = 0;
    for (uint32_t block = 0; block < blocks; block++)
        most = larger(most, spool_size(judged, block));
    return sizeof(judged_block) + SPOOL_MOST_CHUNK + 2 * most;
}

static uint32_t count_relevant(judged_user user)
{
    uint32_t count = 0;
    for (size_t i = 0; i < user.count; i++)
        count += user.first[i].is_relevant;
    return count;
}

bool judged_block_load(judged_block *loaded, const spool *judged, uint32_t block, cofi_error *error)
{
    spool_rewind(&loaded->cursor, judged, block);
    size_t bytes = loaded->cursor.left;
    judgement *all = buffer_resize(&loaded->room, bytes, error), *kept = all;
    if (!all || !spool_read(&loaded->cursor, all, bytes, error))
        return false;
    qsort(all, bytes / sizeof *all, sizeof *all, judgement_order);
    loaded->count = 0;
    for (const judgement *next = all, *end = all + bytes / sizeof *all; next < end;) {
        judged_user user = {kept};
        for (uint16_t row = next->row; next < end && next->row == row; next++)
            if (kept > user.first && key_of(kept - 1) == key_of(next))
                kept[-1].is_relevant |= next->is_relevant;
            else
                *kept++ = *next;
        user.count = (uint32_t)(kept - user.first);
        user.relevant = count_relevant(user);
        loaded->places[loaded->count] = place_at(block, user.first->row);
        loaded->users[loaded->count] = user;
        loaded->count += user.relevant > 0;
    }
    return true;
}

void judged_block_free(judged_block *loaded)
{
    spool_cursor_free(&loaded->cursor);
    buffer_free(&loaded->room);
}
