/* The datatypes that match Fortran's kinds, by size or by precision and range, in gfortran. */
#include "models/libraries/mpi/datatype/datatype.h"

static const struct kind {
    int typeclass;
    MPI_Datatype datatype;
    int precision, range;
} kinds[] = {{MPI_TYPECLASS_INTEGER, MPI_INTEGER1, 0, 2},
             {MPI_TYPECLASS_INTEGER, MPI_INTEGER2, 0, 4},
             {MPI_TYPECLASS_INTEGER, MPI_INTEGER4, 0, 9},
             {MPI_TYPECLASS_INTEGER, MPI_INTEGER8, 0, 18},
             {MPI_TYPECLASS_INTEGER, MPI_INTEGER16, 0, 38},
             {MPI_TYPECLASS_REAL, MPI_REAL4, 6, 37},
             {MPI_TYPECLASS_REAL, MPI_REAL8, 15, 307},
             {MPI_TYPECLASS_REAL, MPI_LONG_DOUBLE, 18, 4931},
             {MPI_TYPECLASS_REAL, MPI_REAL16, 33, 4931},
             {MPI_TYPECLASS_COMPLEX, MPI_COMPLEX8, 6, 37},
             {MPI_TYPECLASS_COMPLEX, MPI_COMPLEX16, 15, 307},
             {MPI_TYPECLASS_COMPLEX, MPI_C_LONG_DOUBLE_COMPLEX, 18, 4931},
             {MPI_TYPECLASS_COMPLEX, MPI_COMPLEX32, 33, 4931}};

/* Two kinds of real have 16 bytes, and REAL*16 is the later one. */
int MPI_Type_match_size(int typeclass, int size, MPI_Datatype *datatype)
{
    ENTER();
    REQUIRE_POINTER(datatype);
    for (size_t i = G_N_ELEMENTS(kinds); i-- > 0;) {
        if (kinds[i].typeclass == typeclass && datatype_find(kinds[i].datatype)->size == size) {
            *datatype = kinds[i].datatype;
            return MPI_SUCCESS;
        }
    }
    return RAISE(MPI_ERR_ARG, "no type of class %d has %d bytes", typeclass, size);
}

/* It counts as predefined: it has a name, though an empty one, and so is never freed. */
static MPI_Datatype define(const struct kind *kind, int combiner, int p, int r)
{
    datatype_t *type = datatype_of_run((run_t){0, 0, 1, 1, datatype_find(kind->datatype)});
    type->name = "";
    type->handle = handle_new(HANDLE_TYPE, type);
    type->is_committed = true;
    type->recipe.combiner = combiner;
    recipe_add(type, RECIPE_INTEGERS, NUMBERS(&p), combiner != MPI_COMBINER_F90_INTEGER);
    recipe_add(type, RECIPE_INTEGERS, NUMBERS(&r), 1);
    return type->handle;
}

/* The same arguments always give the same handle. */
static int select_kind(int typeclass, int combiner, int p, int r, MPI_Datatype *newtype)
{
    REQUIRE_POINTER(newtype);
    REQUIRE(p != MPI_UNDEFINED || r != MPI_UNDEFINED, MPI_ERR_ARG, "give a precision or a range");
    const struct kind *kind = kinds;
    while (kind->typeclass != typeclass || kind->precision < p || kind->range < r) {
        kind++;
        REQUIRE(kind < kinds + G_N_ELEMENTS(kinds), MPI_ERR_ARG,
                "no kind has that precision and range");
    }
    mpi_rank_t *self = mpi_self();
    if (self->fortran_kinds == NULL) {
        self->fortran_kinds = g_hash_table_new(g_str_hash, g_str_equal);
    }
    g_autofree char *key = g_strdup_printf("%d %d %d", typeclass, p, r);
    if (!g_hash_table_contains(self->fortran_kinds, key)) {
        g_hash_table_insert(self->fortran_kinds, g_strdup(key),
                            GINT_TO_POINTER(define(kind, combiner, p, r)));
    }
    *newtype = GPOINTER_TO_INT(g_hash_table_lookup(self->fortran_kinds, key));
    return MPI_SUCCESS;
}

int MPI_Type_create_f90_integer(int r, MPI_Datatype *newtype)
{
    ENTER();
    return select_kind(MPI_TYPECLASS_INTEGER, MPI_COMBINER_F90_INTEGER, MPI_UNDEFINED, r, newtype);
}

int MPI_Type_create_f90_real(int p, int r, MPI_Datatype *newtype)
{
    ENTER();
    return select_kind(MPI_TYPECLASS_REAL, MPI_COMBINER_F90_REAL, p, r, newtype);
}

int MPI_Type_create_f90_complex(int p, int r, MPI_Datatype *newtype)
{
    ENTER();
    return select_kind(MPI_TYPECLASS_COMPLEX, MPI_COMBINER_F90_COMPLEX, p, r, newtype);
}
