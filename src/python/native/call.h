/*
 * One call into the library. It runs on a thread of its own while the caller waits without the GIL,
 * and wakes to run signal handlers and callbacks. So Python code runs only on the caller's thread,
 * and OpenMP's workers end with the call, which leaves the process safe to fork.
 *
 * Here, a function that returns false or NULL has set a Python exception.
 */
#ifndef PYTHON_CALL_H
#define PYTHON_CALL_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <cofi/cofi.h>
#include <pthread.h>
#include <stdatomic.h>

/* An expression that is false, as the library's `fail` is. */
#define refuse(...) (PyErr_Format(__VA_ARGS__), false)

typedef struct call call;

/* Runs without the GIL. Its arguments are in a struct that starts with the call. */
typedef cofi_status call_work(call *call);

struct call {
    PyObject *keywords; /* a dict, from which each is removed as it is taken */
    PyObject *monitor;  /* has the methods progress, notice and epoch */
    PyObject *held;     /* a list of what the arguments point into */
    cofi_runtime runtime;
    cofi_error error;
    atomic_bool cancelled;

    call_work *work;
    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t changed;
    cofi_progress progress;
    const char *notice; /* the work waits until this and the next are NULL again */
    const cofi_epoch *epoch;
    bool finished;
};

/* The call is zeros, but for `keywords` and `monitor`. End it even if this fails. */
bool call_begin(call *call);

/* Refuses any keyword that is left, and turns a failure into an exception. */
bool call_run(call *call, call_work *work);

/* Returns `result`. */
PyObject *call_end(call *call, PyObject *result);

/* Keeps a new reference, which may be NULL, until the call ends. */
PyObject *call_hold(call *call, PyObject *object);

/* Zeroed, and freed when the call ends. */
void *call_allocate(call *call, size_t count, size_t size);

/* For cofi_run_options. */
void call_on_epoch(void *context, const cofi_epoch *epoch);

#endif
