#include "unpack.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool keep_it_short(void *calls, const cofi_progress *progress)
{
    *(int *)calls += strcmp(progress->stage, "training") == 0 ? 10 : 1;
    return *(int *)calls < 30;
}

cofi_runtime fuzz_runtime(void)
{
    static int calls;
    calls = 0;
    return (cofi_runtime){1, 64 << 20, keep_it_short, .context = &calls};
}

void write_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "w");
    if (file) {
        fwrite(bytes, 1, size, file);
        fclose(file);
    }
}

void unpack(const char *folder, const uint8_t *bytes, size_t size)
{
    static const char marker[] = "\n@@ ";
    mkdir(folder, 0700);
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    for (struct dirent *entry; (entry = readdir(entries));)
        unlinkat(dirfd(entries), entry->d_name, 0);
    closedir(entries);

    const char *end = (const char *)bytes + size;
    for (const char *at = memmem(bytes, size, marker, strlen(marker)); at;) {
        const char *name = at + strlen(marker), *content = memchr(name, '\n', (size_t)(end - name));
        if (!content || memchr(name, '/', (size_t)(content - name)))
            return;
        char path[128];
        snprintf(path, sizeof path, "%s/%.*s", folder, (int)(content++ - name), name);
        at = memmem(content, (size_t)(end - content), marker, strlen(marker));
        write_bytes(path, content, (size_t)((at ? at : end) - content));
    }
}
