#include "store/values.h"

#include <inttypes.h>

const char *const *cofi_values_names(void)
{
    static const char *const names[] = {"usual", "ratings", "counts", NULL};
    return names;
}

/* One such value would outweigh all the other ratings in a squared error. */
static bool check_for_outlier(const intake *intake, cofi_error *error)
{
    enum { MIN_EVIDENCE = 100, MAX_SCALE = 10, FAR = 10 };
    largest_ratings largest = intake->counts.largest;
    return intake->counts.rows < MIN_EVIDENCE || largest.second < 1 || largest.second > MAX_SCALE ||
           largest.first <= FAR * largest.second ||
           fail(error, COFI_BAD_INPUT,
                "%s:%" PRIu64 ": the rating %g is far above all the others, which end at %g "
                "(--missing %g takes it for unrated, and --values ratings or counts keeps it)",
                input_path(intake->input, largest.where.input), largest.where.line, largest.first,
                largest.second, largest.first);
}

/* Counts are known by their column's name, by the lack of a column, or by their values. */
bool values_are_counts(const intake *intake, bool *counts, cofi_error *error)
{
    cofi_values given = intake->input->values;
    if (intake->base) {
        *counts = intake->base->record.info.counts;
        return given == COFI_VALUES_USUAL || (given == COFI_VALUES_COUNTS) == *counts ||
               fail(error, COFI_BAD_ARGUMENT, "--values %s does not fit a model of %s",
                    cofi_values_names()[given], *counts ? "counts" : "ratings");
    }
    if (given != COFI_VALUES_USUAL) {
        *counts = given == COFI_VALUES_COUNTS;
        return true;
    }
    *counts = !intake->counts.has_ratings ||
              survey_finds_counts(intake->values, intake->counts.largest.second);
    return *counts || check_for_outlier(intake, error);
}
