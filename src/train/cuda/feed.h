/*
 * Brings tiles to the card, and leaves there as many as fit.
 *
 * There are two parcels. While the card works on one, the host's threads decode into the other,
 * and it is copied on a stream of its own.
 */
#ifndef TRAIN_CUDA_FEED_H
#define TRAIN_CUDA_FEED_H

#include "store/store.h"
#include "train/cuda/card.h"

enum { PARCELS = 2, LAUNCH_TILES = 4096 };

typedef struct feed feed;

/* What parcels of this many ratings take, on the host and on the card alike. */
size_t feed_memory(size_t parcel_ratings);

/* A parcel holds at least the largest tile. `compute` is the stream of the kernels. */
feed *feed_open(const store *store, size_t parcel_ratings, size_t kept_ratings, int threads,
                cudaStream_t compute, cofi_error *error);
void feed_close(feed *feed);

/* Starts on the next launch, once the card has finished with the parcel that it will use. */
bool feed_begin(feed *feed, cofi_error *error);

/* Whether the launch has room for this tile. The first always fits. */
bool feed_has_room(const feed *feed, size_t tile);
void feed_add(feed *feed, size_t tile);

/* The launch's tiles so far: their numbers, and their descriptions for the caller to complete. */
size_t feed_tiles(const feed *feed, const size_t **numbers, card_tile **tiles);

/* Decodes and sends the ratings that the card lacks. */
bool feed_send_ratings(feed *feed, cofi_error *error);

/* Sends the descriptions, completes `launch` with them, and starts it. */
bool feed_launch(feed *feed, card_launch launch, uint64_t key, cofi_error *error);

#endif
