/* What the table's rows and mpi.h's constants mean in Fortran. */
#pragma once

#include "models/libraries/mpi/generator/outputs.h"

typedef enum role {
    ROLE_PLAIN, /* both languages store it alike */
    ROLE_ABSENT,
    ROLE_FILE,
    ROLE_STATUS,
    ROLE_INDEX,
    ROLE_WEIGHTS,
    ROLE_ERROR_CODES,
    ROLE_NARROW_ADDRESS, /* MPI-1's, in a default INTEGER */
    ROLE_BUFFER,
    ROLE_NEW_MEMORY,      /* an address that the call gives */
    ROLE_DETACHED_BUFFER, /* likewise, but only mpi_f08 has a place for it */
    ROLE_OWN_VALUE,       /* the program's: a pointer in C, and an integer in Fortran */
    ROLE_CALLBACK,
    ROLE_TEXT,
    ROLE_TEXT_LENGTH, /* C's includes the null character */
    ROLE_WORDS        /* an array of strings */
} role_t;

role_t fortran_role(const function_t *function, const parameter_t *parameter);

/* A function has one form in mpif.h and the mpi module, and up to two in mpi_f08. */
typedef enum form {
    FORM_CLASSIC,
    FORM_F08,
    FORM_F08_LARGE,
    FORM_COUNT
} form_t;

bool fortran_has_form(const function_t *function, form_t form);

/* NULL if no parameter has that role. */
const parameter_t *fortran_find_role(const function_t *function, role_t role);

/* The request that the call creates, or NULL. */
const parameter_t *fortran_new_request(const function_t *function);

/* For anything that is a number, a handle or a status in C. */
const char *fortran_type(const parameter_t *parameter, form_t form);

/* For a function that returns something other than an error. */
const char *fortran_result_type(const function_t *function);

/* The name of the procedure, such as MPI_Send or MPI_Send_c_f08ts, and that for profilers. */
char *fortran_specific(const function_t *function, form_t form);
char *fortran_profiled(const char *specific);

/* gfortran's symbol for an external procedure. */
char *fortran_symbol(const char *name);

/* Exports a symbol under a second name. */
void fortran_alias(const char *symbol, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Exports a procedure of mpif.h as any compiler may spell it, and for profilers. */
void fortran_alias_spellings(const char *name, const char *symbol);

/* MPI_Comm and the others, up to a NULL. */
extern const char *const fortran_handle_types[];

/* The C functions that Fortran calls, but for those in the folder fortran/. */
void write_fortran_bindings(const GArray *table);

/* mpif.h, and the constants of both modules. */
void write_fortran_constants(const GArray *table, const char *header);

/* The interfaces of both modules' procedures. */
void write_fortran_procedures(const GArray *table);

/* The interfaces of the procedures that a program of mpi_f08 gives to MPI. */
void write_fortran_callbacks(void);

/* The derived types of handles, and their operators. */
void write_fortran_handles(void);

/* The aliases of procedures that are not in the table. */
void write_fortran_own_names(void);
