/* What the tests share. Each test runs in a fresh folder, with the built programs on its PATH. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/random.h"

#include <cofi/cofi.h>
#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/types.h>

void enter_scratch_folder(void);
void leave_scratch_folder(void);
#define SUITE(name) TestSuite(name, .init = enter_scratch_folder, .fini = leave_scratch_folder)

extern cofi_error error;
#define assert_ok(call) cr_assert_eq(call, COFI_OK, "%s", error.message)
#define assert_done(call) cr_assert(call, "%s", error.message)
#define assert_contains(text, part) cr_assert(strstr(text, part), "\"%s\" lacks \"%s\"", text, part)

void write_file(const char *path, const char *text);
void flip_byte(const char *path, long offset); /* from the end if negative */

/* Writes generated ratings to `path`. */
void make_ratings(const char *path, uint64_t users, uint64_t items, uint64_t ratings);

/* Writes r.csv, and every tenth rating to test.csv. */
void make_split(uint64_t users, uint64_t items, uint64_t ratings);

/* Trains m on r.csv, and returns its error on test.csv. */
PRINTF_LIKE(1) double test_rmse(const char *format, ...);

typedef struct {
    int status; /* 128 plus the signal, if one ended it */
    char out[64 * 1024], err[16 * 1024];
} outcome;

/* These run a shell command. What they return lasts until the next one. */
PRINTF_LIKE(1) const outcome *run(const char *format, ...);
PRINTF_LIKE(1) const char *succeed(const char *format, ...); /* returns standard output */
void expect_failure(const char *command, int status, const char *message);

PRINTF_LIKE(1) pid_t start(const char *format, ...);
const outcome *finish(pid_t process);

/* Waits until a shell command succeeds. */
void await(const char *condition);

/* A progress callback that cancels training after its first stretch. */
bool stop_at_once(void *context, const cofi_progress *progress);

/* Converts into "data", and returns its sorted CSV rows with a blank after each. */
const char *stored(const char *arguments);

/* Trains `m` on r.csv with these settings, stopped three times and then resumed with `options`. */
void train_with_stops(cofi_settings settings, const char *options);

/* From the last line of `json`. */
double json_figure(const char *json, const char *key);

typedef struct {
    char text[33];
} digest;

digest digest_of(const char *model);
#define assert_digest(model, expected) cr_assert(has_digest(model, expected), "%s differs", model)
bool has_digest(const char *model, digest expected);

/* A file of the folder's manifest, by its path there, such as ".current.newest.factors". */
const char *file_in(const char *folder, const char *keys);

#endif
