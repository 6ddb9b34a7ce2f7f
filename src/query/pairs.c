#include "query/pairs.h"

#include "base/arithmetic.h"
#include "base/pipeline.h"
#include "store/id_table.h"

typedef struct {
    const store *store;
    reader *reader;
    buffer as_read;
    buffer places[SIDES]; /* of each of the reader's numbers */
} pairing;

size_t pairs_shared_memory(const store *store)
{
    return reader_memory() + pair_sorter_memory(store->grid);
}

size_t pairs_thread_memory(void)
{
    return reader_lane_memory() + ID_READER_BYTES + 2 * (size_t)PIECE_MOST_ROWS * PAIR_BYTES;
}

static bool find_ids(void *context, turn *turn, cofi_error *error)
{
    pairing *pairing = context;
    size_t lanes = (size_t)reader_lanes(pairing->reader), lane = turn->number % lanes;
    side side = turn->number < lanes ? USERS : ITEMS;
    id_reader ids = {0};
    bool ok =
        id_find(&ids, pairing->store, side, reader_dictionary(pairing->reader, (int)lane, side),
                (place *)pairing->places[side].data + lane, lanes, error);
    id_reader_free(&ids);
    return ok;
}

static bool find_places(pairing *pairing, cofi_error *error)
{
    int lanes = reader_lanes(pairing->reader);
    for (side side = USERS; side <= ITEMS; side++)
        if (!buffer_resize(&pairing->places[side],
                           reader_number_limit(pairing->reader, side) * sizeof(place), error))
            return false;
    return pipeline_run((pipeline){NULL, find_ids, NULL, pairing}, SIDES * (uint64_t)lanes, lanes,
                        error);
}

bool pairs_read(const store *store, pair_request request, const job *job, allowance allowance,
                cofi_error *error)
{
    /* Two fifths for pairs, half for ids, and the rest for the ids' places. */
    size_t most_pairs =
        smaller(PIECE_MOST_ROWS + allowance.spare / 5 * 2 / PAIR_BYTES, MAX_BATCH_PAIRS);
    allowance.spare /= 2;
    pairing pairing = {store};
    pair_sorter sorter = {store->grid, request.window};
    pairing.reader = reader_open(request.input, request.reading, job, allowance, error);
    bool ok = pairing.reader;
    if (ok && request.reading == READ_RATINGS)
        reader_expect_scale(pairing.reader, &store->record.info);
    while (ok && !reader_finished(pairing.reader)) {
        pairing.as_read.size = 0;
        ok = reader_read_batch(pairing.reader, most_pairs, keep_entries, &pairing.as_read, error) &&
             find_places(&pairing, error);
        pair_batch batch = {pairing.as_read.size / sizeof(entry), pairing.reader,
                            pairing.as_read.data};
        ok = ok && pair_sort(&sorter, pairing.places, &batch, error) &&
             request.visit(request.context, &batch, error);
    }
    reader_close(pairing.reader);
    pair_sorter_free(&sorter);
    buffer_free(&pairing.as_read);
    buffer_free(&pairing.places[USERS]);
    buffer_free(&pairing.places[ITEMS]);
    memory_trim();
    return ok;
}
