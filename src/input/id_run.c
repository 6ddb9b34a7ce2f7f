#include "input/id_run.h"

#include "base/arithmetic.h"
#include "input/layout.h"

static inline cofi_text spell(id_run *run, size_t i)
{
    return run->values->column ? run_text(run->values, i, run->room[i]) : lone_user();
}

cofi_text id_run_text(id_run *run, size_t i)
{
    return spell(run, i);
}

static bool refresh(id_memo *memo, const dictionary *ids, size_t rows, cofi_error *error)
{
    if (memo->capacity == ids->capacity)
        return true;
    if (!buffer_resize(&memo->slots, smaller(rows, MEMO_VALUES) * sizeof(uint32_t), error))
        return false;
    memset(memo->slots.data, 0, memo->slots.size);
    memo->capacity = ids->capacity;
    return true;
}

static void hash_id(id_run *run, size_t i)
{
    const wide_value *values = run->values->values;
    wide_value *hashes = run->hashes.values;
    /* Sorted rows repeat the last id. */
    if (i > 0 && values[i].natural == values[i - 1].natural) {
        run->texts[i] = run->texts[i - 1];
        hashes[i] = hashes[i - 1];
        return;
    }
    cofi_text id = run->texts[i] = spell(run, i);
    bool is_id = id.size - 1 < COFI_MAX_ID_BYTES && !run_is_inexact(run->values, i);
    hashes[i].natural = is_id ? id_hash(id) : 0;
    dictionary_prefetch(run->ids, hashes[i].natural);
}

bool id_run_find(id_run *run, size_t count, size_t rows, cofi_error *error)
{
    if (!refresh(run->memo, run->ids, rows, error))
        return false;
    const uint32_t *memo = run->memo->slots.data;
    size_t small = run->memo->slots.size / sizeof *memo;
    id_slot *slots = run->ids->slots;
    run->hashes.kind = VALUES_UNSIGNED;
    for (size_t i = 0; i < count; i++) {
        uint64_t value = run->values->values[i].natural;
        id_slot *known = run->slots[i] =
            value < small && memo[value] ? &slots[memo[value] - 1] : NULL;
        if (known)
            run->hashes.values[i].natural = known->hash;
        else
            hash_id(run, i);
    }
    return true;
}

id_slot *id_run_add(id_run *run, size_t i, cofi_error *error)
{
    id_slot *slot = dictionary_add(run->ids, run->hashes.values[i].natural, run->texts[i], error);
    uint32_t *memo = run->memo->slots.data;
    uint64_t value = run->values->values[i].natural;
    if (slot && value < run->memo->slots.size / sizeof *memo && slot - run->ids->slots < UINT32_MAX)
        memo[value] = (uint32_t)(slot - run->ids->slots) + 1;
    return slot;
}
