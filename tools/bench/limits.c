/*
 * What one core can do at best: multiply-adds, and random rows of tables of several sizes.
 *
 *     cc -O2 -march=native -ffp-contract=fast -D_GNU_SOURCE tools/bench/limits.c -o limits
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

typedef float line __attribute__((vector_size(64)));

enum { LINE_FLOATS = 16, CHAINS = 16, TURNS = 1 << 24, AHEAD = 16, TRIALS = 5 };

static volatile float unknown = 0.5F; /* keeps the compiler from knowing or dropping a value */

static double nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double multiply_add(void)
{
    line sums[CHAINS], factor = (line){0} + unknown;
    for (int chain = 0; chain < CHAINS; chain++)
        sums[chain] = (line){0} + unknown;
    double began = nanoseconds();
    for (int turn = 0; turn < TURNS; turn++)
#pragma GCC unroll CHAINS
        for (int chain = 0; chain < CHAINS; chain++)
            sums[chain] = sums[chain] * factor + factor;
    double spent = nanoseconds() - began;
#pragma GCC unroll CHAINS
    for (int chain = 0; chain < CHAINS; chain++)
        unknown = sums[chain][chain] / 2;
    return spent / TURNS / CHAINS;
}

/* A table has a power of two of rows. */
static inline line *row_at(line *table, size_t rows, size_t lines, uint64_t turn)
{
    return table + (turn * 0x9E3779B97F4A7C15U >> 32 & (rows - 1)) * lines;
}

static inline double change_rows(line *table, size_t rows, size_t lines)
{
    line step = (line){0} + unknown;
    double began = nanoseconds();
    for (uint64_t turn = 0; turn < TURNS; turn++) {
        line *row = row_at(table, rows, lines, turn);
        const line *later = row_at(table, rows, lines, turn + AHEAD);
#pragma GCC unroll 8
        for (size_t i = 0; i < lines; i++) {
            __builtin_prefetch(later + i);
            row[i] += step;
        }
    }
    return (nanoseconds() - began) / TURNS;
}

static double least(double a, double b)
{
    return a < b ? a : b;
}

int main(void)
{
    enum { NARROW = 32 / LINE_FLOATS, WIDE = 128 / LINE_FLOATS, MOST_ROWS = 1 << 20 };
    line *table = mmap(NULL, sizeof(line[MOST_ROWS][WIDE]), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (table == MAP_FAILED) {
        perror("limits");
        return EXIT_FAILURE;
    }

    double best = multiply_add();
    for (int trial = 1; trial < TRIALS; trial++)
        best = least(best, multiply_add());
    printf("a multiply-add of %d floats: %.3f ns\n", LINE_FLOATS, best);

    printf("reading and writing a random row, in ns\n%8s %8s %8s\n", "rows", "rank 32", "rank 128");
    for (size_t rows = 64; rows <= MOST_ROWS; rows *= 4) {
        double narrow = 1e9, wide = 1e9;
        for (int trial = 0; trial < TRIALS; trial++) {
            narrow = least(narrow, change_rows(table, rows, NARROW));
            wide = least(wide, change_rows(table, rows, WIDE));
        }
        printf("%8zu %8.2f %8.2f\n", rows, narrow, wide);
    }
    return EXIT_SUCCESS;
}
