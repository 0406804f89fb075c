#include "models/libraries/mpi/datatype/datatype.h"
#include "models/libraries/mpi/p2p/request.h"

#include <string.h>

static void set_bytes(MPI_Status *status, size_t bytes, bool is_cancelled)
{
    status->count_lo = (int)(uint32_t)bytes;
    status->count_hi_and_cancelled = (int)(bytes >> 32 << 1 | is_cancelled);
}

static MPI_Count bytes_of(const MPI_Status *status)
{
    return (MPI_Count)((uint32_t)status->count_hi_and_cancelled >> 1) << 32 |
           (uint32_t)status->count_lo;
}

static bool is_cancelled(const MPI_Status *status)
{
    return (status->count_hi_and_cancelled & 1) != 0;
}

void status_set(MPI_Status *status, int source, int tag, size_t bytes)
{
    if (status_is_wanted(status)) {
        status->MPI_SOURCE = source;
        status->MPI_TAG = tag;
        set_bytes(status, bytes, false);
    }
}

void status_set_empty(MPI_Status *status)
{
    status_set(status, MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
    if (status_is_wanted(status)) {
        status->MPI_ERROR = MPI_SUCCESS;
    }
}

#define REQUIRE_STATUS(status)                                                                     \
    REQUIRE(status_is_wanted(status), MPI_ERR_ARG, "the status is null or MPI_STATUS_IGNORE")

int MPI_Get_count_c(const MPI_Status *status, MPI_Datatype datatype, MPI_Count *count)
{
    ENTER_QUERY();
    USE_TYPE(type, datatype);
    REQUIRE_STATUS(status);
    REQUIRE_POINTER(count);
    MPI_Count bytes = bytes_of(status);
    *count = type->size == 0           ? (bytes == 0 ? 0 : MPI_UNDEFINED)
             : bytes % type->size == 0 ? bytes / type->size
                                       : MPI_UNDEFINED;
    return MPI_SUCCESS;
}

int MPI_Get_elements_c(const MPI_Status *status, MPI_Datatype datatype, MPI_Count *count)
{
    ENTER();
    USE_TYPE(type, datatype);
    REQUIRE_STATUS(status);
    REQUIRE_POINTER(count);
    *count = datatype_elements_in(type, bytes_of(status));
    return MPI_SUCCESS;
}

int MPI_Status_set_elements_c(MPI_Status *status, MPI_Datatype datatype, MPI_Count count)
{
    ENTER();
    USE_TYPE(type, datatype);
    REQUIRE_STATUS(status);
    REQUIRE_COUNT(count);
    set_bytes(status, (size_t)datatype_bytes_of(type, count), is_cancelled(status));
    return MPI_SUCCESS;
}

int MPI_Test_cancelled(const MPI_Status *status, int *flag)
{
    ENTER();
    REQUIRE_STATUS(status);
    REQUIRE_POINTER(flag);
    *flag = is_cancelled(status);
    return MPI_SUCCESS;
}

int MPI_Status_set_cancelled(MPI_Status *status, int flag)
{
    ENTER();
    REQUIRE_STATUS(status);
    set_bytes(status, (size_t)bytes_of(status), flag != 0);
    return MPI_SUCCESS;
}

#define DEFINE_FIELD_CALLS(name, field)                                                            \
    int MPI_Status_get_##name(const MPI_Status *status, int *name)                                 \
    {                                                                                              \
        ENTER();                                                                                   \
        REQUIRE_STATUS(status);                                                                    \
        REQUIRE_POINTER(name);                                                                     \
        *name = status->field;                                                                     \
        return MPI_SUCCESS;                                                                        \
    }                                                                                              \
    int MPI_Status_set_##name(MPI_Status *status, int name)                                        \
    {                                                                                              \
        ENTER();                                                                                   \
        REQUIRE_STATUS(status);                                                                    \
        status->field = name;                                                                      \
        return MPI_SUCCESS;                                                                        \
    }

DEFINE_FIELD_CALLS(source, MPI_SOURCE)
DEFINE_FIELD_CALLS(tag, MPI_TAG)
DEFINE_FIELD_CALLS(error, MPI_ERROR)

/* A status is the same five integers in every language. */
#define DEFINE_CONVERSION(name, from_type, to_type)                                                \
    int name(const from_type *from, to_type *to)                                                   \
    {                                                                                              \
        ENTER_ANY_TIME();                                                                          \
        REQUIRE_STATUS((const MPI_Status *)from);                                                  \
        REQUIRE_STATUS((MPI_Status *)to);                                                          \
        memcpy(to, from, sizeof(MPI_Status));                                                      \
        return MPI_SUCCESS;                                                                        \
    }

DEFINE_CONVERSION(MPI_Status_c2f, MPI_Status, MPI_Fint)
DEFINE_CONVERSION(MPI_Status_f2c, MPI_Fint, MPI_Status)
DEFINE_CONVERSION(MPI_Status_c2f08, MPI_Status, MPI_F08_status)
DEFINE_CONVERSION(MPI_Status_f082c, MPI_F08_status, MPI_Status)
DEFINE_CONVERSION(MPI_Status_f2f08, MPI_Fint, MPI_F08_status)
DEFINE_CONVERSION(MPI_Status_f082f, MPI_F08_status, MPI_Fint)
