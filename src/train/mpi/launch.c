/* Notices a launcher, and only then loads MPI. */
#include "base/arithmetic.h"
#include "base/error.h"
#include "train/mpi/transport.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The innermost first: mpirun may itself run under Slurm. */
static const struct {
    const char *process, *processes;
} launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"PMI_RANK", "PMI_SIZE"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
};

static int number_in(const char *variable)
{
    const char *text = getenv(variable);
    long number = text ? strtol(text, NULL, 10) : 0;
    return number > 0 && number <= INT_MAX ? (int)number : 0;
}

cofi_launch cofi_launch_find(void)
{
    for (size_t i = 0; !number_in("COFI_ALONE") && i < COUNT_OF(launchers); i++) {
        cofi_launch launch = {number_in(launchers[i].process), number_in(launchers[i].processes)};
        if (launch.process < launch.processes)
            return launch;
    }
    return (cofi_launch){0, 1};
}

/* That of the program or shared library which holds this code. */
static const char *own_folder(char path[PATH_MAX])
{
    Dl_info info;
    struct link_map *object;
    bool is_library =
        dladdr1(launchers, &info, (void **)&object, RTLD_DL_LINKMAP) && object->l_name[0];
    return realpath(is_library ? object->l_name : "/proc/self/exe", path) ? dirname(path) : NULL;
}

static bool find_module(char *path, size_t size, cofi_error *error)
{
    static const char *const places[] = {".", COFI_LIBRARIES_FROM_PROGRAMS};
    char own[PATH_MAX];
    const char *folder = own_folder(own);
    for (size_t i = 0; folder && i < COUNT_OF(places); i++) {
        snprintf(path, size, "%s/%s/libcofi-mpi.so", folder, places[i]);
        if (access(path, F_OK) == 0)
            return true;
    }
    return fail(error, COFI_UNSUPPORTED,
                "this cofi was built or installed without MPI (libcofi-mpi.so), so it runs as one "
                "process");
}

const transport *transport_load(cofi_error *error)
{
    char path[2 * PATH_MAX];
    if (!find_module(path, sizeof path, error))
        return NULL;
    /* Without PMIx, Open MPI would make each process a job of its own. */
    if (!getenv("PMIX_RANK")) {
        error_set(error, COFI_UNSUPPORTED,
                  "Open MPI cannot join the processes of this launcher: use its own mpirun, or set "
                  "COFI_ALONE=1 for separate runs");
        return NULL;
    }
    /* Open MPI's own plug-ins look for its symbols among the global ones. */
    void *module = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    const transport *found = module ? dlsym(module, "cofi_transport") : NULL;
    if (!found)
        error_set(error, COFI_UNSUPPORTED, "cannot load MPI: %s", dlerror());
    else if (strcmp(found->version, COFI_VERSION) != 0)
        error_set(error, COFI_UNSUPPORTED, "%s belongs to cofi %s", path, found->version);
    else
        return found;
    return NULL;
}
