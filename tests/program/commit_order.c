/* A kill leaves the page cache intact. Only the order of the calls speaks for a power cut. */
#include "support/support.h"

SUITE(commit_order);

enum { MOST_UNSYNCED = 16, NAME_BYTES = 64 };

typedef struct {
    char unsynced[MOST_UNSYNCED][NAME_BYTES]; /* files written since their last sync */
    bool new_entries;                         /* files made since the folder's last sync */
    bool new_manifest;                        /* a rename since the folder's last sync */
    bool unsynced_parent;
    int commits;
} disk;

static char *find(disk *disk, const char *name)
{
    for (size_t i = 0; i < MOST_UNSYNCED; i++)
        if (strcmp(disk->unsynced[i], name) == 0)
            return disk->unsynced[i];
    return NULL;
}

static void synced(disk *disk, const char *name)
{
    if (find(disk, name))
        *find(disk, name) = '\0';
    else if (strcmp(name, "m") == 0 || strcmp(name, ".m.cofi-partial") == 0)
        disk->new_entries = disk->new_manifest = false;
    else if (strncmp(name, "cofi-test-", 10) == 0)
        disk->unsynced_parent = false;
}

static void renamed(disk *disk, const char *name)
{
    for (size_t i = 0; i < MOST_UNSYNCED; i++)
        cr_assert_not(*disk->unsynced[i], "%s is not synced before the commit", disk->unsynced[i]);
    cr_assert_not(disk->new_entries || disk->new_manifest,
                  "the folder is not synced before the commit");
    disk->new_manifest = strcmp(name, "manifest.json") == 0;
    disk->unsynced_parent |= !disk->new_manifest;
    disk->commits += disk->new_manifest;
}

static void check_order(const char *command, int commits)
{
    disk disk = {0};
    char call[NAME_BYTES], name[NAME_BYTES];
    const char *log =
        succeed("FAULT='log 0' cofi-faulty %s -q 2>&1 >/dev/null | grep -v scratch", command);
    for (int length; sscanf(log, "%63s %63s%n", call, name, &length) == 2; log += length) {
        if (strcmp(call, "write") == 0 && !find(&disk, name)) {
            memcpy(find(&disk, ""), name, sizeof name);
            disk.new_entries = true;
        } else if (strcmp(call, "sync") == 0) {
            synced(&disk, name);
        } else if (strcmp(call, "rename") == 0) {
            renamed(&disk, name);
        } else if (strcmp(call, "remove") == 0) {
            cr_assert_not(disk.new_manifest, "%s is dropped before the commit is synced", name);
        }
    }
    cr_assert_not(disk.new_manifest || disk.unsynced_parent, "the last commit is not synced");
    cr_assert_eq(disk.commits, commits);
}

Test(commit_order, is_write_sync_rename_sync_and_only_then_drop)
{
    make_ratings("r.csv", 30, 20, 200);
    check_order("convert r.csv -o m", 1);
    check_order("convert r.csv -o m --force", 1);
    succeed("rm -r m");
    check_order("train r.csv -o m --epochs 4 --checkpoint-every 0 --validate r.csv", 5);
    check_order("resume m --epochs 6 --checkpoint-every 0", 3);
    check_order("train r.csv -o m --force --epochs 3", 2);
}
