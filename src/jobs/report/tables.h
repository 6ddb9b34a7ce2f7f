/* Tables of figures and of bars, each on a card. */
#ifndef JOBS_REPORT_TABLES_H
#define JOBS_REPORT_TABLES_H

#include "jobs/report/assessment.h"

#include <stdio.h>

/* The headings are those of the card, of the groups and of the counts. */
typedef struct {
    const char *title, *groups, *counts;
} headings;

void write_histogram(FILE *out, headings headings, const histogram *histogram);

/* By the metric that suits the model, beside the baseline. */
void write_breakdown(FILE *out, headings headings, const histogram *groups,
                     const outcomes found[][WAYS], const cofi_settings *settings);

void write_errors(FILE *out, const cofi_metrics *metrics, const cofi_settings *settings);
void write_ranking(FILE *out, const cofi_metrics *metrics);

#endif
