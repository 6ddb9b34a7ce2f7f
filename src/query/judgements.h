/* Measures top-N lists by the items that are relevant to each test user, which wait on disk. */
#ifndef QUERY_JUDGEMENTS_H
#define QUERY_JUDGEMENTS_H

#include "query/evaluate.h"
#include "query/judged_block.h"
#include "query/recommender.h"

typedef struct judgements judgements;

/* What they hold while they are added, and then also while they are measured. */
size_t judgements_memory(const store *store);
size_t judgements_measuring_memory(const judgements *judgements);

judgements *judgements_create(const store *store, folder *folder, cofi_error *error);
void judgements_close(judgements *judgements);

bool judgements_add(judgements *judgements, uint32_t user_block, judgement judgement,
                    cofi_error *error);

/* From now on, `test->on_list` is told of each list that is measured. */
void judgements_tell(judgements *judgements, const test_set *test, way way);

/*
 * Measures lists of `top` items. The recommender makes them, or if that is NULL, each is the best
 * of the items that were added for its user. Users without a relevant item do not count.
 */
bool judgements_measure(judgements *judgements, size_t top, recommender *recommender,
                        const job *job, cofi_ranking *ranking, uint64_t *users, cofi_error *error);

#endif
