#include "base/job.h"

#include "base/arithmetic.h"
#include "base/machine.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const size_t process_bytes = 11 * MIB; /* code, libraries and small allocations */
static const size_t thread_bytes = 256 * KIB; /* the used part of a stack, and of an arena */

bool job_begin(job *job, const cofi_runtime *runtime, cofi_error *error)
{
    job->runtime = runtime ? *runtime : (cofi_runtime){0};
    job->held = process_bytes;
    if (job->runtime.threads < 0 || job->runtime.threads > COFI_MAX_THREADS)
        return fail(error, COFI_BAD_ARGUMENT, "--threads must be from 1 to %d", COFI_MAX_THREADS);
    if (job->runtime.threads == 0)
        job->runtime.threads = (int)clamp((uint64_t)machine_threads(), 1, COFI_MAX_THREADS);
    if (job->runtime.memory == 0)
        job->runtime.memory = machine_default_budget();
    return true;
}

bool job_plan(const job *job, size_t shared, size_t per_thread, allowance *granted,
              cofi_error *error)
{
    size_t budget = job->runtime.memory;
    shared += job->held;
    per_thread += thread_bytes;
    if (shared + per_thread > budget)
        return fail(error, COFI_NO_MEMORY,
                    "the memory budget of %.4gM is too small: this needs at least --memory %zuM",
                    (double)budget / MIB, (size_t)divide_up(shared + per_thread, MIB));
    size_t threads = smaller((size_t)job->runtime.threads, (budget - shared) / per_thread);
    *granted = (allowance){(int)threads, budget - shared - threads * per_thread};
    return true;
}

bool job_progress(const job *job, cofi_progress progress, cofi_error *error)
{
    const cofi_runtime *runtime = &job->runtime;
    return !runtime->on_progress || runtime->on_progress(runtime->context, &progress) ||
           fail(error, COFI_CANCELLED, "stopped while %s", progress.stage);
}

void job_notice(const job *job, const char *format, ...)
{
    if (!job->runtime.on_notice)
        return;
    char message[2 * sizeof(cofi_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    cofi_make_printable(message, strlen(message));
    job->runtime.on_notice(job->runtime.context, message);
}
