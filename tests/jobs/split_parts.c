/* The paths that only very large or very lopsided input reaches. */
#include "jobs/split/cut.h"
#include "jobs/split/roster.h"
#include "jobs/split/verdicts.h"
#include "support/support.h"

SUITE(split_parts);

enum { MANY = 3 * LEAST_PAIRS };

static job work;
static folder *scratch;

static logbook open_logbook(size_t leave_out)
{
    logbook logbook = {&work, 1, leave_out};
    assert_done(job_begin(&work, NULL, &error) && (scratch = folder_temporary(&error)) &&
                logbook_open(&logbook, scratch, logbook_memory(), &error));
    return logbook;
}

static void add(logbook *logbook, uint64_t user, uint64_t item, uint64_t time)
{
    if (!logbook_add(logbook, (uint64_t[]){user, item}, time, &error))
        cr_assert_fail("%s", error.message);
}

typedef struct {
    uint64_t slices, rows, tested, sum_of_items;
} tally;

static bool tally_slice(void *context, slice *slice, cofi_error *failure)
{
    tally *tally = context;
    note_group group;
    tally->slices += slice->pairs.count > 0;
    for (slice_rewind(slice); slice->cursor.left; tally->rows += group.count) {
        if (!slice_read(slice, &group, failure))
            return false;
        for (size_t i = 0; i < group.count; i++) {
            bool tested = pair_table_find(&slice->pairs, group.pairs[i]);
            tally->tested += tested;
            tally->sum_of_items += tested * group.rows[i].id[ITEMS];
        }
    }
    return true;
}

/* With the least table. */
static tally visit_and_close(logbook *logbook)
{
    tally tally = {0};
    assert_done(logbook_start_gathering(logbook, (allowance){1, 0}, &error) &&
                logbook_visit(logbook, 0, ~(rank)0, tally_slice, &tally, &error));
    logbook_close(logbook);
    folder_close(scratch);
    return tally;
}

Test(split_parts, slice_a_part_that_outgrows_the_table)
{
    logbook logbook = open_logbook(1);
    for (uint64_t item = 1; item <= 2; item++)
        for (uint64_t user = 0; user < MANY; user++)
            add(&logbook, random_mix(user) >> 10, item, item);
    tally tally = visit_and_close(&logbook);
    cr_assert_gt(tally.slices, 4);
    cr_assert(tally.rows == 2UL * MANY && tally.tested == MANY && tally.sum_of_items == 2UL * MANY);
}

Test(split_parts, find_the_latest_of_a_user_who_outgrows_the_table)
{
    logbook logbook = open_logbook(3);
    for (uint64_t item = 1; item <= MANY; item++)
        add(&logbook, 7, item, item == 10 ? 2UL * MANY : item);
    add(&logbook, 7, 1, 2UL * MANY); /* long since dropped */
    add(&logbook, 7, 10, 0);
    tally tally = visit_and_close(&logbook);
    cr_assert(tally.tested == 5 && tally.sum_of_items == 2 * 1 + 2 * 10 + MANY);
}

Test(split_parts, give_verdicts_back_across_windows)
{
    const uint64_t tested[] = {9000000, 4194304, 0, 4194303}, rows = 9000001;
    verdicts *verdicts = NULL;
    assert_done((scratch = folder_temporary(&error)) &&
                (verdicts = verdicts_create(scratch, rows, &error)) &&
                verdicts_add(verdicts, tested, COUNT_OF(tested), &error));
    uint64_t count = 0, sum = 0;
    bool is_tested;
    for (uint64_t row = 0; row < rows && verdicts_next(verdicts, &is_tested, &error); row++) {
        count += is_tested;
        sum += is_tested * row;
    }
    cr_assert(count == 4 && sum == 9000000 + 4194304 + 4194303);
    verdicts_close(verdicts);
    folder_close(scratch);
}

Test(split_parts, count_ids_exactly_or_not_at_all)
{
    roster roster = {0};
    uint64_t count;
    assert_done(roster_create(&roster, MANY, 0, &error));
    for (uint64_t id = 0; id < 6000; id++)
        roster_add(&roster, random_mix(id % 3000), id % 4000 < 1000);
    cr_assert(roster_count_untrained(&roster, &count) && count == 1000);
    for (uint64_t id = 0; id < MANY; id++)
        roster_add(&roster, random_mix(id), false);
    cr_assert_not(roster_count_untrained(&roster, &count));
    roster_free(&roster);
}
