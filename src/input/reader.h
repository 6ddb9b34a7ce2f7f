/*
 * Reads ratings on several threads, in batches whose ids fit in memory.
 *
 * Each thread, or lane, numbers ids in a dictionary of its own and takes no lock. So within a batch
 * an id may have one number for each lane, and its numbers mean nothing in the next batch.
 */
#ifndef INPUT_READER_H
#define INPUT_READER_H

#include "base/job.h"
#include "input/inputs.h"

typedef struct reader reader;

/* The least that a reader needs, and that each of its lanes does. */
size_t reader_memory(void);
size_t reader_lane_memory(void);

/* `allowance.spare` is what the dictionaries may take beyond that. */
reader *reader_open(const cofi_input *input, reading reading, const job *job, allowance allowance,
                    cofi_error *error);
void reader_close(reader *reader);

/*
 * Makes a bad row of any rating that is far off the scale of `earlier`, which outlives the reader.
 * Rows that are to join those in a store may also be none at all.
 */
void reader_expect_scale(reader *reader, const cofi_store_info *earlier);

/* Makes each input end a batch. */
void reader_keep_inputs_apart(reader *reader);

/* Unless `stamped`, every stamp is NO_STAMP. */
typedef bool entry_sink(void *context, const stamped_entry *entries, size_t count, bool stamped,
                        cofi_error *error);

/* A sink that appends each entry, without its stamp, to the buffer that is its context. */
entry_sink keep_entries;

/*
 * Passes on the next batch in input order. It stops before `most_rows` plus one piece for each
 * lane. An input without a single row fails.
 */
bool reader_read_batch(reader *reader, uint64_t most_rows, entry_sink *sink, void *context,
                       cofi_error *error);

/* For a sink: the file under way, and when copying, what verbatim.h kept of its entries. */
const inputs *reader_inputs(const reader *reader);
const char *reader_verbatim(const reader *reader);

bool reader_finished(const reader *reader);
row_counts reader_counts(const reader *reader);

/* The number of the input that was read last, and once it has finished, the digest of each. */
size_t reader_input(const reader *reader);
XXH128_hash_t reader_digest(const reader *reader, size_t input);

/* The ids of the last batch. Id n of a lane's dictionary has the number `lane + lanes * n`. */
int reader_lanes(const reader *reader);
const dictionary *reader_dictionary(const reader *reader, int lane, side side);
size_t reader_number_limit(const reader *reader, side side);
cofi_text reader_id(const reader *reader, side side, uint32_t number);

#endif
