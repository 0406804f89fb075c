/* Error classes, codes and handlers. A code is its own class, but for those a program adds. */
#include "models/libraries/mpi/comm/comm.h"
#include "models/libraries/mpi/core/session.h"
#include "models/libraries/mpi/io/file.h"
#include "models/libraries/mpi/rma/window.h"

#include <string.h>

typedef struct added_code {
    int error_class;
    char text[MPI_MAX_ERROR_STRING];
} added_code_t;

/* Handlers are never freed, so that objects need not count their uses. */
typedef struct handler {
    void (*function)(void *object, int *code, ...);
    handle_kind_t kind; /* of the objects that it is for */
} handler_t;

static const char *const class_texts[] = {[MPI_SUCCESS] = "no error",
                                          [MPI_ERR_BUFFER] = "invalid buffer",
                                          [MPI_ERR_COUNT] = "invalid count",
                                          [MPI_ERR_TYPE] = "invalid datatype",
                                          [MPI_ERR_TAG] = "invalid tag",
                                          [MPI_ERR_COMM] = "invalid communicator",
                                          [MPI_ERR_RANK] = "invalid rank",
                                          [MPI_ERR_REQUEST] = "invalid request",
                                          [MPI_ERR_ROOT] = "invalid root",
                                          [MPI_ERR_GROUP] = "invalid group",
                                          [MPI_ERR_OP] = "invalid operator",
                                          [MPI_ERR_TOPOLOGY] = "invalid topology",
                                          [MPI_ERR_DIMS] = "invalid dimensions",
                                          [MPI_ERR_ARG] = "invalid argument",
                                          [MPI_ERR_UNKNOWN] = "unknown error",
                                          [MPI_ERR_TRUNCATE] = "message truncated",
                                          [MPI_ERR_OTHER] = "other error",
                                          [MPI_ERR_INTERN] = "internal error",
                                          [MPI_ERR_IN_STATUS] = "see the statuses",
                                          [MPI_ERR_PENDING] = "request pending",
                                          [MPI_ERR_KEYVAL] = "invalid attribute key",
                                          [MPI_ERR_NO_MEM] = "out of memory",
                                          [MPI_ERR_BASE] = "invalid base",
                                          [MPI_ERR_INFO_KEY] = "invalid info key",
                                          [MPI_ERR_INFO_VALUE] = "invalid info value",
                                          [MPI_ERR_INFO_NOKEY] = "no such info key",
                                          [MPI_ERR_SPAWN] = "spawn failed",
                                          [MPI_ERR_PORT] = "invalid port",
                                          [MPI_ERR_SERVICE] = "invalid service",
                                          [MPI_ERR_NAME] = "invalid name",
                                          [MPI_ERR_WIN] = "invalid window",
                                          [MPI_ERR_SIZE] = "invalid size",
                                          [MPI_ERR_DISP] = "invalid displacement",
                                          [MPI_ERR_INFO] = "invalid info object",
                                          [MPI_ERR_LOCKTYPE] = "invalid lock type",
                                          [MPI_ERR_ASSERT] = "invalid assertion",
                                          [MPI_ERR_RMA_CONFLICT] = "conflicting accesses",
                                          [MPI_ERR_RMA_SYNC] = "wrong synchronisation",
                                          [MPI_ERR_RMA_RANGE] = "outside the window",
                                          [MPI_ERR_RMA_ATTACH] = "cannot attach",
                                          [MPI_ERR_RMA_SHARED] = "cannot share",
                                          [MPI_ERR_RMA_FLAVOR] = "wrong kind of window",
                                          [MPI_ERR_FILE] = "invalid file",
                                          [MPI_ERR_NOT_SAME] = "arguments differ between ranks",
                                          [MPI_ERR_AMODE] = "invalid access mode",
                                          [MPI_ERR_UNSUPPORTED_DATAREP] =
                                              "unsupported data representation",
                                          [MPI_ERR_UNSUPPORTED_OPERATION] = "unsupported operation",
                                          [MPI_ERR_NO_SUCH_FILE] = "no such file",
                                          [MPI_ERR_FILE_EXISTS] = "file exists",
                                          [MPI_ERR_BAD_FILE] = "invalid file name",
                                          [MPI_ERR_ACCESS] = "permission denied",
                                          [MPI_ERR_NO_SPACE] = "no space left",
                                          [MPI_ERR_QUOTA] = "quota exceeded",
                                          [MPI_ERR_READ_ONLY] = "read-only file",
                                          [MPI_ERR_FILE_IN_USE] = "file in use",
                                          [MPI_ERR_DUP_DATAREP] = "data representation exists",
                                          [MPI_ERR_CONVERSION] = "conversion failed",
                                          [MPI_ERR_IO] = "input or output failed",
                                          [MPI_ERR_SESSION] = "invalid session",
                                          [MPI_ERR_PROC_ABORTED] = "a process has aborted",
                                          [MPI_ERR_VALUE_TOO_LARGE] = "value too large",
                                          [MPI_ERR_ERRHANDLER] = "invalid error handler"};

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
    if (code >= 0 && code < (int)G_N_ELEMENTS(class_texts)) {
        return class_texts[code] != NULL ? class_texts[code] : "error in the interface for tools";
    }
    return added_code(code) != NULL ? added_code(code)->text : NULL;
}

/* MPI 4.0 sends an error without an object to MPI_COMM_SELF, and earlier programs expect it at
 * MPI_COMM_WORLD. The one whose handler the program has changed gets it. */
static error_route_t default_route(const mpi_rank_t *self)
{
    if (self->world == NULL) {
        return (error_route_t){MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL};
    }
    const comm_t *comm = self->self->errors != MPI_ERRORS_ARE_FATAL ? self->self : self->world;
    return (error_route_t){comm->handle, comm->errors};
}

void error_report(int code, const char *format, ...)
{
    error_route_t route = mpi_call()->errors;
    if (route.handler == 0) {
        route = default_route(mpi_self());
    }
    const handler_t *handler = handle_object(HANDLE_ERRHANDLER, route.handler);
    if (handler != NULL) {
        /* It serves as a pointer to an int and to an MPI_File alike. */
        intptr_t object = route.object;
        CALL_PROGRAM(handler->function(&object, &code));
    } else if (route.handler != MPI_ERRORS_RETURN) {
        va_list args;
        va_start(args, format);
        g_autofree char *detail = g_strdup_vprintf(format, args);
        va_end(args);
        engine_fail(1, "rank %d: %s: %s: %s", rank_self(), mpi_call()->name,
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

static int add_code(int errorclass, int *errorcode)
{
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

int MPI_Add_error_code(int errorclass, int *errorcode)
{
    ENTER_ANY_TIME();
    REQUIRE(text_of(errorclass) != NULL, MPI_ERR_ARG, "%d is not an error class", errorclass);
    return add_code(errorclass, errorcode);
}

int MPI_Add_error_class(int *errorclass)
{
    ENTER_ANY_TIME();
    return add_code(error_last_code() + 1, errorclass);
}

int MPI_Add_error_string(int errorcode, const char *string)
{
    ENTER_ANY_TIME();
    added_code_t *code = added_code(errorcode);
    REQUIRE_POINTER(string);
    REQUIRE(code != NULL, MPI_ERR_ARG, "%d is not a code that was added", errorcode);
    g_strlcpy(code->text, string, sizeof code->text);
    return MPI_SUCCESS;
}

int MPI_Remove_error_string(int errorcode)
{
    ENTER_ANY_TIME();
    return MPI_Add_error_string(errorcode, "");
}

/* Its number is not used again. */
static int remove_code(int number, bool is_class)
{
    GPtrArray *codes = mpi_self()->error_codes;
    const added_code_t *code = added_code(number);
    REQUIRE(code != NULL && (code->error_class == number) == is_class, MPI_ERR_ARG,
            "%d is not a %s that was added", number, is_class ? "class" : "code");
    REQUIRE(*code->text == '\0', MPI_ERR_OTHER, "its string has not been removed");
    for (guint i = 0; i < codes->len; i++) {
        const added_code_t *other = codes->pdata[i];
        REQUIRE(other == NULL || other == code || other->error_class != number, MPI_ERR_OTHER,
                "its codes have not been removed");
    }
    g_clear_pointer(&codes->pdata[number - MPI_ERR_LASTCODE - 1], g_free);
    return MPI_SUCCESS;
}

int MPI_Remove_error_code(int errorcode)
{
    ENTER_ANY_TIME();
    return remove_code(errorcode, false);
}

int MPI_Remove_error_class(int errorclass)
{
    ENTER_ANY_TIME();
    return remove_code(errorclass, true);
}

static int create_handler(void (*function)(void), handle_kind_t kind, MPI_Errhandler *errhandler)
{
    REQUIRE_POINTER(function);
    REQUIRE_POINTER(errhandler);
    handler_t *handler = g_new(handler_t, 1);
    handler->function = (void (*)(void *, int *, ...))function;
    handler->kind = kind;
    *errhandler = handle_new(HANDLE_ERRHANDLER, handler);
    return MPI_SUCCESS;
}

int error_check_handler(MPI_Errhandler handle, handle_kind_t kind)
{
    const handler_t *handler = handle_object(HANDLE_ERRHANDLER, handle);
    if (handler != NULL) {
        REQUIRE(handler->kind == kind, MPI_ERR_ERRHANDLER,
                "it was made for another kind of object");
        return MPI_SUCCESS;
    }
    bool is_predefined =
        handle == MPI_ERRORS_ARE_FATAL || handle == MPI_ERRORS_RETURN || handle == MPI_ERRORS_ABORT;
    return is_predefined ? MPI_SUCCESS : handle_reject(HANDLE_ERRHANDLER, handle);
}

int MPI_Errhandler_free(MPI_Errhandler *errhandler)
{
    ENTER_ANY_TIME();
    REQUIRE_POINTER(errhandler);
    const handler_t *handler = handle_object(HANDLE_ERRHANDLER, *errhandler);
    TRY(handler != NULL ? MPI_SUCCESS : error_check_handler(*errhandler, HANDLE_COMM));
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

static MPI_Errhandler *session_handler(MPI_Session handle)
{
    session_t *session = session_find(handle);
    return session != NULL ? &session->errors : NULL;
}

/* The null file's handler is the one that new files get. */
static MPI_Errhandler *file_handler(int handle)
{
    file_t *file = file_find(handle);
    return file != NULL ? &file->errors : handle == 0 ? &mpi_self()->file_errors : NULL;
}

/* The same four functions exist for communicators, windows, files and sessions. */
#define DEFINE_HANDLER_CALLS(Kind, object, find, kind)                                             \
    int MPI_##Kind##_create_errhandler(MPI_##Kind##_errhandler_function *handler_fn,               \
                                       MPI_Errhandler *errhandler)                                 \
    {                                                                                              \
        ENTER_ANY_TIME();                                                                          \
        return create_handler((void (*)(void))handler_fn, kind, errhandler);                       \
    }                                                                                              \
    int MPI_##Kind##_set_errhandler(MPI_##Kind object, MPI_Errhandler errhandler)                  \
    {                                                                                              \
        ENTER();                                                                                   \
        USE_HANDLE(MPI_Errhandler, place, find, kind, MPI_##Kind##_c2f(object));                   \
        TRY(error_check_handler(errhandler, kind));                                                \
        *place = errhandler;                                                                       \
        return MPI_SUCCESS;                                                                        \
    }                                                                                              \
    int MPI_##Kind##_get_errhandler(MPI_##Kind object, MPI_Errhandler *errhandler)                 \
    {                                                                                              \
        ENTER();                                                                                   \
        USE_HANDLE(MPI_Errhandler, place, find, kind, MPI_##Kind##_c2f(object));                   \
        REQUIRE_POINTER(errhandler);                                                               \
        *errhandler = *place;                                                                      \
        return MPI_SUCCESS;                                                                        \
    }                                                                                              \
    int MPI_##Kind##_call_errhandler(MPI_##Kind object, int errorcode)                             \
    {                                                                                              \
        ENTER();                                                                                   \
        USE_HANDLE(MPI_Errhandler, place, find, kind, MPI_##Kind##_c2f(object));                   \
        error_report(errorcode, "the program raised error %d", errorcode);                         \
        return MPI_SUCCESS;                                                                        \
    }

DEFINE_HANDLER_CALLS(Comm, comm, comm_handler, HANDLE_COMM)
DEFINE_HANDLER_CALLS(Win, win, window_handler, HANDLE_WINDOW)
DEFINE_HANDLER_CALLS(File, fh, file_handler, HANDLE_FILE)
DEFINE_HANDLER_CALLS(Session, session, session_handler, HANDLE_SESSION)
