#include "models/libraries/mpi/datatype/external32.h"

#include <string.h>

/* A long double is the x87's 80 bits in memory, and IEEE's 128 outside. */
__extension__ typedef __float128 quadruple_t;

enum {
    X87_BYTES = 10
};

/* A long has 4 bytes, and a wide character 2. They keep their low ones. */
static bool is_halved(const datatype_t *element)
{
    return element->handle == MPI_LONG || element->handle == MPI_UNSIGNED_LONG ||
           element->handle == MPI_WCHAR;
}

MPI_Count external32_size(const datatype_t *type)
{
    MPI_Count size = type->run_count > 0 ? 0 : is_halved(type) ? type->size / 2 : type->size;
    MPI_Count item_size = 0;
    for (size_t i = 0; i < type->run_count; i++) {
        const run_t *run = &type->runs[i];
        if (i == 0 || run->item != run[-1].item) {
            item_size = external32_size(run->item);
        }
        size += run->count * run->length * item_size;
    }
    return size;
}

static void copy_reversed(char *to, const char *from, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++) {
        to[i] = from[bytes - 1 - i];
    }
}

static bool is_x87(const datatype_t *element)
{
    return element->scalar == SCALAR_LONG_DOUBLE || element->scalar == SCALAR_LONG_DOUBLE_COMPLEX;
}

static void pack_number(const datatype_t *element, const char *native, char *external, size_t bytes)
{
    if (is_x87(element)) {
        long double value = 0;
        memcpy(&value, native, X87_BYTES);
        quadruple_t wide = (quadruple_t)value;
        copy_reversed(external, (const char *)&wide, sizeof wide);
    } else {
        copy_reversed(external, native, bytes);
    }
}

static void unpack_number(const datatype_t *element, char *native, const char *external,
                          size_t bytes)
{
    copy_reversed(native, external, bytes);
    if (is_x87(element)) {
        quadruple_t wide = 0;
        memcpy(&wide, native, sizeof wide);
        long double value = (long double)wide;
        memset(native, 0, sizeof value);
        memcpy(native, &value, X87_BYTES);
    } else if (is_halved(element)) {
        bool is_negative = element->handle == MPI_LONG && (signed char)external[0] < 0;
        memset(native + bytes, is_negative ? UINT8_MAX : 0, bytes);
    }
}

typedef struct converter {
    visitor_t visitor;
    const void *base;
    char *packed;
    size_t bytes_left;
    bool is_packing;
} converter_t;

static bool convert_block(visitor_t *visitor, MPI_Aint offset, size_t bytes,
                          const datatype_t *element)
{
    converter_t *converter = CONTAINER_OF(visitor, converter_t, visitor);
    size_t native_bytes = (size_t)element->alignment; /* half of a complex number */
    size_t external_bytes = is_halved(element) ? native_bytes / 2 : native_bytes;
    size_t numbers = MIN(bytes / native_bytes, converter->bytes_left / external_bytes);
    char *native = address_plus(converter->base, offset);
    char *external = converter->packed;
    for (size_t i = 0; i < numbers; i++, native += native_bytes, external += external_bytes) {
        if (converter->is_packing) {
            pack_number(element, native, external, external_bytes);
        } else {
            unpack_number(element, native, external, external_bytes);
        }
    }
    converter->packed = external;
    converter->bytes_left -= numbers * external_bytes;
    return converter->bytes_left > 0;
}

static void convert(const datatype_t *type, converter_t converter)
{
    MPI_Count size = external32_size(type);
    if (size > 0) {
        datatype_walk(type, ((MPI_Count)converter.bytes_left + size - 1) / size, 0,
                      &converter.visitor);
    }
}

void external32_pack(const datatype_t *type, const void *from, void *packed, size_t bytes)
{
    convert(type, (converter_t){{convert_block, true}, from, packed, bytes, true});
}

void external32_unpack(const datatype_t *type, void *to, const void *packed, size_t bytes)
{
    convert(type, (converter_t){{convert_block, true}, to, (char *)packed, bytes, false});
}
