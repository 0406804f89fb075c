#include "models/libraries/mpi/datatype/datatype.h"
#include "models/libraries/mpi/p2p/request.h"

#include <string.h>

void status_set(MPI_Status *status, int source, int tag, size_t bytes)
{
    if (status != MPI_STATUS_IGNORE) {
        status->MPI_SOURCE = source;
        status->MPI_TAG = tag;
        status->orrery_cancelled = 0;
        memcpy(status->orrery_bytes, &bytes, sizeof bytes);
    }
}

void status_set_empty(MPI_Status *status)
{
    status_set(status, MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
    if (status != MPI_STATUS_IGNORE) {
        status->MPI_ERROR = MPI_SUCCESS;
    }
}

static MPI_Count bytes_of(const MPI_Status *status)
{
    MPI_Count bytes = 0;
    memcpy(&bytes, status->orrery_bytes, sizeof bytes);
    return bytes;
}

static int narrowed(MPI_Count count)
{
    return count <= G_MAXINT ? (int)count : MPI_UNDEFINED;
}

int MPI_Get_count(const MPI_Status *status, MPI_Datatype datatype, int *count)
{
    ENTER();
    USE_TYPE(type, datatype);
    REQUIRE_POINTER(status);
    REQUIRE_POINTER(count);
    MPI_Count bytes = bytes_of(status);
    *count = type->size == 0           ? 0
             : bytes % type->size == 0 ? narrowed(bytes / type->size)
                                       : MPI_UNDEFINED;
    return MPI_SUCCESS;
}

int MPI_Get_elements_x(const MPI_Status *status, MPI_Datatype datatype, MPI_Count *count)
{
    ENTER();
    USE_TYPE(type, datatype);
    REQUIRE_POINTER(status);
    REQUIRE_POINTER(count);
    *count = datatype_elements_in(type, bytes_of(status));
    return MPI_SUCCESS;
}

int MPI_Get_elements(const MPI_Status *status, MPI_Datatype datatype, int *count)
{
    ENTER();
    REQUIRE_POINTER(count);
    MPI_Count elements = 0;
    TRY(MPI_Get_elements_x(status, datatype, &elements));
    *count = narrowed(elements);
    return MPI_SUCCESS;
}

int MPI_Status_set_elements_x(MPI_Status *status, MPI_Datatype datatype, MPI_Count count)
{
    ENTER();
    USE_TYPE(type, datatype);
    REQUIRE_POINTER(status);
    REQUIRE_COUNT(count);
    MPI_Count bytes = datatype_bytes_of(type, count);
    memcpy(status->orrery_bytes, &bytes, sizeof bytes);
    return MPI_SUCCESS;
}

int MPI_Status_set_elements(MPI_Status *status, MPI_Datatype datatype, int count)
{
    ENTER();
    return MPI_Status_set_elements_x(status, datatype, count);
}

int MPI_Test_cancelled(const MPI_Status *status, int *flag)
{
    ENTER();
    REQUIRE_POINTER(status);
    REQUIRE_POINTER(flag);
    *flag = status->orrery_cancelled != 0;
    return MPI_SUCCESS;
}

int MPI_Status_set_cancelled(MPI_Status *status, int flag)
{
    ENTER();
    REQUIRE_POINTER(status);
    status->orrery_cancelled = flag != 0;
    return MPI_SUCCESS;
}

int MPI_Status_c2f(const MPI_Status *c_status, MPI_Fint *f_status)
{
    memcpy(f_status, c_status, sizeof *c_status);
    return MPI_SUCCESS;
}

int MPI_Status_f2c(const MPI_Fint *f_status, MPI_Status *c_status)
{
    memcpy(c_status, f_status, sizeof *c_status);
    return MPI_SUCCESS;
}
