/* The learning curve, as plots in SVG. */
#ifndef JOBS_REPORT_CURVE_H
#define JOBS_REPORT_CURVE_H

#include "model/checkpoint.h"

#include <cofi/inspect.h>

#include <stdio.h>

/* "RMSE", "MAE", "Log loss" or "NDCG@10". */
const char *metric_title(const cofi_settings *settings);

void curve_write(FILE *out, const cofi_info *info, const curve_point *points, size_t epochs);

#endif
