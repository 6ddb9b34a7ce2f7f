#include "input/reader.h"

#include "base/arithmetic.h"
#include "base/pipeline.h"

typedef struct {
    parser parser;
    bool parsed;
} lane;

struct reader {
    inputs inputs;
    bool file_ended, finished, keeps_apart;
    size_t spare;

    /* The batch under way. */
    uint64_t row_limit;
    bool full;
    entry_sink *sink;
    void *context;
    const char *verbatim; /* of the piece that the sink has */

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

size_t reader_memory(void)
{
    return sizeof(reader) + STREAM_BYTES;
}

size_t reader_lane_memory(void)
{
    return sizeof(lane) + 2 * (size_t)PIECE_BYTES + PIECE_MOST_ROWS * sizeof(stamped_entry) +
           least_dictionary_bytes();
}

reader *reader_open(const cofi_input *input, reading reading, const job *job, allowance allowance,
                    cofi_error *error)
{
    size_t lanes = (size_t)allowance.threads;
    reader *reader = allocate(1, sizeof *reader + lanes * sizeof(lane), error);
    if (!reader)
        return NULL;
    reader->inputs.input = input;
    reader->inputs.reading = reading;
    reader->inputs.job = job;
    reader->file_ended = true;
    reader->lane_count = allowance.threads;
    /* An id takes over 32 bytes, so this bound also keeps every number within 32 bits. */
    reader->spare = smaller(allowance.spare, (size_t)16 * UINT32_MAX);
    for (size_t i = 0; i < lanes; i++) {
        reader->lanes[i].parser.first_number = (uint32_t)i;
        reader->lanes[i].parser.step = (uint32_t)lanes;
    }
    return reader;
}

void reader_close(reader *reader)
{
    if (!reader)
        return;
    for (int i = 0; i < reader->lane_count; i++)
        parser_free(&reader->lanes[i].parser);
    inputs_close(&reader->inputs);
    free(reader);
}

void reader_expect_scale(reader *reader, const cofi_store_info *earlier)
{
    reader->inputs.scale = earlier;
}

void reader_keep_inputs_apart(reader *reader)
{
    reader->keeps_apart = true;
}

static bool take_piece(void *context, turn *turn, cofi_error *error)
{
    reader *reader = context;
    lane *lane = &reader->lanes[turn->lane];
    const stream *file = reader->inputs.source.stream;
    size_t share = (reader->spare - (file ? file->memory : 0)) / (size_t)reader->lane_count;
    reader->full = reader->inputs.counts.rows >= reader->row_limit ||
                   dictionaries_after_piece(lane->parser.ids) > least_dictionary_bytes() + share;
    bool ok =
        reader->full || inputs_take(&reader->inputs, &lane->parser, &reader->file_ended, error);
    turn->empty = reader->full || reader->file_ended;
    return ok;
}

/* A fault waits for `give_piece`, where the number of its line is known. */
static bool parse_piece(void *context, turn *turn, cofi_error *error)
{
    (void)error;
    reader *reader = context;
    lane *lane = &reader->lanes[turn->lane];
    lane->parsed = parser_parse(&lane->parser, &reader->inputs.layout);
    return true;
}

static bool give_piece(void *context, turn *turn, cofi_error *error)
{
    reader *reader = context;
    lane *lane = &reader->lanes[turn->lane];
    const buffer *entries = &lane->parser.entries;
    reader->verbatim = lane->parser.verbatim.data;
    return inputs_count(&reader->inputs, &lane->parser, lane->parsed, error) &&
           reader->sink(reader->context, entries->data, entries->size / sizeof(stamped_entry),
                        lane->parser.report.stamped, error);
}

bool keep_entries(void *kept_so_far, const stamped_entry *entries, size_t count, bool stamped,
                  cofi_error *error)
{
    (void)stamped;
    entry *kept = buffer_extend(kept_so_far, count * sizeof *kept, error);
    for (size_t i = 0; kept && i < count; i++)
        kept[i] = entries[i].entry;
    return kept;
}

bool reader_read_batch(reader *reader, uint64_t most_rows, entry_sink *sink, void *context,
                       cofi_error *error)
{
    uint64_t rows = reader->inputs.counts.rows;
    for (int i = 0; i < reader->lane_count; i++)
        parser_forget_ids(&reader->lanes[i].parser);
    reader->row_limit = rows + smaller(most_rows, UINT64_MAX - rows);
    reader->sink = sink;
    reader->context = context;

    pipeline stages = {take_piece, parse_piece, give_piece, reader};
    bool ok = true;
    for (reader->full = false; ok && !reader->full && !reader->finished;) {
        ok = !reader->file_ended ||
             inputs_advance(&reader->inputs, reader->spare, &reader->finished, error);
        reader->file_ended = false;
        ok = ok &&
             (reader->finished || pipeline_run(stages, UNTIL_EMPTY, reader->lane_count, error));
        reader->full |= reader->keeps_apart && reader->file_ended;
    }
    return ok;
}

const inputs *reader_inputs(const reader *reader)
{
    return &reader->inputs;
}

const char *reader_verbatim(const reader *reader)
{
    return reader->verbatim;
}

bool reader_finished(const reader *reader)
{
    return reader->finished;
}

row_counts reader_counts(const reader *reader)
{
    return reader->inputs.counts;
}

size_t reader_input(const reader *reader)
{
    return reader->inputs.opened - 1;
}

XXH128_hash_t reader_digest(const reader *reader, size_t input)
{
    return ((const XXH128_hash_t *)reader->inputs.digests.data)[input];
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
