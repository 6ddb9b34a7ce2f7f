/* Ranks the items for users: of the factors' own store, or with rows and ratings from elsewhere. */
#ifndef QUERY_RECOMMENDER_H
#define QUERY_RECOMMENDER_H

#include "query/shortlist.h"
#include "sweep/strip.h"

typedef struct recommender recommender;

/* What a recommender holds, and holds for each user of a batch, beside its strip and shortlist. */
size_t recommender_memory(const shortlist *shortlist, int rank);
size_t recommender_user_memory(int rank);

/* The shortlist has its room. */
recommender *recommender_open(strip *strip, shortlist *shortlist, const cofi_settings *settings,
                              const cofi_recommend_options *options, cofi_error *error);
void recommender_close(recommender *recommender);

const shortlist *recommender_shortlist(const recommender *recommender);

/* From now on, the lists are of the most rated items. */
void recommender_go_by_popularity(recommender *recommender);

/* These fill the shortlist's lists. A user of whom nothing is known gets the general one. */
bool recommend_for(recommender *recommender, subjects users, cofi_error *error);
bool recommend_for_rows(recommender *recommender, factor_block users, const tile *ratings,
                        cofi_error *error);

#endif
