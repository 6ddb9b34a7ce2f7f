/* Matrices have numbers where cofi has ids. */
#include "jobs/export/export.h"

#include "base/arithmetic.h"

#include <limits.h>

static bool as_number(cofi_text id, uint64_t *number)
{
    bool plain = id.size == 1 || (id.size <= 10 && *id.bytes != '0');
    *number = 0;
    for (size_t i = 0; plain && i < id.size; i++) {
        plain = id.bytes[i] >= '0' && id.bytes[i] <= '9';
        *number = *number * 10 + (uint64_t)(id.bytes[i] - '0');
    }
    return plain && *number < INT_MAX;
}

uint64_t number_of(const numbering *numbers, const cofi_member *member)
{
    uint64_t number;
    return numbers->ids_serve && as_number(member->id, &number) ? number
                                                                : numbers->first + member->index;
}

static bool survey(void *context, const member_block *block, cofi_error *error)
{
    (void)error;
    numbering *numbers = context;
    for (uint32_t row = 0; row < block->count; row++) {
        uint64_t number;
        numbers->ids_serve &= as_number(block->ids[row], &number) && number >= numbers->first;
        numbers->highest = larger(numbers->highest, number);
    }
    return true;
}

bool number_ids(export *export, side side, uint64_t first, cofi_error *error)
{
    export->numbers[side] = (numbering){first, .ids_serve = true};
    return list_blocks(export->store, side, &export->job, survey, &export->numbers[side], error);
}

typedef struct {
    const numbering *numbers;
    writer *out;
} key_file;

static bool write_keys(void *context, const member_block *block, cofi_error *error)
{
    const key_file *key = context;
    bool ok = true;
    for (uint32_t row = 0; ok && row < block->count; row++) {
        cofi_member member = member_in(block, row);
        char *at = put_whole(writer_end(key->out), number_of(key->numbers, &member), ',');
        ok = writer_keep_line(key->out, put_text(key->out, at, member.id), error);
    }
    return ok;
}

bool renumber_with_key(export *export, side side, cofi_error *error)
{
    static const char cause[] = "ids are not numbers that this format can hold";
    const char *whose = side_name(side);
    numbering *numbers = &export->numbers[side];
    numbers->ids_serve = false;
    numbers->highest = numbers->first + store_members(export->store, side) - 1;
    if (strcmp(export->path, "-") == 0)
        return fail(error, COFI_BAD_ARGUMENT, "the %s' %s: give -o FILE, for a key beside it",
                    whose, cause);
    job_notice(&export->job, "the %s' %s: %s.%s.csv lists the number of each", whose, cause,
               export->path, whose);
    key_file key = {numbers, export_part(export, error, ".%s.csv", whose)};
    return key.out && writer_print(key.out, error, "number,id\n") &&
           list_blocks(export->store, side, &export->job, write_keys, &key, error);
}
