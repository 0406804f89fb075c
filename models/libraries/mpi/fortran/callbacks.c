#include "models/libraries/mpi/fortran/callbacks.h"

/* The callbacks get the program's own variable, as in MPICH, and programs count on changing it. */
typedef struct request_state {
    procedure_t *query, *release, *cancel;
    MPI_Aint *extra;
} request_state_t;

void *proxy_request_state(procedure_t *query, procedure_t *release, procedure_t *cancel,
                          MPI_Aint *extra)
{
    return g_memdup2(&(request_state_t){query, release, cancel, extra}, sizeof(request_state_t));
}

int proxy_query_fn(void *extra_state, MPI_Status *status)
{
    const request_state_t *state = extra_state;
    int code = MPI_SUCCESS;
    ((void (*)(MPI_Aint *, MPI_Status *, int *))state->query)(state->extra, status, &code);
    return code;
}

int proxy_free_fn(void *extra_state)
{
    request_state_t *state = extra_state;
    int code = MPI_SUCCESS;
    ((void (*)(MPI_Aint *, int *))state->release)(state->extra, &code);
    bool had_control = cpu_pause();
    g_free(state);
    cpu_resume(had_control);
    return code;
}

int proxy_cancel_fn(void *extra_state, int complete)
{
    const request_state_t *state = extra_state;
    int code = MPI_SUCCESS;
    ((void (*)(MPI_Aint *, int *, int *))state->cancel)(state->extra, &complete, &code);
    return code;
}

/* A representation lasts as long as the run. */
typedef struct datarep_state {
    procedure_t *read, *write, *extent;
    MPI_Aint extra;
} datarep_state_t;

void *proxy_datarep_state(procedure_t *read, procedure_t *write, procedure_t *extent,
                          const MPI_Aint *extra)
{
    return g_memdup2(&(datarep_state_t){read, write, extent, *extra}, sizeof(datarep_state_t));
}

#define DEFINE_CONVERSION(name, direction, count_t)                                                \
    int name(void *userbuf, MPI_Datatype datatype, count_t count, void *filebuf,                   \
             MPI_Offset position, void *extra_state)                                               \
    {                                                                                              \
        datarep_state_t *state = extra_state;                                                      \
        int code = MPI_SUCCESS;                                                                    \
        ((void (*)(void *, int *, count_t *, void *, MPI_Offset *, MPI_Aint *,                     \
                   int *))state->direction)(userbuf, &datatype, &count, filebuf, &position,        \
                                            &state->extra, &code);                                 \
        return code;                                                                               \
    }

DEFINE_CONVERSION(proxy_read_conversion_fn, read, int)
DEFINE_CONVERSION(proxy_write_conversion_fn, write, int)
DEFINE_CONVERSION(proxy_read_conversion_fn_c, read, MPI_Count)
DEFINE_CONVERSION(proxy_write_conversion_fn_c, write, MPI_Count)

int proxy_dtype_file_extent_fn(MPI_Datatype datatype, MPI_Aint *extent, void *extra_state)
{
    datarep_state_t *state = extra_state;
    int code = MPI_SUCCESS;
    ((void (*)(int *, MPI_Aint *, MPI_Aint *, int *))state->extent)(&datatype, extent,
                                                                    &state->extra, &code);
    return code;
}

/* It is known by its address, and the standard forbids calling it. */
FORTRAN_BINDING void mpi_conversion_fn_null_(void)
{
    FORTRAN_ENTER("MPI_CONVERSION_FN_NULL");
    error_report(MPI_ERR_CONVERSION, "it cannot be called; pass it to MPI_Register_datarep");
}

bool fortran_is_null_procedure(procedure_t *procedure)
{
    return procedure == mpi_conversion_fn_null_;
}
