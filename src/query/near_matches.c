#include "query/near_matches.h"

#include "base/arithmetic.h"
#include "query/title_walk.h"

#include <stdio.h>

enum { NEAR_MATCHES = 6, QUOTED_BYTES = 100 };
static const double least_likeness = 0.65;

typedef struct {
    title_keys wanted;
    size_t count;
    struct near_match {
        double nearness;
        char text[2 * QUOTED_BYTES];
    } best[NEAR_MATCHES + 1];
} near_matches;

/* The same name comes first, then names that contain it, and among equals the widely rated. */
static double nearness(const title_keys *wanted, const titled_item *item)
{
    double best = 0;
    for (const title_key *a = wanted->keys; a < wanted->keys + wanted->count; a++)
        for (const title_key *b = item->keys.keys; b < item->keys.keys + item->keys.count; b++) {
            double near = memmem(b->text.bytes, b->text.size, a->text.bytes, a->text.size)
                              ? 1 + (a->text.size == b->text.size)
                              : title_likeness(a->text, b->text);
            best = near > best ? near : best;
        }
    return best - 1e-6 * row_of(item->place);
}

static void note_if_near(void *context, const titled_item *item)
{
    near_matches *near = context;
    struct near_match found = {nearness(&near->wanted, item)};
    if (found.nearness < least_likeness)
        return;
    snprintf(found.text, sizeof found.text,
             same_text(item->id, item->title) ? "\"%.*s\"" : "\"%.*s\" (id %.*s)",
             (int)smaller(item->title.size, QUOTED_BYTES), item->title.bytes,
             (int)smaller(item->id.size, QUOTED_BYTES / 2), item->id.bytes);
    size_t at = near->count;
    for (; at > 0 && near->best[at - 1].nearness < found.nearness; at--)
        near->best[at] = near->best[at - 1];
    near->best[at] = found;
    near->count += near->count < NEAR_MATCHES;
}

static bool refuse(const store *store, side side, cofi_text name, const char *why,
                   cofi_error *error)
{
    near_matches near = {0};
    char list[sizeof near.best] = "", *at = list;
    locale_t before = enter_utf8();
    title_keys_of(name, &near.wanted);
    bool ok = side == USERS || (!store->titles && !may_be_title(name)) ||
              each_title(store, (title_visitor){note_if_near, &near}, error);
    leave_utf8(before);
    for (size_t i = 0; i < near.count; i++)
        at = stpcpy(stpcpy(at, i ? ", " : "; near matches: "), near.best[i].text);
    return ok &&
           fail(error, COFI_BAD_INPUT, "\"%.*s\" %s of the model's %s%s",
                (int)smaller(name.size, QUOTED_BYTES), name.bytes, why, side_name(side), list);
}

bool refuse_unknown(const store *store, side side, cofi_text name, cofi_error *error)
{
    return refuse(store, side, name, "is none", error);
}

bool refuse_ambiguous(const store *store, cofi_text title, cofi_error *error)
{
    return refuse(store, ITEMS, title, "could be more than one", error);
}
