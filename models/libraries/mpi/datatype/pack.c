/* MPI_Pack and its relatives. */
#include "models/hardware/nic/port.h"
#include "models/libraries/mpi/comm/comm.h"
#include "models/libraries/mpi/datatype/buffer.h"

#include <string.h>

static int check_room(size_t bytes, MPI_Aint position, MPI_Aint size)
{
    REQUIRE(position >= 0 && position <= size && bytes <= (size_t)(size - position),
            MPI_ERR_TRUNCATE, "%zu bytes at position %ld do not fit in a buffer of %ld", bytes,
            position, size);
    memory_charge_copy(bytes);
    return MPI_SUCCESS;
}

int MPI_Pack(const void *inbuf, int incount, MPI_Datatype datatype, void *outbuf, int outsize,
             int *position, MPI_Comm comm)
{
    ENTER();
    USE_COMM(context, comm);
    REQUIRE_POINTER(position);
    buffer_t buffer;
    TRY(buffer_describe(inbuf, incount, datatype, &buffer));
    TRY(check_room(buffer.size, *position, outsize));
    datatype_pack(buffer.type, inbuf, address_plus(outbuf, *position), buffer.size);
    *position += (int)buffer.size;
    return MPI_SUCCESS;
}

int MPI_Unpack(const void *inbuf, int insize, int *position, void *outbuf, int outcount,
               MPI_Datatype datatype, MPI_Comm comm)
{
    ENTER();
    USE_COMM(context, comm);
    REQUIRE_POINTER(position);
    buffer_t buffer;
    TRY(buffer_describe(outbuf, outcount, datatype, &buffer));
    TRY(check_room(buffer.size, *position, insize));
    datatype_unpack(buffer.type, outbuf, address_plus(inbuf, *position), buffer.size);
    *position += (int)buffer.size;
    return MPI_SUCCESS;
}

int MPI_Pack_size(int incount, MPI_Datatype datatype, MPI_Comm comm, int *size)
{
    ENTER();
    USE_COMM(context, comm);
    USE_TYPE(type, datatype);
    REQUIRE_POINTER(size);
    REQUIRE_COUNT(incount);
    *size = incount * type->size <= G_MAXINT ? (int)(incount * type->size) : MPI_UNDEFINED;
    return MPI_SUCCESS;
}

/* external32 is big-endian, with a long of 4 bytes and a wide character of 2. */
typedef struct converter {
    visitor_t visitor;
    const void *base;
    unsigned char *packed; /* NULL to only measure */
    MPI_Aint bytes;
    bool is_packing;
    const char *unsupported;
} converter_t;

static void convert_number(const converter_t *converter, unsigned char *native, size_t native_bytes,
                           size_t external_bytes, bool is_signed)
{
    unsigned char *external = converter->packed + converter->bytes;
    if (!converter->is_packing) {
        memset(native, is_signed && external[0] > INT8_MAX ? UINT8_MAX : 0, native_bytes);
    }
    for (size_t i = 0; i < external_bytes; i++) {
        if (converter->is_packing) {
            external[external_bytes - 1 - i] = native[i];
        } else {
            native[i] = external[external_bytes - 1 - i];
        }
    }
}

static bool convert_block(visitor_t *visitor, MPI_Aint offset, size_t bytes, const datatype_t *type)
{
    converter_t *converter = CONTAINER_OF(visitor, converter_t, visitor);
    size_t native_bytes = (size_t)type->alignment; /* half of a complex number */
    bool is_halved =
        type->handle == MPI_LONG || type->handle == MPI_UNSIGNED_LONG || type->handle == MPI_WCHAR;
    size_t external_bytes = is_halved ? native_bytes / 2 : native_bytes;
    if (type->scalar == SCALAR_LONG_DOUBLE || type->scalar == SCALAR_LONG_DOUBLE_COMPLEX) {
        converter->unsupported = type->name;
        return false;
    }
    for (size_t done = 0; done < bytes; done += native_bytes) {
        if (converter->packed != NULL) {
            convert_number(converter, (unsigned char *)address_plus(converter->base, offset) + done,
                           native_bytes, external_bytes, type->handle == MPI_LONG);
        }
        converter->bytes += (MPI_Aint)external_bytes;
    }
    return true;
}

int MPI_Pack_external_size(const char *datarep, int incount, MPI_Datatype datatype, MPI_Aint *size)
{
    ENTER();
    USE_TYPE(type, datatype);
    REQUIRE_POINTER(size);
    REQUIRE_COUNT(incount);
    REQUIRE(strcmp(datarep, "external32") == 0, MPI_ERR_UNSUPPORTED_DATAREP,
            "'%s' is not external32", datarep);
    converter_t converter = {.visitor = {convert_block, true}};
    REQUIRE(datatype_walk(type, 1, 0, &converter.visitor), MPI_ERR_UNSUPPORTED_DATAREP,
            "%s cannot be converted to external32", converter.unsupported);
    *size = incount * converter.bytes;
    return MPI_SUCCESS;
}

static int convert(const char *datarep, int count, MPI_Datatype datatype, converter_t converter,
                   MPI_Aint size, MPI_Aint *position)
{
    REQUIRE_POINTER(position);
    MPI_Aint bytes = 0;
    TRY(MPI_Pack_external_size(datarep, count, datatype, &bytes));
    TRY(check_room((size_t)bytes, *position, size));
    converter.visitor = (visitor_t){convert_block, true};
    converter.bytes = *position;
    datatype_walk(datatype_find(datatype), count, 0, &converter.visitor);
    *position += bytes;
    return MPI_SUCCESS;
}

int MPI_Pack_external(const char *datarep, const void *inbuf, int incount, MPI_Datatype datatype,
                      void *outbuf, MPI_Aint outsize, MPI_Aint *position)
{
    ENTER();
    return convert(datarep, incount, datatype,
                   (converter_t){.base = inbuf, .packed = outbuf, .is_packing = true}, outsize,
                   position);
}

int MPI_Unpack_external(const char *datarep, const void *inbuf, MPI_Aint insize, MPI_Aint *position,
                        void *outbuf, int outcount, MPI_Datatype datatype)
{
    ENTER();
    return convert(datarep, outcount, datatype,
                   (converter_t){.base = outbuf, .packed = (unsigned char *)inbuf}, insize,
                   position);
}
