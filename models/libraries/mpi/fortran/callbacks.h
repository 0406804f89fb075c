/* C functions that call Fortran's for generalized requests and data representations. Each takes as
 * its extra state what proxy_request_state() or proxy_datarep_state() gave. */
#pragma once

#include "models/libraries/mpi/core/attribute.h"
#include "models/libraries/mpi/fortran/binding.h"

void *proxy_request_state(procedure_t *query, procedure_t *release, procedure_t *cancel,
                          MPI_Aint *extra);
MPI_Grequest_query_function proxy_query_fn;
MPI_Grequest_free_function proxy_free_fn;
MPI_Grequest_cancel_function proxy_cancel_fn;

void *proxy_datarep_state(procedure_t *read, procedure_t *write, procedure_t *extent,
                          const MPI_Aint *extra);
MPI_Datarep_conversion_function proxy_read_conversion_fn, proxy_write_conversion_fn;
MPI_Datarep_conversion_function_c proxy_read_conversion_fn_c, proxy_write_conversion_fn_c;
MPI_Datarep_extent_function proxy_dtype_file_extent_fn;

/* Whether it is MPI_CONVERSION_FN_NULL. */
bool fortran_is_null_procedure(procedure_t *procedure);
