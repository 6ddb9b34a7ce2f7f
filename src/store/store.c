#include "store/store.h"

#include "base/arithmetic.h"
#include "store/id_table.h"

static const field history_fields[] = {
    {"inputs", FIELD_STRUCT, offsetof(store_history, ledger), .fields = pack_name_fields},
    {"appended", FIELD_LONG, offsetof(store_history, appended)},
    {0},
};

#define AT(member) offsetof(store_record, member)
const field store_record_fields[] = {
    {"users", FIELD_LONG, AT(info.users)},
    {"items", FIELD_LONG, AT(info.items)},
    {"ratings", FIELD_LONG, AT(info.ratings)},
    {"duplicates", FIELD_LONG, AT(info.duplicates)},
    {"unrated", FIELD_LONG, AT(info.unrated)},
    {"bad_rows", FIELD_LONG, AT(info.bad_rows)},
    {"titled", FIELD_LONG, AT(info.titles)},
    {"most_item_ratings", FIELD_LONG, AT(info.most_item_ratings)},
    {"counts", FIELD_FLAG, AT(info.counts)},
    {"mean", FIELD_REAL, AT(info.mean)},
    {"deviation", FIELD_REAL, AT(info.deviation)},
    {"min", FIELD_REAL, AT(info.min)},
    {"max", FIELD_REAL, AT(info.max)},
    {"user_blocks", FIELD_INT, AT(info.user_blocks)},
    {"item_blocks", FIELD_INT, AT(info.item_blocks)},
    {"user_ids", FIELD_STRUCT, AT(ids[USERS]), .fields = pack_name_fields},
    {"item_ids", FIELD_STRUCT, AT(ids[ITEMS]), .fields = pack_name_fields},
    {"csr", FIELD_STRUCT, AT(tiles[USERS]), .fields = pack_name_fields},
    {"csc", FIELD_STRUCT, AT(tiles[ITEMS]), .fields = pack_name_fields},
    {"titles", FIELD_STRUCT, AT(titles), .fields = pack_name_fields, .optional = true},
    {"history", FIELD_STRUCT, AT(history), .fields = history_fields, .optional = true},
    {"reading", FIELD_STRUCT, AT(reading), .fields = reading_record_fields, .optional = true},
    {0},
};

cofi_store_info store_describe(const store_record *record)
{
    cofi_store_info info = record->info;
    info.csr_bytes = record->tiles[USERS].bytes;
    info.csc_bytes = record->tiles[ITEMS].bytes;
    info.id_bytes = record->ids[USERS].bytes + record->ids[ITEMS].bytes;
    return info;
}

bool store_has_same_ratings(const store_record *a, const store_record *b)
{
    return a->ids[USERS].checksum == b->ids[USERS].checksum &&
           a->ids[ITEMS].checksum == b->ids[ITEMS].checksum &&
           a->tiles[USERS].checksum == b->tiles[USERS].checksum;
}

bool store_is_same(const store_record *a, const store_record *b)
{
    return store_has_same_ratings(a, b) && a->titles.checksum == b->titles.checksum &&
           a->history.ledger.checksum == b->history.ledger.checksum;
}

size_t store_memory(const store *store)
{
    size_t bytes = 0;
    for (side side = USERS; side <= ITEMS; side++)
        bytes += pack_memory(store->ids[side]->count) + pack_memory(store->tiles[side]->count);
    return bytes;
}

static bool survey_ids(store *store, side side, cofi_error *error)
{
    const pack *ids = store->ids[side];
    uint32_t blocks = store->grid.blocks[side];
    bool sound =
        blocks > 0 && blocks <= block_of(COFI_MAX_IDS) + 1 && ids->count > id_page_part(blocks, 0);
    for (uint32_t block = 0; sound && block < blocks; block++) {
        uint32_t rows = store_rows(store, side, block);
        sound = rows > 0 && rows <= BLOCK_ROWS;
        store->most_rows[side] = (uint32_t)larger(store->most_rows[side], rows);
    }
    return sound || fail_damaged(error, ids->file->path, "its blocks do not match the grid");
}

static bool survey_tiles(store *store, side side, cofi_error *error)
{
    const pack *tiles = store->tiles[side];
    uint64_t total = 0, room = (uint64_t)store->most_rows[USERS] * store->most_rows[ITEMS];
    bool sound = tiles->count == grid_tiles(store->grid);
    for (size_t tile = 0; sound && tile < tiles->count; tile++) {
        uint32_t ratings = tiles->parts[tile].count;
        sound = ratings <= room && ratings == store_ratings(store, tile);
        store->most_ratings = (uint32_t)larger(store->most_ratings, ratings);
        total += ratings;
    }
    return (sound && total > 0 && total == store->record.info.ratings) ||
           fail_damaged(error, tiles->file->path, "its tiles do not match the grid");
}

static bool open_optional(const file *folder, const pack_name *name, pack **opened,
                          cofi_error *error)
{
    return !name->file[0] || (*opened = pack_open(folder, name, error));
}

store *store_open(const file *folder, const store_record *record, cofi_error *error)
{
    store *store = allocate(1, sizeof *store, error);
    if (!store)
        return NULL;
    store->record = *record;
    store->grid = (grid){{record->info.user_blocks, record->info.item_blocks}};
    bool ok = true;
    for (side side = USERS; ok && side <= ITEMS; side++)
        ok = (store->ids[side] = pack_open(folder, &record->ids[side], error)) &&
             survey_ids(store, side, error);
    for (side side = USERS; ok && side <= ITEMS; side++)
        ok = (store->tiles[side] = pack_open(folder, &record->tiles[side], error)) &&
             survey_tiles(store, side, error);
    if (ok && open_optional(folder, &record->titles, &store->titles, error) &&
        open_optional(folder, &record->history.ledger, &store->ledger, error))
        return store;
    store_close(store);
    return NULL;
}

static bool open_listed(void *opened, const file *folder, folder_kind kind, json_t *body,
                        cofi_error *error)
{
    store_record record = {0};
    if (kind != FOLDER_STORE)
        return fail(error, COFI_BAD_INPUT, "%s is a model, not a store of ratings", folder->path);
    if (!fields_from_json(store_record_fields, body, &record))
        return manifest_refuse(folder, error);
    return (*(store **)opened = store_open(folder, &record, error));
}

store *store_open_path(const char *path, cofi_error *error)
{
    store *store = NULL;
    manifest_use(path, open_listed, &store, error);
    return store;
}

void store_close(store *store)
{
    if (!store)
        return;
    for (side side = USERS; side <= ITEMS; side++) {
        pack_close(store->ids[side]);
        pack_close(store->tiles[side]);
    }
    pack_close(store->titles);
    pack_close(store->ledger);
    free(store);
}

bool store_is_dealt(const store *store)
{
    bool is_dealt = true;
    for (side side = USERS; side <= ITEMS; side++)
        for (uint32_t block = 0, blocks = store->grid.blocks[side]; block < blocks; block++)
            is_dealt &= store_rows(store, side, block) ==
                        divide_up(store_members(store, side) - block, blocks);
    return is_dealt;
}

bool store_share(const store *store, folder *to, store_record *shared, cofi_error *error)
{
    *shared = store->record;
    for (side side = USERS; side <= ITEMS; side++)
        if (!pack_share(store->ids[side], to, &shared->ids[side], error) ||
            !pack_share(store->tiles[side], to, &shared->tiles[side], error))
            return false;
    return (!store->titles || pack_share(store->titles, to, &shared->titles, error)) &&
           (!store->ledger || pack_share(store->ledger, to, &shared->history.ledger, error));
}

cofi_status cofi_store_open(const char *path, cofi_store **store, cofi_error *error)
{
    *store = store_open_path(path, error);
    return status_of(*store, error);
}

void cofi_store_close(cofi_store *store)
{
    store_close(store);
}

cofi_store_info cofi_store_describe(const cofi_store *store)
{
    return store_describe(&store->record);
}
