/* Error classes, codes and handlers. A code is its own class, but for those a program adds. */
#include "models/libraries/mpi/comm/comm.h"
#include "models/libraries/mpi/io/file.h"
#include "models/libraries/mpi/rma/window.h"

#include <string.h>

typedef struct added_code {
    int error_class;
    char text[MPI_MAX_ERROR_STRING];
} added_code_t;

/* Handlers are never freed, so that objects need not count their uses. */
typedef struct handler {
    MPI_Handler_function *function;
} handler_t;

static const char *const class_texts[MPI_ERR_LASTCODE + 1] = {"no error",
                                                              "invalid buffer",
                                                              "invalid count",
                                                              "invalid datatype",
                                                              "invalid tag",
                                                              "invalid communicator",
                                                              "invalid rank",
                                                              "invalid request",
                                                              "invalid root",
                                                              "invalid group",
                                                              "invalid operator",
                                                              "invalid topology",
                                                              "invalid dimensions",
                                                              "invalid argument",
                                                              "unknown error",
                                                              "message truncated",
                                                              "other error",
                                                              "internal error",
                                                              "see the statuses",
                                                              "request pending",
                                                              "invalid attribute key",
                                                              "out of memory",
                                                              "invalid base",
                                                              "invalid info key",
                                                              "invalid info value",
                                                              "no such info key",
                                                              "spawn failed",
                                                              "invalid port",
                                                              "invalid service",
                                                              "invalid name",
                                                              "invalid window",
                                                              "invalid size",
                                                              "invalid displacement",
                                                              "invalid info object",
                                                              "invalid lock type",
                                                              "invalid assertion",
                                                              "conflicting accesses",
                                                              "wrong synchronisation",
                                                              "outside the window",
                                                              "cannot attach",
                                                              "cannot share",
                                                              "wrong kind of window",
                                                              "invalid file",
                                                              "arguments differ between ranks",
                                                              "invalid access mode",
                                                              "unsupported data representation",
                                                              "unsupported operation",
                                                              "no such file",
                                                              "file exists",
                                                              "invalid file name",
                                                              "permission denied",
                                                              "no space left",
                                                              "quota exceeded",
                                                              "read-only file",
                                                              "file in use",
                                                              "data representation exists",
                                                              "conversion failed",
                                                              "input or output failed",
                                                              "last error code"};

static added_code_t *added_code(int code)
{
    const GPtrArray *codes = mpi_self()->error_codes;
    return code > MPI_ERR_LASTCODE && code <= error_last_code()
               ? codes->pdata[code - MPI_ERR_LASTCODE - 1]
               : NULL;
}

int error_last_code(void)
{
    const GPtrArray *codes = mpi_self()->error_codes;
    return MPI_ERR_LASTCODE + (codes != NULL ? (int)codes->len : 0);
}

static const char *text_of(int code)
{
    if (code >= 0 && code <= MPI_ERR_LASTCODE) {
        return class_texts[code];
    }
    return added_code(code) != NULL ? added_code(code)->text : NULL;
}

void error_report(int code, const char *format, ...)
{
    const mpi_rank_t *self = mpi_self();
    error_route_t route = self->errors;
    if (route.handler == MPI_ERRHANDLER_NULL) {
        route = (error_route_t){MPI_COMM_WORLD,
                                self->world ? self->world->errors : MPI_ERRORS_ARE_FATAL};
    }
    const handler_t *handler = handle_object(HANDLE_ERRHANDLER, route.handler);
    if (handler != NULL) {
        CALL_BACK(handler->function(&route.object, &code));
    } else if (route.handler != MPI_ERRORS_RETURN) {
        va_list args;
        va_start(args, format);
        g_autofree char *detail = g_strdup_vprintf(format, args);
        va_end(args);
        engine_fail(1, "rank %d: %s: %s: %s", rank_self(), self->call,
                    text_of(code) != NULL ? text_of(code) : "error", detail);
    }
}

int MPI_Error_class(int errorcode, int *errorclass)
{
    ENTER_ANY_TIME();
    REQUIRE_POINTER(errorclass);
    REQUIRE(text_of(errorcode) != NULL, MPI_ERR_ARG, "%d is not an error code", errorcode);
    *errorclass = added_code(errorcode) != NULL ? added_code(errorcode)->error_class : errorcode;
    return MPI_SUCCESS;
}

int MPI_Error_string(int errorcode, char *string, int *resultlen)
{
    ENTER_ANY_TIME();
    REQUIRE_POINTER(string);
    REQUIRE_POINTER(resultlen);
    const char *text = text_of(errorcode);
    REQUIRE(text != NULL, MPI_ERR_ARG, "%d is not an error code", errorcode);
    *resultlen = (int)g_strlcpy(string, text, MPI_MAX_ERROR_STRING);
    return MPI_SUCCESS;
}

int MPI_Add_error_code(int errorclass, int *errorcode)
{
    ENTER();
    REQUIRE_POINTER(errorcode);
    if (mpi_self()->error_codes == NULL) {
        mpi_self()->error_codes = g_ptr_array_new();
    }
    added_code_t *code = g_new0(added_code_t, 1);
    code->error_class = errorclass;
    g_ptr_array_add(mpi_self()->error_codes, code);
    *errorcode = error_last_code();
    return MPI_SUCCESS;
}

int MPI_Add_error_class(int *errorclass)
{
    ENTER();
    return MPI_Add_error_code(error_last_code() + 1, errorclass);
}

int MPI_Add_error_string(int errorcode, const char *string)
{
    ENTER();
    added_code_t *code = added_code(errorcode);
    REQUIRE(code != NULL, MPI_ERR_ARG, "%d is not a code that was added", errorcode);
    g_strlcpy(code->text, string, sizeof code->text);
    return MPI_SUCCESS;
}

static int create_handler(MPI_Handler_function *function, MPI_Errhandler *errhandler)
{
    REQUIRE_POINTER(function);
    REQUIRE_POINTER(errhandler);
    handler_t *handler = g_new(handler_t, 1);
    handler->function = function;
    *errhandler = handle_new(HANDLE_ERRHANDLER, handler);
    return MPI_SUCCESS;
}

static int check_handler(MPI_Errhandler handle)
{
    bool is_valid = handle == MPI_ERRORS_ARE_FATAL || handle == MPI_ERRORS_RETURN ||
                    handle_object(HANDLE_ERRHANDLER, handle) != NULL;
    return is_valid ? MPI_SUCCESS : handle_reject(HANDLE_ERRHANDLER, handle);
}

int MPI_Errhandler_free(MPI_Errhandler *errhandler)
{
    ENTER();
    REQUIRE_POINTER(errhandler);
    TRY(check_handler(*errhandler));
    *errhandler = MPI_ERRHANDLER_NULL;
    return MPI_SUCCESS;
}

static MPI_Errhandler *comm_handler(MPI_Comm handle)
{
    comm_t *comm = comm_find(handle);
    return comm != NULL ? &comm->errors : NULL;
}

static MPI_Errhandler *window_handler(MPI_Win handle)
{
    window_t *window = window_find(handle);
    return window != NULL ? &window->errors : NULL;
}

/* The null file's handler is the one that new files get. */
static MPI_Errhandler *file_handler(MPI_File handle)
{
    file_t *file = file_find(handle);
    return file != NULL ? &file->errors : handle == MPI_FILE_NULL ? &mpi_self()->file_errors : NULL;
}

/* The same four functions exist for communicators, windows and files. */
#define DEFINE_HANDLER_CALLS(Kind, object, find, kind)                                             \
    int MPI_##Kind##_create_errhandler(MPI_Handler_function *handler_fn,                           \
                                       MPI_Errhandler *errhandler)                                 \
    {                                                                                              \
        ENTER();                                                                                   \
        return create_handler(handler_fn, errhandler);                                             \
    }                                                                                              \
    int MPI_##Kind##_set_errhandler(MPI_##Kind object, MPI_Errhandler errhandler)                  \
    {                                                                                              \
        ENTER();                                                                                   \
        USE_HANDLE(MPI_Errhandler, place, find, kind, object);                                     \
        TRY(check_handler(errhandler));                                                            \
        *place = errhandler;                                                                       \
        return MPI_SUCCESS;                                                                        \
    }                                                                                              \
    int MPI_##Kind##_get_errhandler(MPI_##Kind object, MPI_Errhandler *errhandler)                 \
    {                                                                                              \
        ENTER();                                                                                   \
        USE_HANDLE(MPI_Errhandler, place, find, kind, object);                                     \
        REQUIRE_POINTER(errhandler);                                                               \
        *errhandler = *place;                                                                      \
        return MPI_SUCCESS;                                                                        \
    }                                                                                              \
    int MPI_##Kind##_call_errhandler(MPI_##Kind object, int errorcode)                             \
    {                                                                                              \
        ENTER();                                                                                   \
        USE_HANDLE(MPI_Errhandler, place, find, kind, object);                                     \
        error_report(errorcode, "the program raised error %d", errorcode);                         \
        return MPI_SUCCESS;                                                                        \
    }

DEFINE_HANDLER_CALLS(Comm, comm, comm_handler, HANDLE_COMM)
DEFINE_HANDLER_CALLS(Win, win, window_handler, HANDLE_WINDOW)
DEFINE_HANDLER_CALLS(File, fh, file_handler, HANDLE_FILE)
