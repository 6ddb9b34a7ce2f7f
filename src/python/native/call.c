#include "call.h"

#include "keywords.h"

#include <errno.h>
#include <string.h>
#include <time.h>

enum { WAKE_NANOSECONDS = 50 * 1000 * 1000, NANOSECONDS = 1000 * 1000 * 1000 };

static bool on_progress(void *context, const cofi_progress *progress)
{
    call *call = context;
    pthread_mutex_lock(&call->lock);
    call->progress = *progress;
    pthread_mutex_unlock(&call->lock);
    return !call->cancelled;
}

static void hand_over(call *call, const char *notice, const cofi_epoch *epoch)
{
    pthread_mutex_lock(&call->lock);
    call->notice = notice;
    call->epoch = epoch;
    pthread_cond_broadcast(&call->changed);
    while (call->notice || call->epoch)
        pthread_cond_wait(&call->changed, &call->lock);
    pthread_mutex_unlock(&call->lock);
}

static void on_notice(void *context, const char *message)
{
    hand_over(context, message, NULL);
}

void call_on_epoch(void *context, const cofi_epoch *epoch)
{
    hand_over(context, NULL, epoch);
}

bool call_begin(call *call)
{
    call->runtime =
        (cofi_runtime){.on_progress = on_progress, .on_notice = on_notice, .context = call};
    return (call->held = PyList_New(0)) && take_keywords(call, runtime_keys, &call->runtime);
}

PyObject *call_end(call *call, PyObject *result)
{
    Py_XDECREF(call->held);
    return result;
}

PyObject *call_hold(call *call, PyObject *object)
{
    bool kept = object && PyList_Append(call->held, object) == 0;
    Py_XDECREF(object);
    return kept ? object : NULL;
}

void *call_allocate(call *call, size_t count, size_t size)
{
    size_t bytes = count ? count * size : 1;
    PyObject *room = call_hold(call, PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)bytes));
    return room ? memset(PyByteArray_AsString(room), 0, bytes) : NULL;
}

static void *do_work(void *context)
{
    call *call = context;
    cofi_status status = call->work(call);
    pthread_mutex_lock(&call->lock);
    call->error.status = status;
    call->finished = true;
    pthread_cond_broadcast(&call->changed);
    pthread_mutex_unlock(&call->lock);
    return NULL;
}

typedef struct {
    cofi_progress progress;
    const char *notice;
    const cofi_epoch *epoch;
    bool finished;
} news;

/* Lets the work go on from what was last handed over, and waits a moment for more. */
static news await_news(call *call, news last)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_sec += (until.tv_nsec + WAKE_NANOSECONDS) / NANOSECONDS;
    until.tv_nsec = (until.tv_nsec + WAKE_NANOSECONDS) % NANOSECONDS;

    PyThreadState *python = PyEval_SaveThread();
    pthread_mutex_lock(&call->lock);
    if (last.notice || last.epoch) {
        call->notice = NULL;
        call->epoch = NULL;
        pthread_cond_broadcast(&call->changed);
    }
    for (int late = 0; !late && !call->finished && !call->notice && !call->epoch;)
        late = pthread_cond_clockwait(&call->changed, &call->lock, CLOCK_MONOTONIC, &until);
    news found = {call->progress, call->notice, call->epoch, call->finished};
    pthread_mutex_unlock(&call->lock);
    PyEval_RestoreThread(python);
    return found;
}

/* Messages quote paths and ids, which need not be UTF-8. */
static PyObject *message_from(const char *text)
{
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "backslashreplace");
}

static bool succeeded(PyObject *result)
{
    Py_XDECREF(result);
    return result;
}

static bool tell(PyObject *monitor, news news)
{
    cofi_progress now = news.progress;
    return PyErr_CheckSignals() == 0 &&
           (!news.notice ||
            succeeded(PyObject_CallMethod(monitor, "notice", "(N)", message_from(news.notice)))) &&
           (!news.epoch || succeeded(PyObject_CallMethod(
                               monitor, "epoch", "(N)", fields_to_dict(epoch_keys, news.epoch)))) &&
           (!now.stage || news.finished ||
            succeeded(PyObject_CallMethod(monitor, "progress", "ssKK", now.stage, now.unit,
                                          (unsigned long long)now.done,
                                          (unsigned long long)now.total)));
}

/* `cause` is what Python raised meanwhile, or None. */
static bool raise_failure(const call *call, PyObject *cause)
{
    PyObject *errors = PyImport_ImportModule("cofi._errors");
    PyObject *message = message_from(call->error.status == COFI_OK ? "" : call->error.message);
    if (errors && message)
        succeeded(PyObject_CallMethod(errors, "raise_failure", "iOO", call->error.status, message,
                                      cause));
    Py_XDECREF(errors);
    Py_XDECREF(message);
    return false;
}

static PyObject *take_exception(void)
{
    PyObject *type, *exception, *traceback;
    PyErr_Fetch(&type, &exception, &traceback);
    PyErr_NormalizeException(&type, &exception, &traceback);
    if (traceback)
        PyException_SetTraceback(exception, traceback);
    Py_XDECREF(type);
    Py_XDECREF(traceback);
    return exception;
}

bool call_run(call *call, call_work *work)
{
    PyObject *unknown, *cause = NULL;
    if (PyDict_Next(call->keywords, &(Py_ssize_t){0}, &unknown, NULL))
        return refuse(PyExc_TypeError, "unexpected keyword argument %R", unknown);
    pthread_t worker;
    call->work = work;
    call->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    call->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    if ((errno = pthread_create(&worker, NULL, do_work, call)) != 0)
        return PyErr_SetFromErrno(PyExc_OSError);

    for (news latest = {0}; !latest.finished;) {
        latest = await_news(call, latest);
        if (!cause && !tell(call->monitor, latest)) {
            cause = take_exception();
            call->cancelled = true;
        }
    }
    pthread_join(worker, NULL);
    bool ok =
        (!cause && call->error.status == COFI_OK) || raise_failure(call, cause ? cause : Py_None);
    Py_XDECREF(cause);
    return ok;
}
