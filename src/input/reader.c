#include "input/reader.h"

#include "base/arithmetic.h"
#include "base/pipeline.h"
#include "input/parser.h"

#include <inttypes.h>

typedef struct {
    parser parser;
    bool parsed;
    cofi_error fault;
} lane;

struct reader {
    lines source;
    layout layout;
    uint64_t line, rows, unrated;
    bool finished;
    size_t dictionary_bytes; /* for each lane */

    /* The batch under way. */
    uint64_t row_limit;
    entry_sink *sink;
    void *context;

    int lane_count;
    lane lanes[];
};

/* The most that a lane's dictionaries can hold by the end of its next piece. */
static size_t dictionaries_after_piece(const dictionary ids[SIDES])
{
    /* A row of a new user and a new item takes 6 bytes, once the shortest ids are used up. */
    size_t new_ids = PIECE_BYTES / 6 + 256;
    return dictionary_memory(&ids[USERS], new_ids, PIECE_BYTES) +
           dictionary_memory(&ids[ITEMS], new_ids, 0);
}

/* With less to spare, every piece would be a batch of its own. */
static size_t least_dictionary_bytes(void)
{
    return dictionaries_after_piece((dictionary[SIDES]){0}) + MIB;
}

size_t reader_lane_memory(void)
{
    return sizeof(lane) + 2 * (size_t)PIECE_BYTES + PIECE_MOST_ROWS * sizeof(entry) +
           least_dictionary_bytes();
}

reader *reader_open(const cofi_input *input, bool with_ratings, const job *job, allowance allowance,
                    cofi_error *error)
{
    size_t lanes = (size_t)allowance.threads;
    reader *reader = allocate(1, sizeof *reader + lanes * sizeof(lane), error);
    if (!reader)
        return NULL;
    reader->lane_count = allowance.threads;
    /* An id takes over 32 bytes, so this bound also keeps every number within 32 bits. */
    size_t spare = smaller(allowance.spare, (size_t)16 * UINT32_MAX);
    reader->dictionary_bytes = least_dictionary_bytes() + spare / lanes;
    for (size_t i = 0; i < lanes; i++) {
        reader->lanes[i].parser.first_number = (uint32_t)i;
        reader->lanes[i].parser.step = (uint32_t)lanes;
    }
    if (lines_open(&reader->source, input->path, job, error) &&
        layout_find(&reader->source, input, with_ratings, &reader->layout, error)) {
        reader->line = reader->layout.first_line - 1;
        return reader;
    }
    reader_close(reader);
    return NULL;
}

void reader_close(reader *reader)
{
    if (!reader)
        return;
    for (int i = 0; i < reader->lane_count; i++)
        parser_free(&reader->lanes[i].parser);
    lines_close(&reader->source);
    free(reader);
}

static bool take_piece(void *context, turn *turn, cofi_error *error)
{
    reader *reader = context;
    parser *parser = &reader->lanes[turn->lane].parser;
    turn->empty = reader->rows >= reader->row_limit ||
                  dictionaries_after_piece(parser->ids) > reader->dictionary_bytes;
    if (turn->empty)
        return true;
    if (!lines_next(&reader->source, &parser->text, error))
        return false;
    turn->empty = reader->finished = parser->text.size == 0;
    return true;
}

/* A fault waits for `give_piece`, where the number of its line is known. */
static bool parse_piece(void *context, turn *turn, cofi_error *error)
{
    (void)error;
    reader *reader = context;
    lane *lane = &reader->lanes[turn->lane];
    lane->parsed = parser_parse(&lane->parser, &reader->layout, &lane->fault);
    return true;
}

static bool give_piece(void *context, turn *turn, cofi_error *error)
{
    reader *reader = context;
    const lane *lane = &reader->lanes[turn->lane];
    const layout *layout = &reader->layout;
    reader->line += lane->parser.lines;
    if (!lane->parsed) {
        bool maybe_header = !layout->has_header && reader->line == layout->first_line;
        return fail(error, lane->fault.status, "%s:%" PRIu64 ": %s%s", reader->source.file->path,
                    reader->line, lane->fault.message,
                    maybe_header ? " (if this is a header, --rating-column names the rating)" : "");
    }
    size_t count = lane->parser.entries.size / sizeof(entry);
    reader->rows += count;
    reader->unrated += lane->parser.unrated;
    return reader->sink(reader->context, lane->parser.entries.data, count, error);
}

bool reader_read_batch(reader *reader, uint64_t most_rows, entry_sink *sink, void *context,
                       cofi_error *error)
{
    for (int i = 0; i < reader->lane_count; i++)
        for (side side = USERS; side <= ITEMS; side++)
            dictionary_free(&reader->lanes[i].parser.ids[side]);
    reader->row_limit = reader->rows + smaller(most_rows, UINT64_MAX - reader->rows);
    reader->sink = sink;
    reader->context = context;
    pipeline stages = {take_piece, parse_piece, give_piece, reader};
    if (!pipeline_run(stages, UNTIL_EMPTY, reader->lane_count, error))
        return false;
    return !reader->finished || reader->rows > 0 ||
           fail(error, COFI_BAD_INPUT, "%s has %s", reader->source.file->path,
                reader->unrated ? "no ratings: every row is unrated" : "a header and no rows");
}

bool reader_finished(const reader *reader)
{
    return reader->finished;
}

uint64_t reader_unrated(const reader *reader)
{
    return reader->unrated;
}

int reader_lanes(const reader *reader)
{
    return reader->lane_count;
}

const dictionary *reader_dictionary(const reader *reader, int lane, side side)
{
    return &reader->lanes[lane].parser.ids[side];
}

size_t reader_number_limit(const reader *reader, side side)
{
    size_t most = 0;
    for (int lane = 0; lane < reader->lane_count; lane++)
        most = larger(most, reader_dictionary(reader, lane, side)->size);
    return most * (size_t)reader->lane_count;
}

cofi_text reader_id(const reader *reader, side side, uint32_t number)
{
    uint32_t lanes = (uint32_t)reader->lane_count;
    return dictionary_id(reader_dictionary(reader, (int)(number % lanes), side), number / lanes);
}
