/* The types of each family of SHMEM's calls. Programs include shmem.h instead. */
#ifndef ORRERY_SHMEM_TYPES_H
#define ORRERY_SHMEM_TYPES_H

#pragma GCC system_header

/* Expands X(part of the name, C type) for each row of the table ORRERY_SHMEM_<table>. A part begins
 * with an underscore, so that a program's macro such as `size` or `uint` leaves it alone. */
#define ORRERY_SHMEM_EACH(table, X) ORRERY_SHMEM_##table(ORRERY_SHMEM_ROW, X)
#define ORRERY_SHMEM_ROW(X, name, type) X(name, type)

/* clang-format off */
/* C's own types, which the generic calls choose among. */
#define ORRERY_SHMEM_C_COUNTERS(X, a)                                                              \
    X(a, _int, int) X(a, _long, long) X(a, _longlong, long long)                                   \
    X(a, _uint, unsigned) X(a, _ulong, unsigned long) X(a, _ulonglong, unsigned long long)
#define ORRERY_SHMEM_C_FLAGS(X, a)                                                                 \
    ORRERY_SHMEM_C_COUNTERS(X, a) X(a, _short, short) X(a, _ushort, unsigned short)
#define ORRERY_SHMEM_C_INTEGERS(X, a)                                                              \
    ORRERY_SHMEM_C_FLAGS(X, a)                                                                     \
    X(a, _char, char) X(a, _schar, signed char) X(a, _uchar, unsigned char)
#define ORRERY_SHMEM_FLOATS(X, a) X(a, _float, float) X(a, _double, double)
#define ORRERY_SHMEM_REALS(X, a) ORRERY_SHMEM_FLOATS(X, a) X(a, _longdouble, long double)
#define ORRERY_SHMEM_COMPLEXES(X, a)                                                               \
    X(a, _complexf, float _Complex) X(a, _complexd, double _Complex)
#define ORRERY_SHMEM_C_ATOMICS(X, a) ORRERY_SHMEM_C_COUNTERS(X, a) ORRERY_SHMEM_FLOATS(X, a)
#define ORRERY_SHMEM_C_TYPES(X, a) ORRERY_SHMEM_C_INTEGERS(X, a) ORRERY_SHMEM_REALS(X, a)

/* The same, with the other names that those types have. */
#define ORRERY_SHMEM_WIDE_NAMES(X, a)                                                              \
    X(a, _int32, int32_t) X(a, _int64, int64_t) X(a, _ptrdiff, ptrdiff_t)                          \
    X(a, _uint32, uint32_t) X(a, _uint64, uint64_t) X(a, _size, size_t)
#define ORRERY_SHMEM_COUNTERS(X, a) ORRERY_SHMEM_C_COUNTERS(X, a) ORRERY_SHMEM_WIDE_NAMES(X, a)
#define ORRERY_SHMEM_FLAGS(X, a) ORRERY_SHMEM_C_FLAGS(X, a) ORRERY_SHMEM_WIDE_NAMES(X, a)
#define ORRERY_SHMEM_INTEGERS(X, a)                                                                \
    ORRERY_SHMEM_C_INTEGERS(X, a) ORRERY_SHMEM_WIDE_NAMES(X, a)                                    \
    X(a, _int8, int8_t) X(a, _int16, int16_t) X(a, _uint8, uint8_t) X(a, _uint16, uint16_t)
#define ORRERY_SHMEM_ATOMICS(X, a) ORRERY_SHMEM_COUNTERS(X, a) ORRERY_SHMEM_FLOATS(X, a)
#define ORRERY_SHMEM_TYPES(X, a) ORRERY_SHMEM_INTEGERS(X, a) ORRERY_SHMEM_REALS(X, a)

/* The untyped calls, as the end of the name and the bytes in an element. Cray's calls without a
 * size move words. */
#define ORRERY_SHMEM_WORDS(X, a) X(a, 32, 4) X(a, 64, 8) X(a, , 8)
#define ORRERY_SHMEM_SIZES(X, a) X(a, 8, 1) X(a, 16, 2) ORRERY_SHMEM_WORDS(X, a) X(a, 128, 16)
/* clang-format on */

/* The parameters that several calls share. */
#define ORRERY_SHMEM_MOVE(type) type *dest, const type *source, size_t nelems
#define ORRERY_SHMEM_STRIDED(type)                                                                 \
    type *dest, const type *source, ptrdiff_t dst, ptrdiff_t sst, size_t nelems
#define ORRERY_SHMEM_SIGNAL uint64_t *sig_addr, uint64_t signal, int sig_op
#define ORRERY_SHMEM_SET int PE_start, int logPE_stride, int PE_size
#define ORRERY_SHMEM_REDUCE(type) shmem_team_t team, type *dest, const type *source, size_t nreduce
#define ORRERY_SHMEM_TO_ALL(type)                                                                  \
    type *dest, const type *source, int nreduce, ORRERY_SHMEM_SET, type *pWrk, long *pSync

#endif
