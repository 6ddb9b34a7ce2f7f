/* What the formats share: their files, the numbers of the ids, and a model's rows in that order. */
#ifndef JOBS_EXPORT_EXPORT_H
#define JOBS_EXPORT_EXPORT_H

#include "input/headings.h"
#include "jobs/export/writer.h"
#include "query/score.h"
#include "store/listing.h"

#include <cofi/export.h>

enum { MOST_EXPORT_FILES = 8 };

/* Ids that are all plain whole numbers serve as they are. Others count in the store's order. */
typedef struct {
    uint64_t first; /* the lowest that the format allows */
    bool ids_serve;
    uint64_t highest;
} numbering;

typedef struct {
    const store *store;
    const cofi_model *model; /* NULL when a store is exported */
    const char *path;
    cofi_export_options options;
    size_t rank; /* of the model */
    job job;
    size_t spare; /* what export_plan left over */
    numbering numbers[SIDES];
    writer *files[MOST_EXPORT_FILES];
    size_t file_count;
    bool made_folder;
} export;

typedef bool export_format(export *export, cofi_error *error);
export_format export_ratings, export_titles, export_csv, export_npy, export_libmf, export_mat;

/* "Theta" or "X". */
const char *matrix_name(side side);

/* Plans for listing ids, for a model's rows, and for `more` bytes. */
bool export_plan(export *export, size_t more, cofi_error *error);

/* Open the path, or the path with a suffix. The export commits and closes the file. */
writer *export_file(export *export, cofi_error *error);
PRINTF_LIKE(3) writer *export_part(export *export, cofi_error *error, const char *suffix, ...);

/* Makes the path a folder, unless it is one. */
bool export_folder(export *export, cofi_error *error);

/* numbering.c */

bool number_ids(export *export, side side, uint64_t first, cofi_error *error);
uint64_t number_of(const numbering *numbers, const cofi_member *member);

/* Gives up the ids' own numbers, if they served, and writes which id has which beside the file. */
bool renumber_with_key(export *export, side side, cofi_error *error);

/* rows.c */

typedef struct {
    uint64_t number;
    cofi_text id, title;
    float bias;
    const float *factors; /* aligned and padded like a row of a block */
} model_row;

typedef bool row_visitor(void *context, const model_row *row, cofi_error *error);

size_t rows_memory(const cofi_model *model);

/* In the order of their numbers. It uses up to half of the spare bytes. */
bool visit_rows(const export *export, side side, row_visitor *visit, void *context,
                cofi_error *error);

#endif
