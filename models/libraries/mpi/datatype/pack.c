/* MPI_Pack and its relatives. */
#include "models/hardware/nic/port.h"
#include "models/libraries/mpi/comm/comm.h"
#include "models/libraries/mpi/datatype/buffer.h"
#include "models/libraries/mpi/datatype/external32.h"

/* The part of a packed buffer that one call fills or empties. */
typedef struct stretch {
    datatype_t *type;
    char *bytes;
    size_t size;
} stretch_t;

static int measure(bool is_external, MPI_Count count, MPI_Datatype datatype, MPI_Count *size)
{
    USE_TYPE(type, datatype);
    REQUIRE_POINTER(size);
    REQUIRE_COUNT(count);
    REQUIRE(!__builtin_mul_overflow(count, is_external ? external32_size(type) : type->size, size),
            MPI_ERR_COUNT, "%lld items have more bytes than an MPI_Count can hold",
            (long long)count);
    return MPI_SUCCESS;
}

/* Checks both buffers, moves the position on, and charges for the copy. */
static int take_stretch(bool is_external, const void *address, MPI_Count count,
                        MPI_Datatype datatype, const void *packed, MPI_Count room,
                        MPI_Count *position, stretch_t *stretch)
{
    REQUIRE_POINTER(position);
    buffer_t buffer;
    MPI_Count size = 0;
    TRY(measure(is_external, count, datatype, &size));
    TRY(buffer_describe(address, count, datatype, &buffer));
    REQUIRE(room >= 0 && *position >= 0, MPI_ERR_ARG, "the size or the position is negative");
    REQUIRE(packed != NULL || size == 0, MPI_ERR_ARG, "the packed buffer is a null pointer");
    REQUIRE(size <= room - *position, MPI_ERR_TRUNCATE,
            "%lld bytes at position %lld do not fit in a buffer of %lld", (long long)size,
            (long long)*position, (long long)room);
    *stretch = (stretch_t){buffer.type, address_plus(packed, *position), (size_t)size};
    *position += size;
    memory_charge_copy(stretch->size);
    return MPI_SUCCESS;
}

int MPI_Pack_c(const void *inbuf, MPI_Count incount, MPI_Datatype datatype, void *outbuf,
               MPI_Count outsize, MPI_Count *position, MPI_Comm comm)
{
    ENTER();
    USE_COMM(context, comm);
    stretch_t stretch;
    TRY(take_stretch(false, inbuf, incount, datatype, outbuf, outsize, position, &stretch));
    datatype_pack(stretch.type, inbuf, stretch.bytes, stretch.size);
    return MPI_SUCCESS;
}

int MPI_Unpack_c(const void *inbuf, MPI_Count insize, MPI_Count *position, void *outbuf,
                 MPI_Count outcount, MPI_Datatype datatype, MPI_Comm comm)
{
    ENTER();
    USE_COMM(context, comm);
    stretch_t stretch;
    TRY(take_stretch(false, outbuf, outcount, datatype, inbuf, insize, position, &stretch));
    datatype_unpack(stretch.type, outbuf, stretch.bytes, stretch.size);
    return MPI_SUCCESS;
}

int MPI_Pack_size_c(MPI_Count incount, MPI_Datatype datatype, MPI_Comm comm, MPI_Count *size)
{
    ENTER();
    USE_COMM(context, comm);
    return measure(false, incount, datatype, size);
}

static int check_external(const char *datarep)
{
    REQUIRE_POINTER(datarep);
    REQUIRE(g_ascii_strcasecmp(datarep, "external32") == 0, MPI_ERR_UNSUPPORTED_DATAREP,
            "'%s' is not external32", datarep);
    return MPI_SUCCESS;
}

int MPI_Pack_external_c(const char *datarep, const void *inbuf, MPI_Count incount,
                        MPI_Datatype datatype, void *outbuf, MPI_Count outsize, MPI_Count *position)
{
    ENTER();
    TRY(check_external(datarep));
    stretch_t stretch;
    TRY(take_stretch(true, inbuf, incount, datatype, outbuf, outsize, position, &stretch));
    external32_pack(stretch.type, inbuf, stretch.bytes, stretch.size);
    return MPI_SUCCESS;
}

int MPI_Unpack_external_c(const char *datarep, const void *inbuf, MPI_Count insize,
                          MPI_Count *position, void *outbuf, MPI_Count outcount,
                          MPI_Datatype datatype)
{
    ENTER();
    TRY(check_external(datarep));
    stretch_t stretch;
    TRY(take_stretch(true, outbuf, outcount, datatype, inbuf, insize, position, &stretch));
    external32_unpack(stretch.type, outbuf, stretch.bytes, stretch.size);
    return MPI_SUCCESS;
}

int MPI_Pack_external_size_c(const char *datarep, MPI_Count incount, MPI_Datatype datatype,
                             MPI_Count *size)
{
    ENTER();
    TRY(check_external(datarep));
    return measure(true, incount, datatype, size);
}
