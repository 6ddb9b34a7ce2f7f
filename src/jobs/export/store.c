/* A store's ratings and titles as text. */
#include "jobs/export/export.h"

#include "base/random.h"

#include <cofi/format.h>

#include <inttypes.h>

/* Ratings have few values, and finding the shortest digits costs more than the rest of a line. */
enum { SPELLINGS = 2048 };

typedef struct {
    uint32_t bits, size;
    char text[COFI_NUMBER_BYTES];
} spelling;

typedef struct {
    writer *out;
    const numbering *numbers; /* NULL where the ids are written */
    bool failed;
    cofi_error cause;
    spelling spellings[SPELLINGS];
} rating_file;

static char *put_rating(rating_file *file, char *at, float rating)
{
    uint32_t bits;
    memcpy(&bits, &rating, sizeof bits);
    spelling *known = &file->spellings[random_mix(bits) % SPELLINGS];
    if (known->size == 0 || known->bits != bits) {
        known->bits = bits;
        known->size = (uint32_t)(put_floats(known->text, &rating, 1, ' ') - known->text);
    }
    memcpy(at, known->text, sizeof known->text);
    return at + known->size;
}

static bool write_rating(void *context, const cofi_member *user, const cofi_member *item,
                         float rating)
{
    rating_file *file = context;
    char *at = writer_end(file->out);
    for (side side = USERS; side <= ITEMS; side++) {
        const cofi_member *member = side == USERS ? user : item;
        at = file->numbers ? put_whole(at, number_of(&file->numbers[side], member), ' ')
                           : put_text(file->out, at, member->id);
    }
    file->failed = !writer_keep_line(file->out, put_rating(file, at, rating), &file->cause);
    return !file->failed;
}

static bool begin_matrix(export *export, writer *out, cofi_error *error)
{
    bool is_mtx = export->options.format == COFI_EXPORT_MTX, ok = export_plan(export, 0, error);
    for (side side = USERS; ok && side <= ITEMS; side++)
        ok = number_ids(export, side, is_mtx, error) &&
             (export->numbers[side].ids_serve || renumber_with_key(export, side, error));
    return ok &&
           (!is_mtx || writer_print(out, error,
                                    "%%%%MatrixMarket matrix coordinate real general\n"
                                    "%" PRIu64 " %" PRIu64 " %" PRIu64 "\n",
                                    export->numbers[USERS].highest, export->numbers[ITEMS].highest,
                                    export->store->record.info.ratings));
}

bool export_ratings(export *export, cofi_error *error)
{
    bool is_csv = export->options.format == COFI_EXPORT_CSV;
    rating_file file = {export_file(export, error), is_csv ? NULL : export->numbers};
    bool ok = file.out &&
              (is_csv ? writer_print(file.out, error, "user,item,rating\n")
                      : begin_matrix(export, file.out, error)) &&
              cofi_list_ratings(export->store, &export->options.runtime, write_rating, &file,
                                error) == COFI_OK;
    if (file.failed)
        *error = file.cause;
    return ok;
}

static bool write_titles(void *out, const member_block *block, cofi_error *error)
{
    bool ok = true;
    for (uint32_t row = 0; ok && row < block->count; row++) {
        cofi_member item = member_in(block, row);
        char *at = put_text(out, writer_end(out), item.id);
        ok = writer_keep_line(out, put_text(out, at, item.title), error);
    }
    return ok;
}

bool export_titles(export *export, cofi_error *error)
{
    writer *out = export_file(export, error);
    return out && export_plan(export, 0, error) && writer_print(out, error, "item,name\n") &&
           list_blocks(export->store, ITEMS, &export->job, write_titles, out, error);
}
