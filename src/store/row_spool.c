#include "store/row_spool.h"

#include "base/pipeline.h"

/* Before each of the reader's pieces. */
typedef struct {
    uint32_t count, stamped;
} piece_head;

bool row_spool_add(void *context, const stamped_entry *entries, size_t count, bool stamped,
                   cofi_error *error)
{
    row_spool *rows = context;
    piece_head head = {(uint32_t)count, stamped};
    rows->rows += count;
    rows->stamped |= stamped;
    return count == 0 || (spool_append(rows->spool, 0, &head, sizeof head, error) &&
                          entries_append(rows->spool, 0, entries, count, stamped, error));
}

typedef struct {
    buffer entries;
    grouped_entries grouped;
} lane;

typedef struct {
    row_spool *rows;
    uint64_t end;
    const buffer *places;
    tiler *tiler;
    const job *job;
    lane *lanes;
} sorting;

static bool read_piece(row_spool *rows, buffer *piece, cofi_error *error)
{
    piece_head head;
    if (rows->rows_sorted == 0)
        spool_rewind(&rows->cursor, rows->spool, 0);
    rows->cursor.consumes = true;
    if (!spool_read(&rows->cursor, &head, sizeof head, error))
        return false;
    rows->rows_sorted += head.count;
    stamped_entry *entries = buffer_resize(piece, head.count * sizeof *entries, error);
    return entries && entries_read(&rows->cursor, entries, head.count, head.stamped, error);
}

static bool take_piece(void *context, turn *turn, cofi_error *error)
{
    sorting *sorting = context;
    row_spool *rows = sorting->rows;
    turn->empty = rows->rows_sorted == sorting->end;
    return turn->empty ||
           (read_piece(rows, &sorting->lanes[turn->lane].entries, error) &&
            job_progress(sorting->job,
                         (cofi_progress){"sorting", "ratings", rows->rows_sorted, rows->rows},
                         error));
}

static bool group_piece(void *context, turn *turn, cofi_error *error)
{
    const sorting *sorting = context;
    lane *lane = &sorting->lanes[turn->lane];
    const place *of_user = sorting->places[USERS].data, *of_item = sorting->places[ITEMS].data;
    stamped_entry *entries = lane->entries.data;
    size_t count = lane->entries.size / sizeof *entries;
    for (size_t i = 0; i < count; i++) {
        entries[i].entry.of[USERS] = of_user[entries[i].entry.of[USERS]];
        entries[i].entry.of[ITEMS] = of_item[entries[i].entry.of[ITEMS]];
    }
    for (size_t i = 0; sorting->rows->mixes_dates && i < count; i++)
        entries[i].stamp = stamp_among_dates(entries[i].stamp);
    return tiler_group(sorting->tiler, entries, count, &lane->grouped, error);
}

static bool add_piece(void *context, turn *turn, cofi_error *error)
{
    const sorting *sorting = context;
    return tiler_add(sorting->tiler, &sorting->lanes[turn->lane].grouped, error);
}

bool row_spool_sort(row_spool *rows, uint64_t end, const buffer places[SIDES], tiler *tiler,
                    const job *job, int threads, cofi_error *error)
{
    sorting sorting = {rows,  end, places,
                       tiler, job, allocate((size_t)threads, sizeof(lane), error)};
    if (!sorting.lanes)
        return false;
    bool ok = pipeline_run((pipeline){take_piece, group_piece, add_piece, &sorting}, UNTIL_EMPTY,
                           threads, error);
    for (lane *next = sorting.lanes; next < sorting.lanes + threads; next++) {
        buffer_free(&next->entries);
        grouped_entries_free(&next->grouped);
    }
    free(sorting.lanes);
    return ok;
}

bool row_spool_skip(row_spool *rows, uint64_t end, cofi_error *error)
{
    buffer piece = {0};
    bool ok = true;
    while (ok && rows->rows_sorted < end)
        ok = read_piece(rows, &piece, error);
    buffer_free(&piece);
    return ok;
}

void row_spool_free(row_spool *rows)
{
    spool_cursor_free(&rows->cursor);
    spool_close(rows->spool);
    rows->spool = NULL;
}
