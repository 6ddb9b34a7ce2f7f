/* What a store or model folder holds, and whether it is intact. */
#ifndef COFI_INSPECT_H
#define COFI_INSPECT_H

#include <cofi/settings.h>
#include <cofi/store.h>

typedef struct {
    cofi_store_info store; /* of a model: the ratings that it was trained on */
    bool is_model;

    /* The rest is for models only. */
    cofi_settings settings;  /* as they are in effect, with no NAN left */
    cofi_device_kind device; /* what it last ran on */
    int epochs_done;
    int best_epoch; /* the one that patience keeps, or 0 */
    double noise;   /* for bayes: the standard deviation of a rating about its prediction */
    bool complete;
    bool being_replaced; /* an unfinished run will take this model's place when it ends */
    char digest[33];     /* of the learned parameters alone; empty before the first checkpoint */
} cofi_info;

COFI_API cofi_status cofi_describe(const char *path, cofi_info *info, cofi_error *error);

typedef struct {
    uint64_t files, bytes;
} cofi_verified;

/* Checks every checksum in `path`. The error names one damaged file, and notices name the rest. */
COFI_API cofi_status cofi_verify(const char *path, const cofi_runtime *runtime,
                                 cofi_verified *verified, cofi_error *error);

#endif
