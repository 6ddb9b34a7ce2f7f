/*
 * A MATLAB file with Y and R, items by users, as Matrix Market text.
 *
 * matio is loaded only now, because it brings in HDF5 and some thirty other libraries. They would
 * treble the start-up time and the resident size of every command.
 */
#include "input/bytes/stream.h"

#include "base/arithmetic.h"

#include <dlfcn.h>
#include <matio.h>
#include <stdio.h>

static const size_t library_bytes = 12 * MIB;

typedef struct {
    __typeof__(Mat_Open) *open;
    __typeof__(Mat_Close) *close;
    __typeof__(Mat_VarReadInfo) *describe;
    __typeof__(Mat_VarRead) *read;
    __typeof__(Mat_VarFree) *free;
} matio;

typedef struct {
    stream head;
    matio matio;
    matvar_t *ratings, *rated;
    size_t position, user; /* among the cells that R stores */
    char line[128], *at;
} matlab;

static bool load_matio(matio *matio, cofi_error *error)
{
    static const char *const names[] = {"Mat_Open", "Mat_Close", "Mat_VarReadInfo", "Mat_VarRead",
                                        "Mat_VarFree"};
    void *library = dlopen(COFI_MATIO_LIBRARY, RTLD_NOW), *functions[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!library || !(functions[i] = dlsym(library, names[i])))
            return fail(error, COFI_UNSUPPORTED, "reading a MATLAB file needs " COFI_MATIO_LIBRARY);
    memcpy(matio, functions, sizeof *matio);
    return true;
}

static double number_at(const matvar_t *matrix, const void *data, size_t i)
{
    switch (matrix->data_type) {
    case MAT_T_DOUBLE:
        return ((const double *)data)[i];
    case MAT_T_SINGLE:
        return ((const float *)data)[i];
    case MAT_T_INT8:
        return ((const int8_t *)data)[i];
    case MAT_T_INT16:
        return ((const int16_t *)data)[i];
    case MAT_T_UINT16:
        return ((const uint16_t *)data)[i];
    case MAT_T_INT32:
        return ((const int32_t *)data)[i];
    case MAT_T_UINT32:
        return ((const uint32_t *)data)[i];
    case MAT_T_INT64:
        return (double)((const int64_t *)data)[i];
    case MAT_T_UINT64:
        return (double)((const uint64_t *)data)[i];
    default:
        return ((const uint8_t *)data)[i];
    }
}

static const mat_sparse_t *as_sparse(const matvar_t *matrix)
{
    return matrix->class_type == MAT_C_SPARSE ? matrix->data : NULL;
}

static size_t column_start(const matvar_t *matrix, size_t column)
{
    return as_sparse(matrix) ? as_sparse(matrix)->jc[column] : column * matrix->dims[0];
}

static double cell_at(const matvar_t *matrix, size_t row, size_t column)
{
    const mat_sparse_t *sparse = as_sparse(matrix);
    size_t at = column_start(matrix, column), count = column_start(matrix, column + 1) - at;
    if (!sparse)
        return number_at(matrix, matrix->data, at + row);
    for (; count > 1; count -= count / 2)
        at += sparse->ir[at + count / 2] <= row ? count / 2 : 0;
    return count && sparse->ir[at] == row ? number_at(matrix, sparse->data, at) : 0;
}

static bool next_rated(matlab *source, size_t *item)
{
    const matvar_t *rated = source->rated;
    for (; source->user < rated->dims[1]; source->user++) {
        while (source->position < column_start(rated, source->user + 1)) {
            size_t at = source->position++;
            *item = as_sparse(rated) ? as_sparse(rated)->ir[at] : at % rated->dims[0];
            if (cell_at(rated, *item, source->user) != 0)
                return true;
        }
    }
    return false;
}

static ssize_t read_as_text(stream *self, char *bytes, size_t size, cofi_error *error)
{
    (void)error;
    matlab *source = (matlab *)self;
    size_t done = 0;
    for (size_t item; done < size; bytes[done++] = *source->at++) {
        if (*source->at)
            continue;
        if (!next_rated(source, &item))
            break;
        snprintf(source->at = source->line, sizeof source->line, "%zu %zu %.9g\n", source->user + 1,
                 item + 1, (float)cell_at(source->ratings, item, source->user));
    }
    return (ssize_t)done;
}

static void release(stream *self)
{
    matlab *source = (matlab *)self;
    if (source->matio.free) {
        source->matio.free(source->ratings);
        source->matio.free(source->rated);
    }
}

static bool is_whole(const matvar_t *matrix)
{
    const mat_sparse_t *sparse = as_sparse(matrix);
    size_t rows = matrix->dims[0], columns = matrix->dims[1];
    if (!matrix->data || !sparse)
        return matrix->data && matrix->nbytes == rows * columns * (size_t)matrix->data_size;
    bool whole = sparse->njc == columns + 1 && sparse->jc[0] == 0 &&
                 sparse->jc[columns] <= smaller(sparse->nir, sparse->ndata);
    for (size_t column = 0; whole && column < columns; column++)
        whole = sparse->jc[column] <= sparse->jc[column + 1];
    for (size_t i = 0; whole && i < sparse->jc[columns]; i++)
        whole = sparse->ir[i] < rows;
    return whole;
}

static bool load(matlab *source, mat_t *file, const char *name, matvar_t **matrix,
                 const stream_request *request, cofi_error *error)
{
    matvar_t *shape = source->matio.describe(file, name);
    bool numeric = shape && shape->rank == 2 && !shape->isComplex &&
                   shape->class_type >= MAT_C_SPARSE && shape->class_type <= MAT_C_UINT64;
    if (numeric)
        source->head.memory += shape->class_type == MAT_C_SPARSE
                                   ? shape->nbytes * (sizeof(double) + sizeof(int))
                                   : shape->dims[0] * shape->dims[1] * sizeof(double);
    source->matio.free(shape);
    if (!numeric)
        return fail(error, COFI_BAD_INPUT,
                    "%s has no real matrix %s: it needs Y, the ratings, and R, which is 1 where "
                    "there is one",
                    request->name, name);
    if (source->head.memory > request->room)
        return fail(error, COFI_NO_MEMORY,
                    "%s is loaded whole, which needs about %zuM more --memory", request->name,
                    (size_t)divide_up(source->head.memory - request->room, MIB));
    *matrix = source->matio.read(file, name);
    return (*matrix && is_whole(*matrix)) ||
           fail(error, COFI_BAD_INPUT, "%s is truncated or corrupt", request->name);
}

static bool open_file(matlab *source, const stream_request *request, cofi_error *error)
{
    mat_t *file = source->matio.open(request->path, MAT_ACC_RDONLY);
    if (!file)
        return fail(error, COFI_BAD_INPUT,
                    "%s is a MATLAB file that is corrupt, or is not given by its path",
                    request->name);
    bool ok = load(source, file, "Y", &source->ratings, request, error) &&
              load(source, file, "R", &source->rated, request, error);
    source->matio.close(file);
    if (!ok)
        return false;
    const size_t *shape = source->ratings->dims;
    if (shape[0] != source->rated->dims[0] || shape[1] != source->rated->dims[1])
        return fail(error, COFI_BAD_INPUT, "%s: Y and R differ in size", request->name);

    size_t count = 0;
    for (size_t item; next_rated(source, &item);)
        count++;
    source->position = source->user = 0;
    snprintf(source->at = source->line, sizeof source->line,
             "%%%%MatrixMarket matrix coordinate real general\n%zu %zu %zu\n", shape[1], shape[0],
             count);
    return true;
}

stream *matlab_stream(const stream_request *request, cofi_error *error)
{
    matlab *source = stream_new(
        sizeof *source,
        (stream){read_as_text, release, .name = request->name, .memory = library_bytes}, error);
    if (source && !(load_matio(&source->matio, error) && open_file(source, request, error))) {
        stream_close(&source->head);
        return NULL;
    }
    return (stream *)source;
}
