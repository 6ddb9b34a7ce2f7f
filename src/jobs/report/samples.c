#include "jobs/report/samples.h"

#include "base/arithmetic.h"
#include "store/listing.h"
#include "store/tile_read.h"

#include <cofi/recommend.h>

/* The user that `before` others precede, in order of their groups and then of their places. */
static place find_user(const store *store, const survey *survey, uint64_t before)
{
    const uint64_t *counts = survey->activity[USERS].counts;
    size_t group = 0;
    while (before >= counts[group])
        before -= counts[group++];
    for (uint32_t block = 0;; block++)
        for (uint32_t row = 0; row < store_rows(store, USERS, block); row++)
            if (survey->user_groups[place_at(block, row)] == group && before-- == 0)
                return place_at(block, row);
}

void samples_choose(samples *samples, const store *store, const survey *survey)
{
    static const uint64_t percentiles[MOST_SAMPLES] = {10, 50, 95};
    const histogram *activity = &survey->activity[USERS];
    uint64_t active = 0;
    for (size_t group = 1; group < activity->groups; group++)
        active += activity->counts[group];
    for (size_t i = 0; active && i < MOST_SAMPLES; i++) {
        place user = find_user(store, survey, activity->counts[0] + active * percentiles[i] / 100);
        if (i == 0 || user != samples->users[samples->count - 1].user.place)
            samples->users[samples->count++].user.place = user;
    }
}

static void keep_if_among_best(item_list *best, place item, float value)
{
    size_t at = best->count;
    while (at > 0 && best->items[at - 1].value < value)
        at--;
    if (at == SAMPLE_ITEMS)
        return;
    best->count = smaller(best->count + 1, SAMPLE_ITEMS);
    memmove(best->items + at + 1, best->items + at, (best->count - at - 1) * sizeof(mention));
    best->items[at] = (mention){item, value};
}

/* Any interaction is a liking, and so is a rating from the mean up. */
static void take_tile(user_sample *sample, const cofi_store_info *info, uint32_t items,
                      const tile *tile)
{
    size_t run = 0;
    while (run < tile->runs && tile->rows[run] != row_of(sample->user.place))
        run++;
    for (size_t at = tile->starts[run]; run < tile->runs && at < tile->starts[run + 1]; at++) {
        float value = tile->ratings[at];
        sample->ratings++;
        if (info->counts ? value > 0 : value >= (float)info->mean)
            keep_if_among_best(&sample->liked, place_at(items, tile->columns[at]), value);
    }
}

static bool find_liked(user_sample *sample, const store *store, cofi_error *error)
{
    tile_reader reader = {0};
    bool ok = true;
    for (uint32_t items = 0; ok && items < store->grid.blocks[ITEMS]; items++) {
        size_t number = grid_tile(store->grid, block_of(sample->user.place), items);
        tile tile;
        if ((ok = tile_read(&reader, store, USERS, number, NULL, &tile, error)))
            take_tile(sample, &store->record.info, items, &tile);
    }
    tile_reader_free(&reader);
    return ok;
}

static void set_name(mention *mention, cofi_text id, cofi_text title)
{
    cofi_text name = title.size ? title : id;
    mention->size = smaller(name.size, sizeof mention->name);
    /* A title is UTF-8, and stays so. */
    while (mention->size && mention->size < name.size && (name.bytes[mention->size] & 0xC0) == 0x80)
        mention->size--;
    memcpy(mention->name, name.bytes, mention->size);
}

static void name_if_in(const member_block *block, mention *mention)
{
    if (block_of(mention->place) != block->number)
        return;
    cofi_member member = member_in(block, row_of(mention->place));
    set_name(mention, member.id, member.title);
}

static bool name_from_block(void *context, const member_block *block, cofi_error *error)
{
    (void)error;
    samples *samples = context;
    for (user_sample *sample = samples->users; sample < samples->users + samples->count; sample++) {
        if (block->side == USERS)
            name_if_in(block, &sample->user);
        for (size_t i = 0; block->side == ITEMS && i < sample->liked.count; i++)
            name_if_in(block, &sample->liked.items[i]);
    }
    return true;
}

static bool take_list(void *context, const cofi_list *list)
{
    user_sample **next = context;
    item_list *recommended = &(*next)++->recommended;
    recommended->count = list->count;
    for (size_t i = 0; i < list->count; i++)
        set_name(&recommended->items[i], list->choices[i].id, list->choices[i].title);
    return true;
}

static bool recommend(samples *samples, const cofi_model *model, const job *job, cofi_error *error)
{
    cofi_text ids[MOST_SAMPLES];
    for (size_t i = 0; i < samples->count; i++)
        ids[i] = name_of(&samples->users[i].user);
    cofi_recommend_options options = cofi_recommend_defaults();
    options.list.length = SAMPLE_ITEMS;
    options.runtime = job->runtime;
    user_sample *next = samples->users;
    memory_trim();
    return cofi_recommend(model, &(cofi_ids){ids, samples->count}, &options, take_list, &next, NULL,
                          error) == COFI_OK;
}

bool samples_fill(samples *samples, const cofi_model *model, const job *job, cofi_error *error)
{
    const store *store = model->store;
    size_t needed = tile_reader_memory(store);
    bool ok = listing_memory(store, USERS, &needed, error) &&
              listing_memory(store, ITEMS, &needed, error) &&
              job_plan(job, needed, 0, &(allowance){0}, error);
    for (size_t i = 0; ok && i < samples->count; i++)
        ok = find_liked(&samples->users[i], store, error);
    return ok && list_blocks(store, USERS, job, name_from_block, samples, error) &&
           list_blocks(store, ITEMS, job, name_from_block, samples, error) &&
           recommend(samples, model, job, error);
}
