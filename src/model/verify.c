#include <cofi/inspect.h>

#include "base/job.h"
#include "base/pack.h"

typedef struct {
    job job;
    const file *folder;
    const json_t *manifest;
    cofi_verified verified;
    int damaged;
    cofi_error *error;
} verification;

static bool verify_file(verification *check, json_t *reference, cofi_error *error)
{
    pack_name name = {0};
    allowance unused;
    if (!fields_from_json(pack_name_fields, reference, &name))
        return manifest_refuse(check->folder, error);
    pack *pack = pack_open(check->folder, &name, error);
    check->verified.files++;
    check->verified.bytes += name.bytes;
    bool ok = pack && job_plan(&check->job, pack_memory(pack->count), 0, &unused, error) &&
              pack_verify(pack, error);
    pack_close(pack);
    return ok;
}

/* Goes on past damage, so that one run names every damaged file. */
static bool visit(void *context, json_t *reference)
{
    verification *check = context;
    cofi_progress progress = {"verifying", "bytes", check->verified.bytes, 0};
    cofi_error found;
    if (job_progress(&check->job, progress, &found) && verify_file(check, reference, &found))
        return true;
    if (check->damaged)
        job_notice(&check->job, "%s", check->error->message);
    *check->error = found;
    check->damaged++;
    return found.status == COFI_DAMAGED && manifest_is_current(check->folder, check->manifest);
}

static bool verify_folder(void *context, const file *folder, folder_kind kind, json_t *body,
                          cofi_error *error)
{
    (void)kind;
    verification *check = context;
    *check = (verification){check->job, folder, body, .verified.files = 1, .error = error};
    return manifest_each_file(body, visit, check) && check->damaged == 0;
}

cofi_status cofi_verify(const char *path, const cofi_runtime *runtime, cofi_verified *verified,
                        cofi_error *error)
{
    verification check = {0};
    bool ok =
        job_begin(&check.job, runtime, error) && manifest_use(path, verify_folder, &check, error);
    *verified = check.verified;
    return status_of(ok, error);
}
