/* Puts and gets. A strided one is an operation for each element, with all under way at once. */
#include "models/libraries/shmem/access.h"

#include "models/libraries/shmem/symmetric.h"

void access_check_local(const char *argument, const void *address, size_t bytes)
{
    if (address == NULL && bytes > 0) {
        pe_fail("%s is a null pointer", argument);
    }
}

void access_copy(void *dest, const void *source, size_t bytes)
{
    access_check_local("source", source, bytes);
    remote_copy(rank_self(), dest, source, bytes);
}

void access_put(void *dest, const void *source, size_t bytes, int pe)
{
    pe_check(pe);
    access_check_local("source", source, bytes);
    if (bytes > 0) {
        pe_count(bytes);
        remote_put(pe, symmetric_to_write("dest", dest, bytes, pe), source, bytes);
    }
}

static void start_get(void *dest, const void *source, size_t bytes, int pe)
{
    pe_check(pe);
    access_check_local("dest", dest, bytes);
    if (bytes > 0) {
        pe_count(bytes);
        remote_start_get(pe, dest, symmetric_to_read("source", source, bytes, pe), bytes);
    }
}

void access_get(void *dest, const void *source, size_t bytes, int pe)
{
    start_get(dest, source, bytes, pe);
    remote_finish_gets();
}

/* From the start of the first element to the end of the last. */
static size_t span(ptrdiff_t stride, size_t elements, size_t size)
{
    if (stride < 1) {
        pe_fail("a stride is %td, but must be at least 1", stride);
    }
    return elements > 0 ? pe_bytes(pe_bytes(elements - 1, (size_t)stride) + 1, size) : 0;
}

static void move_strided(bool is_put, void *dest, const void *source, ptrdiff_t dest_stride,
                         ptrdiff_t source_stride, size_t elements, size_t size, int pe)
{
    size_t dest_span = span(dest_stride, elements, size);
    size_t source_span = span(source_stride, elements, size);
    pe_check(pe);
    if (is_put) {
        symmetric_to_write("dest", dest, dest_span, pe);
    } else {
        symmetric_to_read("source", source, source_span, pe);
    }
    for (size_t i = 0; i < elements; i++) {
        if (is_put) {
            access_put((char *)dest + i * (size_t)dest_stride * size,
                       (const char *)source + i * (size_t)source_stride * size, size, pe);
        } else {
            start_get((char *)dest + i * (size_t)dest_stride * size,
                      (const char *)source + i * (size_t)source_stride * size, size, pe);
        }
    }
    if (!is_put) {
        remote_finish_gets();
    }
}

/* The names are in brackets because some are also generic macros. */
#define DEFINE_MOVE(call, move, type, size)                                                        \
    void(call)(type * dest, const type *source, size_t nelems, int pe)                             \
    {                                                                                              \
        PE_ENTER();                                                                                \
        move(dest, source, pe_bytes(nelems, size), pe);                                            \
    }

#define DEFINE_CONTIGUOUS(put, get, type, size)                                                    \
    DEFINE_MOVE(put, access_put, type, size)                                                       \
    DEFINE_MOVE(get, access_get, type, size)                                                       \
    DEFINE_MOVE(put##_nbi, access_put, type, size)                                                 \
    DEFINE_MOVE(get##_nbi, start_get, type, size)

#define DEFINE_STRIDED(call, is_put, type, size)                                                   \
    void(call)(type * dest, const type *source, ptrdiff_t dst, ptrdiff_t sst, size_t nelems,       \
               int pe)                                                                             \
    {                                                                                              \
        PE_ENTER();                                                                                \
        move_strided(is_put, dest, source, dst, sst, nelems, size, pe);                            \
    }

#define DEFINE_TYPED(name, type)                                                                   \
    DEFINE_CONTIGUOUS(shmem_##name##_put, shmem_##name##_get, type, sizeof(type))                  \
    DEFINE_STRIDED(shmem_##name##_iput, true, type, sizeof(type))                                  \
    DEFINE_STRIDED(shmem_##name##_iget, false, type, sizeof(type))                                 \
    void shmem_##name##_p(type *dest, type value, int pe)                                          \
    {                                                                                              \
        PE_ENTER();                                                                                \
        access_put(dest, &value, sizeof value, pe);                                                \
    }                                                                                              \
    type shmem_##name##_g(const type *source, int pe)                                              \
    {                                                                                              \
        PE_ENTER();                                                                                \
        type value = 0;                                                                            \
        access_get(&value, source, sizeof value, pe);                                              \
        return value;                                                                              \
    }

#define DEFINE_SIZED(bits, bytes)                                                                  \
    DEFINE_CONTIGUOUS(shmem_put##bits, shmem_get##bits, void, bytes)                               \
    DEFINE_STRIDED(shmem_iput##bits, true, void, bytes)                                            \
    DEFINE_STRIDED(shmem_iget##bits, false, void, bytes)

ORRERY_SHMEM_TYPES(DEFINE_TYPED)
ORRERY_SHMEM_SIZES(DEFINE_SIZED)
DEFINE_CONTIGUOUS(shmem_putmem, shmem_getmem, void, 1)
