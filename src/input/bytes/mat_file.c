/*
 * matio is loaded only when a file needs it, because it brings in HDF5 and some thirty other
 * libraries. They would treble the start-up time and the resident size of every command.
 */
#include "input/bytes/mat_file.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "input/bytes/mat_check.h"

#include <dlfcn.h>
#include <matio.h>

static const size_t library_bytes = 12 * MIB;

typedef struct {
    __typeof__(Mat_Open) *open;
    __typeof__(Mat_Close) *close;
    __typeof__(Mat_VarReadInfo) *describe;
    __typeof__(Mat_VarRead) *read;
    __typeof__(Mat_VarFree) *free;
} matio;

struct mat_file {
    matio matio;
    mat_t *handle;
    const char *name;
    size_t room, memory;
    buffer loaded; /* matrix pointers */
};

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

bool mat_file_starts(cofi_text bytes)
{
    enum { MAGIC_BYTES = 14 };
    return bytes.size >= MAGIC_BYTES && (memcmp(bytes.bytes, "MATLAB 5.0 MAT", MAGIC_BYTES) == 0 ||
                                         memcmp(bytes.bytes, "MATLAB 7.3 MAT", MAGIC_BYTES) == 0);
}

mat_file *mat_file_open(const char *path, const char *name, size_t room, cofi_error *error)
{
    mat_file *file = allocate(1, sizeof *file, error);
    if (!file)
        return NULL;
    *file = (mat_file){.name = name, .room = room, .memory = library_bytes};
    if (load_matio(&file->matio, error) &&
        ((file->handle = file->matio.open(path, MAT_ACC_RDONLY)) ||
         fail(error, COFI_BAD_INPUT,
              "%s is a MATLAB file that is corrupt, or is not given by its path", name))) {
        if (mat_check(path, name, error))
            return file;
        file->matio.close(file->handle);
    }
    free(file);
    return NULL;
}

void mat_file_close(mat_file *file)
{
    if (!file)
        return;
    for (size_t i = 0; i < file->loaded.size / sizeof(matrix *); i++)
        file->matio.free(((matrix **)file->loaded.data)[i]);
    buffer_free(&file->loaded);
    file->matio.close(file->handle);
    free(file);
}

size_t mat_file_memory(const mat_file *file)
{
    return file->memory;
}

bool mat_file_has(const mat_file *file, const char *variable)
{
    matrix *shape = file->matio.describe(file->handle, variable);
    bool found = shape;
    file->matio.free(shape);
    return found;
}

size_t matrix_rows(const matrix *matrix)
{
    return matrix->dims[0];
}

size_t matrix_columns(const matrix *matrix)
{
    return matrix->dims[1];
}

static inline double number_at(const matrix *matrix, const void *data, size_t i)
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

static const mat_sparse_t *as_sparse(const matrix *matrix)
{
    return matrix->class_type == MAT_C_SPARSE ? matrix->data : NULL;
}

static size_t column_start(const matrix *matrix, size_t column)
{
    return as_sparse(matrix) ? as_sparse(matrix)->jc[column] : column * matrix->dims[0];
}

double matrix_cell(const matrix *matrix, size_t row, size_t column)
{
    const mat_sparse_t *sparse = as_sparse(matrix);
    size_t at = column_start(matrix, column), count = column_start(matrix, column + 1) - at;
    if (!sparse)
        return number_at(matrix, matrix->data, at + row);
    for (; count > 1; count -= count / 2)
        at += sparse->ir[at + count / 2] <= row ? count / 2 : 0;
    return count && sparse->ir[at] == row ? number_at(matrix, sparse->data, at) : 0;
}

bool matrix_next_nonzero(const matrix *matrix, matrix_cursor *cursor)
{
    const mat_sparse_t *sparse = as_sparse(matrix);
    for (; cursor->column < matrix->dims[1]; cursor->column++) {
        size_t at = cursor->next, end = column_start(matrix, cursor->column + 1);
        while (at < end && number_at(matrix, sparse ? sparse->data : matrix->data, at) == 0)
            at++;
        cursor->next = at + (at < end);
        if (at < end) {
            cursor->row = sparse ? sparse->ir[at] : at - column_start(matrix, cursor->column);
            return true;
        }
    }
    return false;
}

static bool is_whole(const matrix *matrix)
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

bool mat_file_load(mat_file *file, const char *variable, const matrix **loaded, cofi_error *error)
{
    matrix *shape = file->matio.describe(file->handle, variable);
    bool real = shape && shape->rank == 2 && !shape->isComplex &&
                shape->class_type >= MAT_C_SPARSE && shape->class_type <= MAT_C_UINT64;
    if (real)
        file->memory += shape->class_type == MAT_C_SPARSE
                            ? shape->nbytes * (sizeof(double) + sizeof(int))
                            : shape->dims[0] * shape->dims[1] * sizeof(double);
    file->matio.free(shape);
    *loaded = NULL;
    if (!real)
        return true;
    if (file->memory > file->room)
        return fail(error, COFI_NO_MEMORY,
                    "%s is loaded whole, which needs about %zuM more --memory", file->name,
                    (size_t)divide_up(file->memory - file->room, MIB));
    matrix **kept = buffer_extend(&file->loaded, sizeof(matrix *), error);
    if (!kept)
        return false;
    *loaded = *kept = file->matio.read(file->handle, variable);
    return (*loaded && is_whole(*loaded)) ||
           fail(error, COFI_BAD_INPUT, "%s is truncated or corrupt", file->name);
}
