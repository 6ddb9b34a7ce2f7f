#include "store/title_table.h"

#include "base/arithmetic.h"
#include "input/titles.h"
#include "store/id_table.h"
#include "store/row_notes.h"

#include <inttypes.h>

/* The sample, the pieces, a reader of ids, a compressor and the smallest batch. */
static const size_t working_bytes = 7 * MIB;

typedef struct {
    uint32_t number, size;
} title_head;

typedef struct {
    store *store;
    const store *base; /* when it has titles */
    row_notes *notes;
    size_t batch_bytes;
    uint64_t matched, unmatched;
    char first_unmatched[48];

    /* The batch under way. */
    dictionary ids;
    buffer titles; /* each follows its title_head */
    buffer places;
    id_reader reader;
} titling;

static bool place_batch(titling *titling, cofi_error *error)
{
    place *places = buffer_resize(&titling->places, titling->ids.size * sizeof *places, error);
    bool ok =
        places && id_find(&titling->reader, titling->store, ITEMS, &titling->ids, places, 1, error);
    title_head head;
    for (size_t at = 0; ok && at < titling->titles.size; at += sizeof head + head.size) {
        const char *bytes = (const char *)titling->titles.data + at;
        memcpy(&head, bytes, sizeof head);
        cofi_text id = dictionary_id(&titling->ids, head.number);
        titling->matched += places[head.number] != NOWHERE;
        if (places[head.number] != NOWHERE)
            ok = row_notes_add(titling->notes, places[head.number],
                               (cofi_text){bytes + sizeof head, head.size}, 0, error);
        else if (titling->unmatched++ == 0)
            snprintf(titling->first_unmatched, sizeof titling->first_unmatched, "%.*s",
                     (int)id.size, id.bytes);
    }
    dictionary_clear(&titling->ids);
    titling->titles.size = 0;
    return ok;
}

static bool take_title(void *context, cofi_text id, cofi_text title, cofi_error *error)
{
    titling *titling = context;
    const id_slot *slot = dictionary_intern(&titling->ids, id, error);
    return slot &&
           buffer_append(&titling->titles, &(title_head){slot->number, (uint32_t)title.size},
                         sizeof(title_head), error) &&
           buffer_append(&titling->titles, title.bytes, title.size, error) &&
           (titling->titles.size + titling->ids.text.size + 128 * (size_t)titling->ids.size <
                titling->batch_bytes ||
            place_batch(titling, error));
}

static bool carry_titles(titling *titling, cofi_error *error)
{
    const store *base = titling->base;
    id_reader of_ids = {0}, of_titles = {0};
    bool ok = true;
    for (uint32_t block = 0; ok && block < base->grid.blocks[ITEMS]; block++) {
        const cofi_text *ids, *titles;
        ok = (ids = id_read_block(&of_ids, base, ITEMS, block, error)) &&
             (titles = id_read_titles(&of_titles, base, block, error));
        for (uint32_t row = 0; ok && row < store_rows(base, ITEMS, block); row++)
            ok = !titles[row].size || take_title(titling, ids[row], titles[row], error);
    }
    id_reader_free(&of_ids);
    id_reader_free(&of_titles);
    ok = ok && place_batch(titling, error);
    titling->matched = titling->unmatched = 0; /* Those were erased. */
    return ok;
}

static bool write_pack(const titling *titling, folder *folder, store_record *record,
                       cofi_error *error)
{
    uint32_t blocks = titling->store->grid.blocks[ITEMS];
    codec codec = {0};
    pack_writer *pack = pack_create(folder, "titles", error);
    bool ok = pack;
    record->info.titles = 0;
    for (uint32_t block = 0; ok && block < blocks; block++) {
        const noted_block *rows = row_notes_gather(titling->notes, block, error);
        ok = rows && row_notes_put(titling->notes, store_rows(titling->store, ITEMS, block), &codec,
                                   pack, block, error);
        record->info.titles += ok ? rows->noted : 0;
    }
    ok = ok && pack_finish(pack, blocks, &record->titles, error);
    pack_writer_close(pack);
    codec_free(&codec);
    return ok;
}

static bool read_titles(titling *titling, folder *folder, const location *where,
                        const char *encoding, const job *job, cofi_error *error)
{
    size_t held = store_memory(titling->store) + working_bytes;
    const store *base = titling->base;
    size_t carrying = 0;
    allowance granted;
    if ((base && !(id_block_memory(base, ITEMS, &carrying, error) &&
                   id_titles_memory(base, &carrying, error))) ||
        !job_plan(job, held + larger(carrying, STREAM_BYTES), 0, &granted, error))
        return false;
    titling->batch_bytes = MIB + granted.spare / 4;
    titling->notes = row_notes_create(folder, titling->store->grid.blocks[ITEMS], 0, error);
    return titling->notes && (!base || carry_titles(titling, error)) &&
           (!*where->path || titles_read(where, encoding, job, take_title, titling, error)) &&
           place_batch(titling, error) &&
           job_plan(job, held + granted.spare / 2 + row_notes_memory(titling->notes), 0, &granted,
                    error);
}

bool title_table_write(folder *folder, const cofi_input *input, const store *base, const job *job,
                       store_record *record, cofi_error *error)
{
    location ratings, titles = {0};
    if (!(input->names ? locate(input->names, &titles, NULL, error)
                       : !input->path || locate(input->path, &ratings, &titles, error)))
        return false;
    base = base && base->titles ? base : NULL;
    if (!*titles.path && !base)
        return true;

    titling titling = {store_open(folder_file(folder), record, error), base};
    bool ok = titling.store &&
              read_titles(&titling, folder, &titles, input->encoding, job, error) &&
              (!input->names || titling.matched > 0 || titling.unmatched == 0 ||
               fail(error, COFI_BAD_INPUT,
                    "%s: none of its ids, such as \"%s\", is a rated item's (--names takes a file "
                    "with the id in its first column, or in one that is named item_id)",
                    titles.name, titling.first_unmatched)) &&
              write_pack(&titling, folder, record, error);
    if (ok && titling.unmatched)
        job_notice(job, "%s: %" PRIu64 " ids match no rated item, such as \"%s\"", titles.name,
                   titling.unmatched, titling.first_unmatched);
    store_close(titling.store);
    row_notes_close(titling.notes);
    dictionary_free(&titling.ids);
    buffer_free(&titling.titles);
    buffer_free(&titling.places);
    id_reader_free(&titling.reader);
    return ok;
}
