/* zip, zstd, xz and bzip2, through libarchive. */
#include "input/bytes/stream.h"

#include "base/text.h"

#include <archive.h>
#include <archive_entry.h>

typedef struct {
    stream head;
    struct archive *archive;
    bool is_chosen; /* the member was named, so others are no surprise */
    bool has_ended;
    uint64_t supplied;      /* bytes of the inner stream */
    cofi_error inner_error; /* COFI_OK unless reading the inner stream failed */
    char input[STREAM_BUFFER_BYTES];
} unpacker;

static bool refuse(struct archive *archive, const char *name, cofi_error *error)
{
    const char *cause = archive_error_string(archive);
    return fail_corrupt(error, name, cause ? cause : "it ends early");
}

static bool report(const unpacker *source, cofi_error *error)
{
    *error = source->inner_error;
    return error->status == COFI_OK && refuse(source->archive, source->head.name, error);
}

bool name_may_be_data(const char *path)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    return *name != '.' && !text_starts_with_word(as_text(name), "readme");
}

/* The name of the next regular file, or NULL. A warning is about the name's encoding. */
static const char *next_file(struct archive *archive, int *result)
{
    struct archive_entry *entry;
    while ((*result = archive_read_next_header(archive, &entry)) == ARCHIVE_OK ||
           *result == ARCHIVE_WARN)
        if (archive_entry_filetype(entry) == AE_IFREG)
            return archive_entry_pathname(entry) ? archive_entry_pathname(entry) : "?";
    return NULL;
}

static la_ssize_t supply(struct archive *archive, void *context, const void **bytes)
{
    (void)archive;
    unpacker *source = context;
    *bytes = source->input;
    ssize_t count =
        stream_read(source->head.inner, source->input, sizeof source->input, &source->inner_error);
    source->supplied += count > 0 ? (uint64_t)count : 0;
    return count;
}

/* libarchive takes whatever does not start a further bzip2 stream for the end of the file. */
static bool check_nothing_follows(unpacker *source, cofi_error *error)
{
    const void *ignored;
    uint64_t used = (uint64_t)archive_filter_bytes(source->archive, -1);
    if (supply(source->archive, source, &ignored) < 0)
        return report(source, error);
    return used == source->supplied ||
           fail_corrupt(error, source->head.name, "its last part does not decompress");
}

/* A pipe cannot go back to the file that a list of the whole zip would have chosen. */
static bool check_no_other_data(unpacker *source, cofi_error *error)
{
    int result;
    for (const char *name; (name = next_file(source->archive, &result));)
        if (name_may_be_data(name))
            return fail(error, COFI_BAD_INPUT,
                        "%s is a zip of several files: give it by its path, or pipe one of them",
                        source->head.name);
    return result == ARCHIVE_EOF || report(source, error);
}

static bool check_end(unpacker *source, cofi_error *error)
{
    source->has_ended = true;
    if (archive_format(source->archive) == ARCHIVE_FORMAT_RAW)
        return archive_filter_code(source->archive, 0) != ARCHIVE_FILTER_BZIP2 ||
               check_nothing_follows(source, error);
    return source->is_chosen || check_no_other_data(source, error);
}

static ssize_t read_unpacked(stream *self, char *bytes, size_t size, cofi_error *error)
{
    unpacker *source = (unpacker *)self;
    if (source->has_ended)
        return 0;
    la_ssize_t count = archive_read_data(source->archive, bytes, size);
    bool ok = count > 0 || (count == 0 ? check_end(source, error) : report(source, error));
    return ok ? count : -1;
}

static void release(stream *self)
{
    archive_read_free(((unpacker *)self)->archive);
}

static bool find_member(unpacker *source, const char *member, cofi_error *error)
{
    struct archive *archive = source->archive = archive_read_new();
    if (!archive)
        return fail_memory(error);
    source->is_chosen = member;
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_format_zip_streamable(archive);
    archive_read_support_format_raw(archive);
    int result = archive_read_open(archive, source, NULL, supply, NULL);
    for (const char *name; result >= ARCHIVE_WARN && (name = next_file(archive, &result));)
        if (member ? strcmp(name, member) == 0 : name_may_be_data(name))
            return true;
    return report(source, error);
}

stream *archive_stream(stream *inner, const char *member, cofi_error *error)
{
    unpacker *source = stream_new(sizeof *source, (stream){read_unpacked, release, inner}, error);
    if (source && !find_member(source, member, error)) {
        stream_close(&source->head);
        return NULL;
    }
    return (stream *)source;
}

bool zip_list(const char *path, buffer *names, cofi_error *error)
{
    struct archive *archive = archive_read_new();
    if (!archive)
        return fail_memory(error);
    archive_read_support_format_zip_seekable(archive);
    int result = archive_read_open_filename(archive, path, STREAM_BUFFER_BYTES);
    bool ok = true;
    for (const char *name; ok && result >= ARCHIVE_WARN && (name = next_file(archive, &result));)
        ok = buffer_append(names, name, strlen(name) + 1, error);
    ok = ok && (result == ARCHIVE_EOF || refuse(archive, path, error));
    archive_read_free(archive);
    return ok;
}
