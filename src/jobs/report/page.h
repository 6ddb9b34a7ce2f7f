/* What a report shows, and the writing of it. */
#ifndef JOBS_REPORT_PAGE_H
#define JOBS_REPORT_PAGE_H

#include "jobs/report/assessment.h"
#include "jobs/report/samples.h"

#include <cofi/heatmap.h>

#include <stdio.h>

typedef struct {
    const char *title;
    const cofi_input *test; /* optional */
    const cofi_info *info;
    survey survey;
    assessment assessment;
    samples samples;
    buffer curve; /* of curve_point */
    cofi_image heatmap;
} page;

/* The thread's locale must be C. */
void page_write(FILE *out, const page *page);

#endif
