/* Top-N lists: items for users, and neighbours of items or users. All are exact. */
#ifndef COFI_RECOMMEND_H
#define COFI_RECOMMEND_H

#include <cofi/model.h>

typedef struct {
    cofi_text id;
    cofi_text title; /* empty unless it is an item that has one */
    float score;
} cofi_choice;

/* Valid until the callback returns. */
typedef struct {
    cofi_text id;               /* of the user or item that the list is for */
    bool unknown;               /* nothing is known of this user, who gets the best general list */
    const cofi_choice *choices; /* best first; of equal scores, the same one is always first */
    size_t count;
} cofi_list;

/* Returning false stops the call with COFI_CANCELLED. */
typedef bool cofi_list_sink(void *context, const cofi_list *list);

/* What a list may hold. Items may be named by their titles. All zeros is the default. */
typedef struct {
    int length;        /* at most this many; 0 is 10 */
    int least_ratings; /* that each choice has in training */
    cofi_ids allow;    /* only these; with no ids and no path, any */
    cofi_ids deny;
} cofi_list_options;

typedef struct {
    cofi_list_options list;
    bool include_seen; /* also what the user has rated */
    /*
     * The score is the unclipped prediction plus this many standard deviations of the ratings
     * times log(1 + the item's ratings). 0 is the textbook order, and NAN suits the model.
     */
    double popularity;
    cofi_runtime runtime;
} cofi_recommend_options;

COFI_API cofi_recommend_options cofi_recommend_defaults(void);

typedef struct {
    uint64_t lists, unknown;
    uint64_t distinct; /* choices, over all the lists */
} cofi_list_summary;

/* A list for each of `users` in order, or for every user if that is NULL. `summary` may be NULL. */
COFI_API cofi_status cofi_recommend(const cofi_model *model, const cofi_ids *users,
                                    const cofi_recommend_options *options, cofi_list_sink *sink,
                                    void *context, cofi_list_summary *summary, cofi_error *error);

/*
 * A list for each user in `ratings`, whose row is fitted to those ratings alone. The model does not
 * change. Without a column of users, all the rows are one user's, who is called "new".
 */
COFI_API cofi_status cofi_recommend_new(const cofi_model *model, const cofi_input *ratings,
                                        const cofi_recommend_options *options, cofi_list_sink *sink,
                                        void *context, cofi_list_summary *summary,
                                        cofi_error *error);

typedef struct {
    cofi_list_options list;
    bool of_users; /* and not of items */
    /* The score is the cosine times c / (c + shrink), where c raters, or items, are shared. */
    double shrink;
    cofi_runtime runtime;
} cofi_similar_options;

COFI_API cofi_similar_options cofi_similar_defaults(void);

/* The neighbours of each of `ids`, or of all if that is NULL. An unknown id fails. */
COFI_API cofi_status cofi_similar(const cofi_model *model, const cofi_ids *ids,
                                  const cofi_similar_options *options, cofi_list_sink *sink,
                                  void *context, cofi_list_summary *summary, cofi_error *error);

#endif
