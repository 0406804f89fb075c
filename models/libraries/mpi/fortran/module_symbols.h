/* What gfortran would emit for the modules' constants and types, under the names of MPICH's. */
#pragma once

#include "models/libraries/mpi/fortran/binding.h"

#define FORTRAN_CONSTANT(name, value)                                                              \
    FORTRAN_BINDING const int __mpi_f08_compile_constants_MOD_##name = (value)

/* A polymorphic value points to its type's table. */
typedef struct type_table {
    int hash;
    size_t size;
    const void *parent, *initial;
    void (*copy)(const void *from, void *to);
    const void *finalizer, *deallocator;
} type_table_t;

#define FORTRAN_TYPE(module, name, c_type, hash)                                                   \
    FORTRAN_BINDING const c_type __##module##_MOD___def_init_##module##_##name;                    \
    FORTRAN_BINDING void __##module##_MOD___copy_##module##_##name(const void *from, void *to)     \
    {                                                                                              \
        *(c_type *)to = *(const c_type *)from;                                                     \
    }                                                                                              \
    FORTRAN_BINDING const type_table_t __##module##_MOD___vtab_##module##_##name = {               \
        hash, sizeof(c_type), .initial = &__##module##_MOD___def_init_##module##_##name,           \
        .copy = __##module##_MOD___copy_##module##_##name};
