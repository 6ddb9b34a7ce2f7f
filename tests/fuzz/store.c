#include "store/id_table.h"
#include "store/tile_read.h"
#include "unpack.h"

static void read_side(const store *store, side side)
{
    cofi_error error;
    tile_reader tiles = {0};
    id_reader ids = {0};
    tile tile;
    for (size_t number = 0; number < grid_tiles(store->grid); number++)
        if (store_ratings(store, number))
            tile_read(&tiles, store, side, number, NULL, &tile, &error);
    for (uint32_t block = 0; block < store->grid.blocks[side]; block++) {
        const cofi_text *listed = id_read_block(&ids, store, side, block, &error);
        for (uint32_t row = 0; listed && row < store_rows(store, side, block); row++)
            id_hash(listed[row]);
    }
    for (uint32_t block = 0; store->titles && side == ITEMS && block < store->grid.blocks[side];
         block++)
        id_read_titles(&ids, store, block, &error);
    tile_reader_free(&tiles);
    id_reader_free(&ids);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    cofi_error error;
    cofi_info info;
    cofi_verified verified;
    cofi_train_options options = cofi_train_defaults();
    options.run.runtime = fuzz_runtime();
    options.settings.epochs = 1;
    unpack("data", bytes, size);
    cofi_describe("data", &info, &error);
    cofi_verify("data", &options.run.runtime, &verified, &error);

    store *store = store_open_path("data", &error);
    if (store) {
        read_side(store, USERS);
        read_side(store, ITEMS);
        unpack("model", bytes, 0);
        cofi_train(&(cofi_input){"data"}, "model", &options, NULL, &error);
    }
    store_close(store);
    return 0;
}
