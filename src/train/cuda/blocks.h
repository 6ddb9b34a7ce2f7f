/* The card's copies of factor blocks. Where all do not fit, the longest idle goes back. */
#ifndef TRAIN_CUDA_BLOCKS_H
#define TRAIN_CUDA_BLOCKS_H

#include "train/cuda/card.h"
#include "train/executor.h"

typedef struct card_blocks card_blocks;

size_t card_slot_bytes(factor_shape shape);

/* Blocks move on `stream`, in order with the kernels. */
card_blocks *card_blocks_open(const factors *factors, size_t slots, cudaStream_t stream,
                              cofi_error *error);
void card_blocks_close(card_blocks *blocks);

/* Starts on the next launch. */
void card_blocks_release(card_blocks *blocks);

/* Holds the blocks for this launch, if there are slots enough for them and those already held. */
bool card_blocks_hold(card_blocks *blocks, const block_id *ids, size_t count);

/* Brings a held block to the card. */
bool card_blocks_fetch(card_blocks *blocks, block_id id, bool will_change, card_block *where,
                       cofi_error *error);

bool card_blocks_settle(card_blocks *blocks, plane_set changing, cofi_error *error);

#endif
