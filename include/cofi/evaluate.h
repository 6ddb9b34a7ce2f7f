/* Measuring a model on held-out ratings. docs/evaluation.md defines each figure. */
#ifndef COFI_EVALUATE_H
#define COFI_EVALUATE_H

#include <cofi/model.h>

/* A figure that does not apply is NAN. */
typedef struct {
    uint64_t ratings;
    double rmse, mae;
    double log_loss, accuracy; /* of a model with the logistic loss */
} cofi_errors;

typedef struct {
    double recall, precision, ndcg, map, hit_rate, coverage;
} cofi_ranking;

typedef struct {
    cofi_errors all;
    cofi_errors seen; /* where both the user and the item were in training */
    cofi_errors unseen_user, unseen_item;

    bool has_baselines;             /* if not, the next three and `popular` were not measured */
    cofi_errors by_mean, by_biases; /* over all the ratings */
    uint64_t trained_on;            /* pairs that are also among the model's own */

    int top;               /* the length of the lists, or 0 */
    uint64_t ranked_users; /* known, and with a relevant item */
    cofi_ranking ranking;
    cofi_ranking popular; /* a baseline: the most rated items that each user has not seen */
} cofi_metrics;

typedef struct {
    bool no_baselines;      /* saves a few passes over the training ratings */
    int top;                /* also measures lists this long; 0 is none, or 10 if implicit */
    double relevant_from;   /* the least value of a relevant item; NAN is any */
    const char *candidates; /* a file of pairs or items: only those and the relevant are ranked */
    double popularity;      /* as in cofi_recommend_options */
    cofi_runtime runtime;
} cofi_eval_options;

COFI_API cofi_eval_options cofi_eval_defaults(void);

/* `options` may be NULL. */
COFI_API cofi_status cofi_evaluate(const cofi_model *model, const cofi_input *test,
                                   const cofi_eval_options *options, cofi_metrics *metrics,
                                   cofi_error *error);

typedef struct {
    const char *name; /* "rmse", "popular_ndcg", ... */
    double value;     /* NAN where there was nothing to measure */
    bool is_count;
} cofi_figure;

enum { COFI_MAX_FIGURES = 32 };

/* For showing metrics: lists those that apply to the model and the options, and counts them. */
COFI_API size_t cofi_metrics_list(const cofi_metrics *metrics,
                                  cofi_figure figures[COFI_MAX_FIGURES]);

#endif
