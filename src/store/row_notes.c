#include "store/row_notes.h"

#include "base/arithmetic.h"

/* In the spool, followed by the text. */
typedef struct {
    uint16_t row, size;
    uint32_t count;
} note;

struct row_notes {
    spool *spool; /* a bucket for each block */
    spool_cursor cursor;
    buffer gathered, text, list;
    uint32_t blocks;
    size_t text_bytes[];
};

row_notes *row_notes_create(folder *folder, uint32_t blocks, size_t spare, cofi_error *error)
{
    row_notes *notes = allocate(1, sizeof *notes + blocks * sizeof(size_t), error);
    if (!notes)
        return NULL;
    notes->blocks = blocks;
    if ((notes->spool = spool_create(folder, blocks, spool_least_memory(blocks) + spare, error)))
        return notes;
    free(notes);
    return NULL;
}

void row_notes_close(row_notes *notes)
{
    if (!notes)
        return;
    spool_cursor_free(&notes->cursor);
    spool_close(notes->spool);
    buffer_free(&notes->gathered);
    buffer_free(&notes->text);
    buffer_free(&notes->list);
    free(notes);
}

bool row_notes_add(row_notes *notes, place place, cofi_text text, uint32_t count, cofi_error *error)
{
    note head = {(uint16_t)row_of(place), (uint16_t)text.size, count};
    notes->text_bytes[block_of(place)] += text.size;
    return spool_append(notes->spool, block_of(place), &head, sizeof head, error) &&
           spool_append(notes->spool, block_of(place), text.bytes, text.size, error);
}

size_t row_notes_memory(const row_notes *notes)
{
    size_t most = 0;
    for (uint32_t block = 0; block < notes->blocks; block++)
        most = larger(most, notes->text_bytes[block]);
    return sizeof(noted_block) + SPOOL_MOST_CHUNK + 3 * most;
}

const noted_block *row_notes_gather(row_notes *notes, uint32_t block, cofi_error *error)
{
    char *text = buffer_resize(&notes->text, notes->text_bytes[block], error);
    noted_block *rows = text ? buffer_resize(&notes->gathered, sizeof *rows, error) : NULL;
    if (!rows)
        return NULL;
    memset(rows, 0, sizeof *rows);
    for (spool_rewind(&notes->cursor, notes->spool, block); notes->cursor.left;) {
        note head;
        if (!spool_read(&notes->cursor, &head, sizeof head, error) ||
            !spool_read(&notes->cursor, text, head.size, error))
            return NULL;
        rows->counts[head.row] += head.count;
        if (head.size) {
            rows->noted += rows->texts[head.row].size == 0;
            rows->texts[head.row] = (cofi_text){text, head.size};
            text += head.size;
        }
    }
    return rows;
}

bool row_notes_put(row_notes *notes, size_t rows, codec *codec, pack_writer *pack, size_t part,
                   cofi_error *error)
{
    const cofi_text *texts = ((const noted_block *)notes->gathered.data)->texts;
    uint16_t sizes[BLOCK_ROWS];
    notes->list.size = 0;
    for (size_t row = 0; row < rows; row++) {
        sizes[row] = (uint16_t)texts[row].size;
        if (!buffer_append(&notes->list, texts[row].bytes, texts[row].size, error))
            return false;
    }
    cofi_text planes[] = {{(const char *)sizes, rows * sizeof *sizes},
                          {notes->list.data, notes->list.size}};
    return codec_put(codec, pack, part, planes, COUNT_OF(planes), rows, error);
}
