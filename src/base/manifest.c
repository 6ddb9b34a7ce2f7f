#include "base/manifest.h"

#include "base/arithmetic.h"
#include "base/checksum.h"
#include "base/memory.h"

#include <errno.h>
#include <inttypes.h>

/* The first line is written and matched as plain text; the checksum covers all that follows it. */
#define FIRST_LINE_START "{\"format\": \"cofi %s\", \"version\": "
#define FIRST_LINE FIRST_LINE_START "%d, \"checksum\": \"%016" PRIx64 "\", \"body\":\n"

enum { FIRST_LINE_BYTES = 128, MANIFEST_BYTES = 64 * 1024 };

const char *folder_kind_name(folder_kind kind)
{
    return kind == FOLDER_STORE ? "store" : "model";
}

/* Reads the manifest as a string, which is empty when the folder has none. */
static bool read_text(const file *folder, buffer *text, cofi_error *error)
{
    file *manifest = file_open(folder, MANIFEST_NAME, O_RDONLY | O_NONBLOCK, error);
    uint64_t size = 0;
    bool ok = manifest ? file_size(manifest, &size, error) : errno == ENOENT;
    size = smaller(size, MANIFEST_BYTES);
    ok = ok && buffer_resize(text, size, error) &&
         (!manifest || file_read(manifest, text->data, size, 0, error)) &&
         buffer_append(text, "", 1, error);
    file_close(manifest);
    return ok;
}

static folder_kind kind_of(const char *text, long *version)
{
    for (folder_kind kind = FOLDER_STORE; kind <= FOLDER_MODEL; kind++) {
        char start[FIRST_LINE_BYTES];
        int length = snprintf(start, sizeof start, FIRST_LINE_START, folder_kind_name(kind));
        if (strncmp(text, start, (size_t)length) == 0) {
            *version = strtol(text + length, NULL, 10);
            return kind;
        }
    }
    return FOLDER_OTHER;
}

static size_t first_line(char *line, folder_kind kind, const char *rest, size_t size)
{
    return (size_t)snprintf(line, FIRST_LINE_BYTES, FIRST_LINE, folder_kind_name(kind),
                            FORMAT_VERSION, checksum(rest, size));
}

bool manifest_kind(const file *folder, folder_kind *kind, cofi_error *error)
{
    buffer text = {0};
    long version;
    bool ok = read_text(folder, &text, error);
    *kind = ok ? kind_of(text.data, &version) : FOLDER_OTHER;
    buffer_free(&text);
    return ok;
}

static bool check_text(const file *folder, const char *text, size_t size, folder_kind *kind,
                       cofi_error *error)
{
    long version = 0;
    *kind = kind_of(text, &version);
    if (*kind == FOLDER_OTHER)
        return fail(error, COFI_DAMAGED,
                    "%s is not a cofi store or model, or its " MANIFEST_NAME " is damaged",
                    folder->path);
    if (version > FORMAT_VERSION)
        return fail(error, COFI_UNSUPPORTED,
                    "%s/" MANIFEST_NAME " has format version %ld, and this cofi reads up to %d: "
                    "use a newer cofi",
                    folder->path, version, FORMAT_VERSION);
    char line[FIRST_LINE_BYTES];
    size_t length = smaller(strcspn(text, "\n") + 1, size);
    return strncmp(text, line, first_line(line, *kind, text + length, size - length)) == 0 ||
           manifest_refuse(folder, error);
}

json_t *manifest_read(const file *folder, folder_kind *kind, cofi_error *error)
{
    buffer text = {0};
    json_t *body = NULL;
    if (read_text(folder, &text, error) &&
        check_text(folder, text.data, text.size - 1, kind, error)) {
        json_t *whole = json_loads(text.data, 0, NULL);
        body = json_incref(json_object_get(whole, "body"));
        json_decref(whole);
        if (!body) /* The checksum held, so the text is sound. */
            error_set(error, COFI_NO_MEMORY, "out of memory while reading %s", folder->path);
    }
    buffer_free(&text);
    return body;
}

bool manifest_write(const file *target, folder_kind kind, json_t *body, cofi_error *error)
{
    static const char end[] = "}\n";
    char line[FIRST_LINE_BYTES];
    char *rest = allocate(1, MANIFEST_BYTES, error);
    if (!rest)
        return false;
    size_t size = json_dumpb(body, rest, MANIFEST_BYTES, JSON_INDENT(2));
    bool ok = (size > 0 && size + sizeof end + sizeof line < MANIFEST_BYTES) || fail_memory(error);
    if (ok) {
        size = (size_t)(stpcpy(rest + size, end) - rest);
        size_t length = first_line(line, kind, rest, size);
        ok = file_write(target, line, length, 0, error) &&
             file_write(target, rest, size, length, error);
    }
    free(rest);
    return ok;
}

bool manifest_is_current(const file *folder, const json_t *body)
{
    cofi_error ignored;
    folder_kind kind;
    json_t *now = manifest_read(folder, &kind, &ignored);
    bool same = !now || json_equal(now, body);
    json_decref(now);
    return same;
}

bool manifest_refuse(const file *folder, cofi_error *error)
{
    return fail(error, COFI_DAMAGED, "%s/" MANIFEST_NAME " is damaged: it is not as cofi wrote it",
                folder->path);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the JSON, which jansson bounds
bool manifest_each_file(json_t *body, bool (*visit)(void *context, json_t *reference),
                        void *context)
{
    if (json_is_string(json_object_get(body, "file")))
        return visit(context, body);
    for (void *at = json_object_iter(body); at; at = json_object_iter_next(body, at))
        if (!manifest_each_file(json_object_iter_value(at), visit, context))
            return false;
    for (size_t i = 0; i < json_array_size(body); i++)
        if (!manifest_each_file(json_array_get(body, i), visit, context))
            return false;
    return true;
}

bool manifest_use(const char *path, manifest_user *use, void *context, cofi_error *error)
{
    file *folder = file_open(NULL, path, O_RDONLY | O_DIRECTORY, error);
    if (!folder && errno == ENOTDIR)
        return fail(error, COFI_BAD_INPUT, "%s is not a cofi store or model", path);
    bool ok = false;
    for (bool again = folder; again;) {
        folder_kind kind;
        json_t *body = manifest_read(folder, &kind, error);
        ok = body && use(context, folder, kind, body, error);
        again = body && !ok && !manifest_is_current(folder, body);
        json_decref(body);
    }
    file_close(folder);
    return ok;
}
