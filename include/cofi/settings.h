/* The settings that decide what a training run learns. A model records them. */
#ifndef COFI_SETTINGS_H
#define COFI_SETTINGS_H

#include <cofi/common.h>

enum { COFI_MAX_RANK = 1024 };

typedef enum {
    COFI_SOLVER_USUAL, /* sgd; ials for counts; als against a frozen side */
    COFI_SOLVER_SGD,   /* mini-batch stochastic gradient descent */
    COFI_SOLVER_GD,    /* full-batch gradient descent */
    COFI_SOLVER_CG,    /* nonlinear conjugate gradient, with an exact line search */
    COFI_SOLVER_ALS,   /* alternating least squares */
    COFI_SOLVER_BAYES, /* Gibbs sampling, which learns its own penalties */
    COFI_SOLVER_IALS,  /* weighted alternating least squares, for implicit feedback */
    COFI_SOLVER_BPR,   /* Bayesian personalised ranking, likewise */
} cofi_solver;

/* What sgd minimises for each rating. */
typedef enum {
    COFI_LOSS_SQUARED,
    COFI_LOSS_ABSOLUTE,
    COFI_LOSS_LOGISTIC, /* for likes and dislikes, as 1 and 0 or -1; it predicts a probability */
} cofi_loss;

typedef enum {
    COFI_MODEL_USUAL,     /* biased, or the kind that given parameters are */
    COFI_MODEL_BIASED,    /* mean + user bias + item bias + theta . x */
    COFI_MODEL_PLAIN,     /* theta . x */
    COFI_MODEL_ITEM_MEAN, /* the item's mean rating + theta . x */
} cofi_model_kind;

/* The side whose rows and biases stay as they were given. */
typedef enum { COFI_FREEZE_NONE, COFI_FREEZE_USERS, COFI_FREEZE_ITEMS } cofi_freeze;

typedef enum {
    COFI_SCHEDULE_LINEAR,   /* steps are smaller on busy rows, and fall to 5% over the run */
    COFI_SCHEDULE_CONSTANT, /* one step for every row, bias and epoch */
} cofi_schedule;

typedef enum {
    COFI_KERNEL_BEST, /* the widest that this processor runs */
    COFI_KERNEL_BASELINE,
    COFI_KERNEL_AVX2,
    COFI_KERNEL_AVX512,
} cofi_kernel;

typedef enum {
    COFI_DEVICE_USUAL, /* the CPU; for a resumed run, what it last ran on, if that is here */
    COFI_DEVICE_CPU,
    COFI_DEVICE_CUDA, /* the first visible GPU. Its results vary a little from run to run. */
} cofi_device_kind;

/* Where the passes over the ratings run. */
typedef struct {
    cofi_device_kind kind;
    size_t memory; /* bound on what cofi allocates on a GPU; 0 is most of what is free */
} cofi_device;

/* The name of each value above, in order and ending in NULL. */
COFI_API const char *const *cofi_solver_names(void);
COFI_API const char *const *cofi_model_kind_names(void);
COFI_API const char *const *cofi_loss_names(void);
COFI_API const char *const *cofi_freeze_names(void);
COFI_API const char *const *cofi_schedule_names(void);
COFI_API const char *const *cofi_kernel_names(void);
COFI_API const char *const *cofi_device_names(void);

/*
 * Training minimises, over the observed ratings y,
 *
 * J = 1/2 sum (prediction - y)^2
 *   + 1/2 sum over rows (lambda + lambda_per_rating * ratings in the row) * |row|^2
 *   + 1/2 lambda_bias * |biases|^2
 *
 * Real values are in the ratings' own units. NAN asks for a default that suits the ratings, and
 * sgd adapts its penalties if none is given. Giving only one of lambda and lambda_per_rating sets
 * the other to 0.
 */
typedef struct {
    cofi_solver solver;
    cofi_model_kind model;
    int rank;   /* 0 is 32, 64 for ials and bpr, or that of given parameters */
    int epochs; /* 0 is the solver's default */
    int64_t seed;
    double learning_rate; /* for gd, the default is 0: a line search in each epoch, as cg has */
    double tolerance;     /* gd, cg and als stop when an epoch gains less than this share of J */
    double lambda;
    double lambda_per_rating;
    double lambda_bias;
    double init_std;
    double confidence; /* for ials: the weight of a usual interaction, where any pair has 1 */
    cofi_loss loss;
    bool nonnegative; /* keeps the factors of sgd at 0 or above */
    double holdout;   /* the share of the ratings that is validated on, and not trained on */
    int fold;         /* which such share, from 0 */
    int patience; /* stop after this many epochs without a better validation, and keep the best */
    cofi_freeze freeze;
    cofi_schedule schedule;
    cofi_kernel kernel;
} cofi_settings;

#endif
