/* Conditions on a command's results, such as "rmse<=0.9,rmse<bias_rmse". */
#ifndef PROGRAM_REQUIREMENT_H
#define PROGRAM_REQUIREMENT_H

#include "results.h"

/* Fails with COFI_BAD_ARGUMENT if one cannot be read, and with COFI_BAD_INPUT if one is not met. */
cofi_status check_requirements(const cofi_ids *conditions, const value *values, cofi_error *error);

#endif
