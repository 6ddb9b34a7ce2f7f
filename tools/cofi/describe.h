/* The record that info gives, and convert. */
#ifndef PROGRAM_DESCRIBE_H
#define PROGRAM_DESCRIBE_H

#include "results.h"

void describe_store(results *out, const cofi_store_info *store);
void describe_model(results *out, const cofi_info *model);

#endif
