#include "store/repeats.h"

#include "base/arithmetic.h"
#include "input/inputs.h"

#include <inttypes.h>

const char *const *cofi_duplicates_names(void)
{
    static const char *const names[] = {"usual", "latest", "mean", "sum", "error", NULL};
    return names;
}

/* A time that cannot be read matters only here, between different ratings that have times. */
static bool keep_latest(stamped_entry *kept, const stamped_entry *later, const cofi_input *input,
                        cofi_error *error)
{
    origin unreadable = origin_of(origin_of(kept->stamp).line ? kept->stamp : later->stamp);
    bool is_timed = !isnan(kept->stamp) || origin_of(kept->stamp).line;
    if (is_timed && unreadable.line && kept->entry.rating != later->entry.rating)
        return fail(error, COFI_BAD_INPUT,
                    "%s:%" PRIu64
                    ": the time cannot be read, and it decides between two ratings of one pair "
                    "(--time-format gives the order of day and month, and --time-column none goes "
                    "by input order)",
                    input_path(input, unreadable.input), unreadable.line);
    if (!(kept->stamp > later->stamp) && !origin_of(kept->stamp).line)
        *kept = *later;
    return true;
}

static void add_up(stamped_entry *kept, const stamped_entry *later)
{
    tally first = tally_of(kept), second = tally_of(later);
    uint32_t count = (uint32_t)smaller((uint64_t)first.count + second.count, UINT32_MAX);
    memcpy(&kept->entry.rating, &count, sizeof count);
    kept->stamp = first.total + second.total;
}

bool repeats_merge(stamped_entry *kept, const stamped_entry *later, const cofi_input *input,
                   cofi_error *error)
{
    origin first = origin_of(kept->stamp), second = origin_of(later->stamp);
    switch (input->duplicates) {
    case COFI_DUPLICATES_USUAL:
    case COFI_DUPLICATES_LATEST:
        return keep_latest(kept, later, input, error);
    case COFI_DUPLICATES_MEAN:
    case COFI_DUPLICATES_SUM:
        add_up(kept, later);
        return fabsf(repeats_rating(kept, input->duplicates)) <= LARGEST_RATING ||
               fail(error, COFI_BAD_INPUT, "a sum of ratings is beyond the limit of 1e30");
    case COFI_DUPLICATES_ERROR:
        break;
    }
    if (!first.line)
        return fail(error, COFI_BAD_INPUT,
                    "%s:%" PRIu64 ": the model already has a rating of this pair",
                    input_path(input, second.input), second.line);
    return fail(error, COFI_BAD_INPUT, "%s:%" PRIu64 ": this pair is already rated, at %s:%" PRIu64,
                input_path(input, second.input), second.line, input_path(input, first.input),
                first.line);
}
