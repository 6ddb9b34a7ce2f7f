/* Runs the schedule on the threads of one process, a stripe at a time. */
#include "train/executor.h"

#include "base/arithmetic.h"
#include "train/cpu/stripe_size.h"
#include "train/cpu/wavefront.h"

/* What one thread gets through in a fraction of a second, whichever is less. */
enum { STRETCH_FLOATS = 1 << 30, STRETCH_TILES = 1024 };

/* Threads wait for each other as a stripe begins and ends, which this many rows each outweigh. */
enum { MIN_ROWS_PER_THREAD = 8 };

typedef struct {
    executor interface;
    const factors *factors;
    wavefront *wavefront;
    int threads;
    pass_sums sums[]; /* for each row */
} cpu_executor;

/* Where a higher stripe would save no paging, a low one lets the caller stop or save sooner. */
static size_t rows_in_a_stretch(factor_shape shape, int threads)
{
    const store *store = shape.store;
    uint64_t floats =
        divide_up(store->record.info.ratings, store->grid.blocks[USERS]) * shape_stride(shape);
    return (size_t)threads *
           larger(smaller(STRETCH_FLOATS / floats, STRETCH_TILES / store->grid.blocks[ITEMS]),
                  MIN_ROWS_PER_THREAD);
}

static bool run_stripe(executor *self, const pass *pass, const schedule *schedule, uint32_t *row,
                       pass_sums *sums, cofi_error *error)
{
    cpu_executor *cpu = (cpu_executor *)self;
    factor_shape shape = cpu->factors->shape;
    stripe_size size =
        stripe_size_for(shape, schedule->grid.blocks[USERS], planes_counted(pass_planes(pass)),
                        cpu->factors->capacity, cpu->threads);
    if (size.max_columns == schedule->grid.blocks[ITEMS])
        size.max_rows = smaller(size.max_rows, rows_in_a_stretch(shape, cpu->threads));
    stripe rows = schedule_stripe(schedule, *row, size.max_rows);
    stripe_work work = {
        *pass, *schedule, rows, {rows.end, schedule->grid.blocks[USERS]}, size.max_columns};
    if (!wavefront_run(cpu->wavefront, &work, cpu->sums, error))
        return false;
    for (; *row < rows.end; ++*row)
        pass_sums_add(sums, &cpu->sums[*row]);
    return true;
}

/* It works on the pager's blocks themselves. */
static bool keep_nothing(executor *self, plane_set changing, cofi_error *error)
{
    (void)self, (void)changing, (void)error;
    return true;
}

static void close_executor(executor *self)
{
    cpu_executor *cpu = (cpu_executor *)self;
    wavefront_close(cpu->wavefront);
    free(cpu);
}

executor *cpu_executor_open(const factors *factors, const kernels *kernels, int threads,
                            size_t spare, cofi_error *error)
{
    size_t rows = factors->shape.store->grid.blocks[USERS];
    cpu_executor *cpu = allocate(1, sizeof *cpu + rows * sizeof(pass_sums), error);
    if (!cpu)
        return NULL;
    *cpu = (cpu_executor){{run_stripe, keep_nothing, close_executor},
                          factors,
                          wavefront_open(factors, kernels, threads, spare, error),
                          threads};
    if (cpu->wavefront)
        return &cpu->interface;
    free(cpu);
    return NULL;
}
