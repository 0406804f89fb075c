/* A rank's MPI state, and the frame round every MPI call. */
#pragma once

#include "models/engine/engine.h"
#include "models/hardware/core/cpu.h"
#include "models/libraries/mpi/device.h"

#include <mpi.h>

typedef enum mpi_phase {
    PHASE_BEFORE_INIT,
    PHASE_ACTIVE,
    PHASE_FINALIZED
} mpi_phase_t;

/* Where errors in a call go: its communicator, window, file or session. */
typedef struct error_route {
    int object;
    MPI_Errhandler handler;
} error_route_t;

typedef struct mpi_rank {
    /* What every message needs fills one cache line. */
    _Alignas(CACHE_LINE_BYTES) void *device;
    const char *call;
    error_route_t errors; /* empty until the call has looked up an object */
    double bytes_sent;
    struct task *tasks;
    struct comm *world;
    const device_request_t *awaited;     /* for a deadlock's report, */
    bool awaits_send, awaits_collective; /* as are these */
    mpi_phase_t phase;

    int thread_level;
    int open_sessions, open_tools;
    bool has_had_session;
    int detached_sends; /* buffered or freed, and not yet done */
    struct comm *self;
    struct slot *slots;
    int slot_count, slot_capacity, first_free_slot;
    uint32_t contexts_proposed;
    int partition_tags; /* used so far */

    GHashTable *attributes, *names, *hints, *send_buffers; /* by handle */
    GPtrArray *error_codes;                                /* that the program has added */
    MPI_Errhandler file_errors;
    GHashTable *fortran_kinds; /* from MPI_Type_create_f90_real and its relatives */
    const struct sentinels *fortran_sentinels;
} mpi_rank_t;

typedef struct mpi_job {
    const params_t *params;
    const device_t *device;
    mpi_rank_t *ranks;
    double messages;
} mpi_job_t;

extern mpi_job_t mpi_job;

static inline mpi_rank_t *mpi_self(void)
{
    return &mpi_job.ranks[rank_self()];
}

static inline bool mpi_is_usable(const mpi_rank_t *rank)
{
    return rank->phase == PHASE_ACTIVE || rank->open_sessions > 0;
}

typedef struct call_frame {
    const char *outer_call; /* calls nest when MPI calls back into the program */
    error_route_t outer_errors;
    bool from_program;
} call_frame_t;

call_frame_t call_enter(const char *name, bool needs_init);
void call_leave(const call_frame_t *frame);

/* The first line of every MPI function. */
#define ENTER_FRAME(needs_init)                                                                    \
    __attribute__((cleanup(call_leave), unused)) const call_frame_t frame =                        \
        call_enter(__func__, needs_init)
#define ENTER() ENTER_FRAME(true)
#define ENTER_ANY_TIME() ENTER_FRAME(false)

/* Runs a statement that calls the program, which pays for it as for its other code. */
#define CALL_BACK(statement)                                                                       \
    do {                                                                                           \
        cpu_resume(true);                                                                          \
        statement;                                                                                 \
        cpu_pause();                                                                               \
    } while (0)

#define TRY(expression)                                                                            \
    do {                                                                                           \
        int try_code = (expression);                                                               \
        if (try_code != MPI_SUCCESS) {                                                             \
            return try_code;                                                                       \
        }                                                                                          \
    } while (0)

/* Whoever detects an error reports it, once, with "return RAISE(class, ...)". That runs the error
 * handler, which by default ends the run. */
COLD void error_report(int code, const char *format, ...) G_GNUC_PRINTF(2, 3);
#define RAISE(code, ...) (error_report((code), __VA_ARGS__), (code))

#define REQUIRE(condition, code, ...) TRY((condition) ? MPI_SUCCESS : RAISE(code, __VA_ARGS__))
#define REQUIRE_COUNT(count)                                                                       \
    REQUIRE((count) >= 0, MPI_ERR_COUNT, #count " is negative (%ld)", (long)(count))
#define REQUIRE_POINTER(pointer)                                                                   \
    REQUIRE((pointer) != NULL, MPI_ERR_ARG, #pointer " is a null pointer")

/* What a call gives for a count that its result's type cannot hold. */
#define NARROWED(type, count) ((type)(count) == (count) ? (type)(count) : MPI_UNDEFINED)

/* The first object that a call looks up gets its errors. */
static inline void error_route_to(int object, MPI_Errhandler handler)
{
    if (mpi_self()->errors.handler == 0) {
        mpi_self()->errors = (error_route_t){object, handler};
    }
}

int error_last_code(void);
