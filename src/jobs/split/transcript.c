#include "jobs/split/transcript.h"

#include "input/formats/columns.h"

#include <cofi/format.h>

/* The spool holds pages, each after its size. A page holds lines, each after its size. */
typedef uint16_t line_size;

enum {
    PAGE_BYTES = 128 * 1024,
    MOST_LINE_BYTES = SIDES * (2 * COFI_MAX_ID_BYTES + 4) + MOST_VERBATIM_BYTES + 2,
};

typedef struct {
    size_t size;
    char bytes[PAGE_BYTES + sizeof(line_size) + MOST_LINE_BYTES];
} page;

struct transcript {
    spool *pages;
    spool_cursor cursor;
    bool has[ROLES];
    page lines;
    page dealt[SETS]; /* bare lines, which start with the header */
};

size_t transcript_memory(void)
{
    return sizeof(transcript) + 2 * (size_t)SPOOL_MOST_CHUNK;
}

transcript *transcript_create(folder *scratch, cofi_error *error)
{
    transcript *transcript = allocate(1, sizeof *transcript, error);
    if (transcript && (transcript->pages = spool_create(scratch, 1, SIZE_MAX, error)))
        return transcript;
    free(transcript);
    return NULL;
}

void transcript_close(transcript *transcript)
{
    if (!transcript)
        return;
    spool_cursor_free(&transcript->cursor);
    spool_close(transcript->pages);
    free(transcript);
}

static void put_header(page *page, const layout *layout)
{
    char *end = stpcpy(page->bytes, "user,item");
    if (layout->column[RATING_COLUMN] != NO_COLUMN)
        end = cofi_format_csv(stpcpy(end, ","), columns_value_name(layout));
    end = stpcpy(end, layout->column[TIME_COLUMN] != NO_COLUMN ? ",time\n" : "\n");
    page->size = (size_t)(end - page->bytes);
}

bool transcript_take_columns(transcript *transcript, const inputs *file, cofi_error *error)
{
    bool first = transcript->dealt[TRAIN].size == 0;
    for (int role = RATING_COLUMN; role < ROLES; role++) {
        bool has = file->layout.column[role] != NO_COLUMN;
        const char *name = role == RATING_COLUMN ? "rating" : "time";
        if (!first && has != transcript->has[role])
            return fail(error, COFI_BAD_INPUT,
                        "%s has %s %s column, unlike the input before it (--%s-column none leaves "
                        "it out of all)",
                        file->where.name, has ? "a" : "no", name, name);
        transcript->has[role] = has;
    }
    for (int set = TRAIN; first && set < SETS; set++)
        put_header(&transcript->dealt[set], &file->layout);
    return true;
}

static bool spool_page(transcript *transcript, cofi_error *error)
{
    page *lines = &transcript->lines;
    bool ok = spool_append(transcript->pages, 0, lines, offsetof(page, bytes) + lines->size, error);
    lines->size = 0;
    return ok;
}

bool transcript_add(transcript *transcript, const cofi_text id[SIDES], cofi_text rest,
                    cofi_error *error)
{
    page *page = &transcript->lines;
    char *line = page->bytes + page->size + sizeof(line_size);
    char *end = cofi_format_csv_exact(line, id[USERS]);
    *end++ = ',';
    end = mempcpy(cofi_format_csv_exact(end, id[ITEMS]), rest.bytes, rest.size);
    *end++ = '\n';
    line_size size = (line_size)(end - line);
    memcpy(line - sizeof size, &size, sizeof size);
    page->size += sizeof size + size;
    return page->size < PAGE_BYTES || spool_page(transcript, error);
}

static bool write_page(page *page, cofi_output *output, cofi_error *error)
{
    bool ok = cofi_output_write(output, page->bytes, page->size, error) == COFI_OK;
    page->size = 0;
    return ok;
}

static bool deal_page(transcript *transcript, verdicts *verdicts, cofi_output *outputs[SETS],
                      uint64_t rows[SETS], cofi_error *error)
{
    const page *lines = &transcript->lines;
    line_size size;
    for (size_t at = 0; at < lines->size; at += sizeof size + size) {
        bool tested;
        if (!verdicts_next(verdicts, &tested, error))
            return false;
        int set = tested ? TEST : TRAIN;
        page *dealt = &transcript->dealt[set];
        memcpy(&size, lines->bytes + at, sizeof size);
        memcpy(dealt->bytes + dealt->size, lines->bytes + at + sizeof size, size);
        dealt->size += size;
        rows[set]++;
        if (dealt->size >= PAGE_BYTES && !write_page(dealt, outputs[set], error))
            return false;
    }
    return true;
}

bool transcript_deal(transcript *transcript, verdicts *verdicts, const job *job,
                     cofi_output *outputs[SETS], uint64_t rows[SETS], cofi_error *error)
{
    spool_cursor *cursor = &transcript->cursor;
    page *lines = &transcript->lines;
    bool ok = spool_page(transcript, error);
    spool_rewind(cursor, transcript->pages, 0);
    cursor->consumes = true;
    for (uint64_t total = cursor->left; ok && cursor->left;)
        ok = spool_read(cursor, &lines->size, sizeof lines->size, error) &&
             spool_read(cursor, lines->bytes, lines->size, error) &&
             deal_page(transcript, verdicts, outputs, rows, error) &&
             job_progress(job, (cofi_progress){"writing", "bytes", total - cursor->left, total},
                          error);
    return ok && write_page(&transcript->dealt[TRAIN], outputs[TRAIN], error) &&
           write_page(&transcript->dealt[TEST], outputs[TEST], error);
}
