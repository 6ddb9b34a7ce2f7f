/*
 * For each rating of a tile, an item that the user does not have (Rendle, Freudenthaler, Gantner
 * and Schmidt-Thieme 2009). It comes from the tile's own block of items, which is a fair sample of
 * them all, so tiles still conflict only if they share a block.
 */
#ifndef TRAIN_CPU_NEGATIVES_H
#define TRAIN_CPU_NEGATIVES_H

#include "kernels/pass.h"
#include "model/liking.h"
#include "store/store.h"

size_t negatives_memory(const store *store);

/* Gives the tile negatives, and weights in place of its ratings. They last as long as `room`. */
bool draw_negatives(tile *tile, uint32_t items, liking liking, uint64_t key, buffer *room,
                    cofi_error *error);

#endif
