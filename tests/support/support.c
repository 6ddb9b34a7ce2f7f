#include "support/support.h"

#include <fcntl.h>
#include <ftw.h>
#include <jansson.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

cofi_error error;
static char scratch[PATH_MAX];

void enter_scratch_folder(void)
{
    char path[4 * PATH_MAX];
    const char *temporary = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/cofi-test-XXXXXX", temporary ? temporary : "/tmp");
    cr_assert(mkdtemp(scratch) && chdir(scratch) == 0);
    snprintf(path, sizeof path, "%s:%s/tests:%s", BUILD_FOLDER, BUILD_FOLDER, getenv("PATH"));
    setenv("PATH", path, true);
    setenv("TMPDIR", scratch, true);
    /* Tests run side by side, so a thread that spins takes a core from another. */
    setenv("OMP_WAIT_POLICY", "passive", true);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void leave_scratch_folder(void)
{
    nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

void flip_byte(const char *path, long offset)
{
    int fd = open(path, O_RDWR);
    unsigned char byte = 0;
    offset += offset < 0 ? lseek(fd, 0, SEEK_END) : 0;
    cr_assert_eq(pread(fd, &byte, 1, offset), 1);
    byte ^= 0x04;
    cr_assert_eq(pwrite(fd, &byte, 1, offset), 1);
    close(fd);
}

void make_ratings(const char *path, uint64_t users, uint64_t items, uint64_t ratings)
{
    cofi_synth_options options = {users, items, ratings, 1, .runtime.threads = 1};
    assert_ok(cofi_synth(&options, path, &error));
}

static void capture_name(char name[static 32], const char *stream, pid_t process)
{
    snprintf(name, 32, ".%s-%d", stream, process);
}

static pid_t spawn(const char *format, va_list arguments)
{
    char command[4096] = "exec <&- </dev/null >.out-$$ 2>.err-$$; ";
    vsnprintf(command + strlen(command), sizeof command - strlen(command), format, arguments);
    pid_t process = 0;
    cr_assert_eq(posix_spawnp(&process, "bash", NULL, NULL,
                              (char *[]){"bash", "-o", "pipefail", "-c", command, NULL}, environ),
                 0);
    return process;
}

static void collect(const char *stream, pid_t process, char *text, size_t size)
{
    char name[32];
    capture_name(name, stream, process);
    FILE *file = fopen(name, "r");
    text[file ? fread(text, 1, size - 1, file) : 0] = '\0';
    if (file)
        fclose(file);
    unlink(name);
}

const outcome *finish(pid_t process)
{
    static outcome last;
    int status = 0;
    cr_assert_eq(waitpid(process, &status, 0), process);
    last.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    collect("out", process, last.out, sizeof last.out);
    collect("err", process, last.err, sizeof last.err);
    cr_assert(!strstr(last.err, "Sanitizer") && !strstr(last.err, "runtime error"), "%s", last.err);
    return &last;
}

pid_t start(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pid_t process = spawn(format, arguments);
    va_end(arguments);
    return process;
}

const outcome *run(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pid_t process = spawn(format, arguments);
    va_end(arguments);
    return finish(process);
}

const char *succeed(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const outcome *result = finish(spawn(format, arguments));
    va_end(arguments);
    cr_assert_eq(result->status, 0, "%s: status %d: %s%s", format, result->status, result->err,
                 result->out);
    return result->out;
}

void expect_failure(const char *command, int status, const char *message)
{
    const outcome *result = run("%s", command);
    cr_assert_eq(result->status, status, "%s: status %d: %s", command, result->status, result->err);
    assert_contains(result->err, message);
}

void await(const char *condition)
{
    succeed("for i in $(seq 6000); do { %s; } >/dev/null 2>&1 && exit; sleep 0.01; done; false",
            condition);
}

bool stop_at_once(void *context, const cofi_progress *progress)
{
    (void)context;
    return strcmp(progress->stage, "training") != 0;
}

void make_split(uint64_t users, uint64_t items, uint64_t ratings)
{
    make_ratings("all.csv", users, items, ratings);
    succeed("awk 'NR > 1 { print > (NR %% 10 ? \"r.csv\" : \"test.csv\") }' all.csv");
}

double test_rmse(const char *format, ...)
{
    char options[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(options, sizeof options, format, arguments);
    va_end(arguments);
    return json_figure(
        succeed("cofi train r.csv -o m --force -q %s && cofi eval m test.csv --json", options),
        "rmse");
}

double json_figure(const char *json, const char *key)
{
    const char *line = strrchr(json, '{');
    json_t *object = json_loads(line ? line : "", 0, NULL), *value = json_object_get(object, key);
    cr_assert(json_is_number(value) || json_is_boolean(value), "no %s in %s", key, json);
    double figure = json_is_true(value) ? 1 : json_number_value(value);
    json_decref(object);
    return figure;
}

digest digest_of(const char *model)
{
    cofi_info info;
    digest found;
    assert_ok(cofi_describe(model, &info, &error));
    cr_assert(info.complete);
    memcpy(found.text, info.digest, sizeof found.text);
    return found;
}

bool has_digest(const char *model, digest expected)
{
    return strcmp(digest_of(model).text, expected.text) == 0;
}

const char *file_in(const char *folder, const char *keys)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/manifest.json", folder);
    json_t *manifest = json_load_file(path, 0, NULL), *at = json_object_get(manifest, "body");
    for (size_t length; *keys++; keys += length)
        at = json_object_getn(at, keys, length = strcspn(keys, "."));
    const char *name = json_string_value(json_object_get(at, "file"));
    cr_assert(name);
    snprintf(path, sizeof path, "%s/%s", folder, name);
    json_decref(manifest);
    return path;
}

void train_with_stops(cofi_settings settings, const char *options)
{
    cofi_train_options train = cofi_train_defaults();
    train.settings = settings;
    train.force = true;
    train.run.runtime = (cofi_runtime){.threads = 7, .on_progress = stop_at_once};
    cr_assert_eq(cofi_train(&(cofi_input){"r.csv"}, "m", &train, NULL, &error), COFI_CANCELLED,
                 "%s", error.message);
    for (int stop = 0; stop < 2; stop++)
        cr_assert_eq(cofi_resume("m", 0, &train.run, NULL, &error), COFI_CANCELLED, "%s",
                     error.message);
    succeed("cofi eval m r.csv && cofi resume m %s", options);
}

const char *stored(const char *arguments)
{
    return succeed(
        "cofi convert %s -o data --force -q && cofi export data | tail -n +2 | sort | tr '\\n' ' '",
        arguments);
}
