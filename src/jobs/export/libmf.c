/*
 * LIBMF's model text. It knows only p . q, so with p = (theta, mean + user bias, 1) and
 * q = (x, 1, item bias) the product is the whole prediction.
 */
#include "jobs/export/export.h"

#include "base/arithmetic.h"

#include <inttypes.h>

/* The text has a row for each number up to the highest, so ids past both limits are renumbered. */
enum { MOST_ROWS_FOR_AN_ID = 100, ROWS_ALWAYS_ALLOWED = 1000 * 1000 };

typedef struct {
    const export *export;
    writer *out;
    side side;
    float mean;
    uint64_t next;
} model_text;

static bool write_next(model_text *text, const float *factors, float bias, cofi_error *error)
{
    float folded[SIDES] = {1, 1};
    folded[text->side] = text->side == USERS ? text->mean + bias : bias;
    char *at = writer_end(text->out);
    *at++ = text->side == USERS ? 'p' : 'q';
    at = stpcpy(put_whole(at, text->next++, ' '), "T ");
    at = put_floats(at, factors, text->export->rank, ' ');
    return writer_keep_line(text->out, put_floats(at, folded, SIDES, ' '), error);
}

/* A number that is no id gets zeros, which predict as cofi does for an unseen one. */
static bool write_row(void *context, const model_row *row, cofi_error *error)
{
    static const float zeros[COFI_MAX_RANK];
    model_text *text = context;
    while (text->next < row->number)
        if (!write_next(text, zeros, 0, error))
            return false;
    return write_next(text, row->factors, row->bias, error);
}

static bool number_side(export *export, side side, cofi_error *error)
{
    const numbering *numbers = &export->numbers[side];
    uint64_t most =
        larger(ROWS_ALWAYS_ALLOWED, MOST_ROWS_FOR_AN_ID * store_members(export->store, side));
    return number_ids(export, side, 0, error) &&
           ((numbers->ids_serve && numbers->highest <= most) ||
            renumber_with_key(export, side, error));
}

bool export_libmf(export *export, cofi_error *error)
{
    float mean = model_scorer(export->model).mean;
    writer *out = export_file(export, error);
    bool ok = out && export_plan(export, 0, error) && number_side(export, USERS, error) &&
              number_side(export, ITEMS, error) &&
              writer_print(out, error, "f 0\nm %" PRIu64 "\nn %" PRIu64 "\nk %d\nb ",
                           export->numbers[USERS].highest + 1, export->numbers[ITEMS].highest + 1,
                           export->model->settings.rank + 2) &&
              writer_keep_line(out, put_floats(writer_end(out), &mean, 1, ' '), error);
    for (side side = USERS; ok && side <= ITEMS; side++)
        ok = visit_rows(export, side, write_row, &(model_text){export, out, side, mean}, error);
    return ok;
}
