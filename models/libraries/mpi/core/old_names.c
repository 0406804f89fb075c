/* Earlier names of calls that the standard has renamed. */
#include "models/libraries/mpi/core/rank.h"

int MPI_Errhandler_create(MPI_Comm_errhandler_function *handler_fn, MPI_Errhandler *errhandler)
{
    ENTER();
    return MPI_Comm_create_errhandler(handler_fn, errhandler);
}

int MPI_Errhandler_set(MPI_Comm comm, MPI_Errhandler errhandler)
{
    ENTER();
    return MPI_Comm_set_errhandler(comm, errhandler);
}

int MPI_Errhandler_get(MPI_Comm comm, MPI_Errhandler *errhandler)
{
    ENTER();
    return MPI_Comm_get_errhandler(comm, errhandler);
}

int MPI_Keyval_create(MPI_Copy_function *copy_fn, MPI_Delete_function *delete_fn, int *keyval,
                      void *extra_state)
{
    ENTER();
    return MPI_Comm_create_keyval(copy_fn, delete_fn, keyval, extra_state);
}

int MPI_Keyval_free(int *keyval)
{
    ENTER();
    return MPI_Comm_free_keyval(keyval);
}

int MPI_Attr_put(MPI_Comm comm, int keyval, void *attribute_val)
{
    ENTER();
    return MPI_Comm_set_attr(comm, keyval, attribute_val);
}

int MPI_Attr_get(MPI_Comm comm, int keyval, void *attribute_val, int *flag)
{
    ENTER();
    return MPI_Comm_get_attr(comm, keyval, attribute_val, flag);
}

int MPI_Attr_delete(MPI_Comm comm, int keyval)
{
    ENTER();
    return MPI_Comm_delete_attr(comm, keyval);
}

int MPI_Type_hvector(int count, int blocklength, MPI_Aint stride, MPI_Datatype oldtype,
                     MPI_Datatype *newtype)
{
    ENTER();
    return MPI_Type_create_hvector(count, blocklength, stride, oldtype, newtype);
}

int MPI_Type_hindexed(int count, const int *blocklengths, const MPI_Aint *displacements,
                      MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    ENTER();
    return MPI_Type_create_hindexed(count, blocklengths, displacements, oldtype, newtype);
}

int MPI_Type_struct(int count, const int *blocklengths, const MPI_Aint *displacements,
                    const MPI_Datatype *types, MPI_Datatype *newtype)
{
    ENTER();
    return MPI_Type_create_struct(count, blocklengths, displacements, types, newtype);
}

int MPI_Address(const void *location, MPI_Aint *address)
{
    ENTER();
    return MPI_Get_address(location, address);
}

int MPI_Get_elements_x(const MPI_Status *status, MPI_Datatype datatype, MPI_Count *count)
{
    ENTER();
    return MPI_Get_elements_c(status, datatype, count);
}

int MPI_Status_set_elements_x(MPI_Status *status, MPI_Datatype datatype, MPI_Count count)
{
    ENTER();
    return MPI_Status_set_elements_c(status, datatype, count);
}

int MPI_Type_size_x(MPI_Datatype datatype, MPI_Count *size)
{
    ENTER();
    return MPI_Type_size_c(datatype, size);
}

int MPI_Type_get_extent_x(MPI_Datatype datatype, MPI_Count *lb, MPI_Count *extent)
{
    ENTER();
    return MPI_Type_get_extent_c(datatype, lb, extent);
}

int MPI_Type_get_true_extent_x(MPI_Datatype datatype, MPI_Count *lb, MPI_Count *extent)
{
    ENTER();
    return MPI_Type_get_true_extent_c(datatype, lb, extent);
}
