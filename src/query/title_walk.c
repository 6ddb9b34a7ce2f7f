#include "query/title_walk.h"

#include "base/arithmetic.h"
#include "store/listing.h"

static bool visit_titles(void *context, const member_block *block, cofi_error *error)
{
    (void)error;
    const title_visitor *visitor = context;
    titled_item item;
    for (uint32_t row = 0; row < block->count; row++) {
        cofi_member member = member_in(block, row);
        item.place = place_at(block->number, row);
        item.id = member.id;
        item.title = member.title.size ? member.title : member.id;
        item.title.size = smaller(item.title.size, COFI_MAX_ID_BYTES);
        title_keys_of(item.title, &item.keys);
        visitor->visit(visitor->context, &item);
    }
    return true;
}

bool each_title(const store *store, title_visitor visitor, cofi_error *error)
{
    return list_blocks(store, ITEMS, &(job){0}, visit_titles, &visitor, error);
}
