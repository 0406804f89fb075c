/* SHMEM: the C interface of OpenSHMEM 1.2, the classic Cray names, and from OpenSHMEM 1.3 the
 * fetch and set atomics, the _nbi calls and the C11 generics. See docs/shmem.md. */
#ifndef ORRERY_SHMEM_H
#define ORRERY_SHMEM_H

#pragma GCC system_header /* so that it passes under -std=c89 -pedantic */

#include <stddef.h>

#ifdef __cplusplus
extern "C++" {
#include <complex>
}
#define ORRERY_SHMEM_COMPLEX(type) std::complex<type>
extern "C" {
#else
#define ORRERY_SHMEM_COMPLEX(type) type _Complex
#endif
#pragma GCC visibility push(default)

#define SHMEM_MAJOR_VERSION 1
#define SHMEM_MINOR_VERSION 2
#define SHMEM_MAX_NAME_LEN 64
#define SHMEM_VENDOR_STRING "Orrery"

#define SHMEM_CMP_EQ 0
#define SHMEM_CMP_NE 1
#define SHMEM_CMP_GT 2
#define SHMEM_CMP_LE 3
#define SHMEM_CMP_LT 4
#define SHMEM_CMP_GE 5

#define SHMEM_SYNC_VALUE 0L
#define SHMEM_SYNC_SIZE 128
#define SHMEM_BARRIER_SYNC_SIZE SHMEM_SYNC_SIZE
#define SHMEM_BCAST_SYNC_SIZE SHMEM_SYNC_SIZE
#define SHMEM_COLLECT_SYNC_SIZE SHMEM_SYNC_SIZE
#define SHMEM_REDUCE_SYNC_SIZE SHMEM_SYNC_SIZE
#define SHMEM_REDUCE_MIN_WRKDATA_SIZE 128

/* The specification fixes these names. NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*) */
#define _SHMEM_MAJOR_VERSION SHMEM_MAJOR_VERSION
#define _SHMEM_MINOR_VERSION SHMEM_MINOR_VERSION
#define _SHMEM_MAX_NAME_LEN SHMEM_MAX_NAME_LEN
#define _SHMEM_VENDOR_STRING SHMEM_VENDOR_STRING
#define _SHMEM_CMP_EQ SHMEM_CMP_EQ
#define _SHMEM_CMP_NE SHMEM_CMP_NE
#define _SHMEM_CMP_GT SHMEM_CMP_GT
#define _SHMEM_CMP_LE SHMEM_CMP_LE
#define _SHMEM_CMP_LT SHMEM_CMP_LT
#define _SHMEM_CMP_GE SHMEM_CMP_GE
#define _SHMEM_SYNC_VALUE SHMEM_SYNC_VALUE
#define _SHMEM_BARRIER_SYNC_SIZE SHMEM_BARRIER_SYNC_SIZE
#define _SHMEM_BCAST_SYNC_SIZE SHMEM_BCAST_SYNC_SIZE
#define _SHMEM_COLLECT_SYNC_SIZE SHMEM_COLLECT_SYNC_SIZE
#define _SHMEM_REDUCE_SYNC_SIZE SHMEM_REDUCE_SYNC_SIZE
#define _SHMEM_REDUCE_MIN_WRKDATA_SIZE SHMEM_REDUCE_MIN_WRKDATA_SIZE

int _my_pe(void);
int _num_pes(void);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

/* Starting, ending and asking. */
void shmem_init(void);
void start_pes(int npes);
void shmem_finalize(void);
void shmem_global_exit(int status) __attribute__((__noreturn__));
int shmem_my_pe(void);
int shmem_n_pes(void);
int shmem_pe_accessible(int pe);
int shmem_addr_accessible(const void *addr, int pe);
void *shmem_ptr(const void *dest, int pe);
void shmem_info_get_version(int *major, int *minor);
void shmem_info_get_name(char *name);

/* The symmetric heap. All are collective. */
void *shmem_malloc(size_t size);
void *shmem_align(size_t alignment, size_t size);
void *shmem_realloc(void *ptr, size_t size);
void shmem_free(void *ptr);
void *shmalloc(size_t size);
void *shmemalign(size_t alignment, size_t size);
void *shrealloc(void *ptr, size_t size);
void shfree(void *ptr);

/* The types of each family of calls, as X(name in the call, C type). */
#define ORRERY_SHMEM_ATOMIC_INTEGERS(X) X(int, int) X(long, long) X(longlong, long long)
#define ORRERY_SHMEM_ATOMIC_TYPES(X)                                                               \
    ORRERY_SHMEM_ATOMIC_INTEGERS(X) X(float, float) X(double, double)
#define ORRERY_SHMEM_INTEGERS(X) X(short, short) ORRERY_SHMEM_ATOMIC_INTEGERS(X)
#define ORRERY_SHMEM_REALS(X) X(float, float) X(double, double) X(longdouble, long double)
#define ORRERY_SHMEM_COMPLEXES(X)                                                                  \
    X(complexf, ORRERY_SHMEM_COMPLEX(float)) X(complexd, ORRERY_SHMEM_COMPLEX(double))
#define ORRERY_SHMEM_TYPES(X) X(char, char) ORRERY_SHMEM_INTEGERS(X) ORRERY_SHMEM_REALS(X)

/* The untyped calls, as X(end of the name, bytes in an element). Without a size they move words. */
#define ORRERY_SHMEM_WORDS(X) X(32, 4) X(64, 8) X(, 8)
#define ORRERY_SHMEM_SIZES(X) X(8, 1) X(16, 2) ORRERY_SHMEM_WORDS(X) X(128, 16)

/* Puts and gets, such as shmem_double_put, shmem_int_g, shmem_iput64 and shmem_getmem. */
#define ORRERY_SHMEM_CONTIGUOUS(put, get, type)                                                    \
    void put(type *dest, const type *source, size_t nelems, int pe);                               \
    void get(type *dest, const type *source, size_t nelems, int pe);                               \
    void put##_nbi(type *dest, const type *source, size_t nelems, int pe);                         \
    void get##_nbi(type *dest, const type *source, size_t nelems, int pe);
#define ORRERY_SHMEM_STRIDED(iput, iget, type)                                                     \
    void iput(type *dest, const type *source, ptrdiff_t dst, ptrdiff_t sst, size_t nelems,         \
              int pe);                                                                             \
    void iget(type *dest, const type *source, ptrdiff_t dst, ptrdiff_t sst, size_t nelems, int pe);
#define ORRERY_SHMEM_TYPED(name, type)                                                             \
    ORRERY_SHMEM_CONTIGUOUS(shmem_##name##_put, shmem_##name##_get, type)                          \
    ORRERY_SHMEM_STRIDED(shmem_##name##_iput, shmem_##name##_iget, type)                           \
    void shmem_##name##_p(type *dest, type value, int pe);                                         \
    type shmem_##name##_g(const type *source, int pe);
#define ORRERY_SHMEM_SIZED(bits, bytes)                                                            \
    ORRERY_SHMEM_CONTIGUOUS(shmem_put##bits, shmem_get##bits, void)                                \
    ORRERY_SHMEM_STRIDED(shmem_iput##bits, shmem_iget##bits, void)
ORRERY_SHMEM_TYPES(ORRERY_SHMEM_TYPED)
ORRERY_SHMEM_SIZES(ORRERY_SHMEM_SIZED)
ORRERY_SHMEM_CONTIGUOUS(shmem_putmem, shmem_getmem, void)

/* Atomics, such as shmem_long_fadd. */
#define ORRERY_SHMEM_EXCHANGES(name, type)                                                         \
    type shmem_##name##_swap(type *dest, type value, int pe);                                      \
    type shmem_##name##_fetch(const type *dest, int pe);                                           \
    void shmem_##name##_set(type *dest, type value, int pe);
#define ORRERY_SHMEM_COUNTERS(name, type)                                                          \
    type shmem_##name##_cswap(type *dest, type cond, type value, int pe);                          \
    type shmem_##name##_fadd(type *dest, type value, int pe);                                      \
    type shmem_##name##_finc(type *dest, int pe);                                                  \
    void shmem_##name##_add(type *dest, type value, int pe);                                       \
    void shmem_##name##_inc(type *dest, int pe);
ORRERY_SHMEM_ATOMIC_TYPES(ORRERY_SHMEM_EXCHANGES)
ORRERY_SHMEM_ATOMIC_INTEGERS(ORRERY_SHMEM_COUNTERS)
long shmem_swap(long *dest, long value, int pe);

/* Waiting and ordering. */
#define ORRERY_SHMEM_WAITS(name, type)                                                             \
    void shmem_##name##_wait(volatile type *ivar, type cmp_value);                                 \
    void shmem_##name##_wait_until(volatile type *ivar, int cmp, type cmp_value);
ORRERY_SHMEM_INTEGERS(ORRERY_SHMEM_WAITS)
void shmem_wait(volatile long *ivar, long cmp_value);
void shmem_wait_until(volatile long *ivar, int cmp, long cmp_value);
void shmem_fence(void);
void shmem_quiet(void);

/* Locks, which are granted in order of arrival. */
void shmem_set_lock(volatile long *lock);
int shmem_test_lock(volatile long *lock);
void shmem_clear_lock(volatile long *lock);

/* Collectives, such as shmem_broadcast64 and shmem_double_sum_to_all. */
#define ORRERY_SHMEM_SET int PE_start, int logPE_stride, int PE_size
void shmem_barrier_all(void);
void shmem_barrier(ORRERY_SHMEM_SET, long *pSync);

#define ORRERY_SHMEM_MOVEMENTS(bits, bytes)                                                        \
    void shmem_broadcast##bits(void *dest, const void *source, size_t nelems, int PE_root,         \
                               ORRERY_SHMEM_SET, long *pSync);                                     \
    void shmem_collect##bits(void *dest, const void *source, size_t nelems, ORRERY_SHMEM_SET,      \
                             long *pSync);                                                         \
    void shmem_fcollect##bits(void *dest, const void *source, size_t nelems, ORRERY_SHMEM_SET,     \
                              long *pSync);
ORRERY_SHMEM_WORDS(ORRERY_SHMEM_MOVEMENTS)

#define ORRERY_SHMEM_REDUCTION(call, type)                                                         \
    void call(type *dest, const type *source, int nreduce, ORRERY_SHMEM_SET, type *pWrk,           \
              long *pSync);
#define ORRERY_SHMEM_ARITHMETIC(name, type)                                                        \
    ORRERY_SHMEM_REDUCTION(shmem_##name##_sum_to_all, type)                                        \
    ORRERY_SHMEM_REDUCTION(shmem_##name##_prod_to_all, type)
#define ORRERY_SHMEM_ORDERED(name, type)                                                           \
    ORRERY_SHMEM_ARITHMETIC(name, type)                                                            \
    ORRERY_SHMEM_REDUCTION(shmem_##name##_min_to_all, type)                                        \
    ORRERY_SHMEM_REDUCTION(shmem_##name##_max_to_all, type)
#define ORRERY_SHMEM_BITWISE(name, type)                                                           \
    ORRERY_SHMEM_ORDERED(name, type)                                                               \
    ORRERY_SHMEM_REDUCTION(shmem_##name##_and_to_all, type)                                        \
    ORRERY_SHMEM_REDUCTION(shmem_##name##_or_to_all, type)                                         \
    ORRERY_SHMEM_REDUCTION(shmem_##name##_xor_to_all, type)
ORRERY_SHMEM_INTEGERS(ORRERY_SHMEM_BITWISE)
ORRERY_SHMEM_REALS(ORRERY_SHMEM_ORDERED)
ORRERY_SHMEM_COMPLEXES(ORRERY_SHMEM_ARITHMETIC)

/* The T3D's cache control. The emulated caches are coherent, so there is nothing for these to do.
 */
void shmem_set_cache_inv(void);
void shmem_clear_cache_inv(void);
void shmem_udcflush(void);
void shmem_set_cache_line_inv(void *dest);
void shmem_clear_cache_line_inv(void *dest);
void shmem_udcflush_line(void *dest);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#if !defined(__cplusplus) && defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
/* clang-format off */
#define ORRERY_SHMEM_FOR_INTEGERS(call)                                                            \
    int *: shmem_int_##call, long *: shmem_long_##call, long long *: shmem_longlong_##call
#define ORRERY_SHMEM_FOR_ATOMICS(call)                                                             \
    ORRERY_SHMEM_FOR_INTEGERS(call), float *: shmem_float_##call, double *: shmem_double_##call
#define ORRERY_SHMEM_FOR_ALL(call)                                                                 \
    ORRERY_SHMEM_FOR_ATOMICS(call), char *: shmem_char_##call, short *: shmem_short_##call,        \
    long double *: shmem_longdouble_##call

/* A pointer without a type gets the classic call, on 64-bit words. */
#define ORRERY_SHMEM_MOVE(call, dest)                                                              \
    _Generic((dest), ORRERY_SHMEM_FOR_ALL(call), void *: shmem_##call)
/* clang-format on */

/* The pointer's type, without const. */
#define ORRERY_SHMEM_PLAIN(pointer) ((__typeof__((void)0, *(pointer)) *)0)

#define shmem_put(dest, ...) ORRERY_SHMEM_MOVE(put, dest)(dest, __VA_ARGS__)
#define shmem_get(dest, ...) ORRERY_SHMEM_MOVE(get, dest)(dest, __VA_ARGS__)
#define shmem_put_nbi(dest, ...) ORRERY_SHMEM_MOVE(put_nbi, dest)(dest, __VA_ARGS__)
#define shmem_get_nbi(dest, ...) ORRERY_SHMEM_MOVE(get_nbi, dest)(dest, __VA_ARGS__)
#define shmem_iput(dest, ...) ORRERY_SHMEM_MOVE(iput, dest)(dest, __VA_ARGS__)
#define shmem_iget(dest, ...) ORRERY_SHMEM_MOVE(iget, dest)(dest, __VA_ARGS__)
#define shmem_p(dest, ...) _Generic((dest), ORRERY_SHMEM_FOR_ALL(p))(dest, __VA_ARGS__)
#define shmem_g(source, pe)                                                                        \
    _Generic(ORRERY_SHMEM_PLAIN(source), ORRERY_SHMEM_FOR_ALL(g))(source, pe)
#define shmem_swap(dest, ...)                                                                      \
    _Generic((dest), ORRERY_SHMEM_FOR_ATOMICS(swap), default : shmem_swap)(dest, __VA_ARGS__)
#define shmem_fetch(dest, pe)                                                                      \
    _Generic(ORRERY_SHMEM_PLAIN(dest), ORRERY_SHMEM_FOR_ATOMICS(fetch))(dest, pe)
#define shmem_set(dest, ...) _Generic((dest), ORRERY_SHMEM_FOR_ATOMICS(set))(dest, __VA_ARGS__)
#define shmem_cswap(dest, ...) _Generic((dest), ORRERY_SHMEM_FOR_INTEGERS(cswap))(dest, __VA_ARGS__)
#define shmem_fadd(dest, ...) _Generic((dest), ORRERY_SHMEM_FOR_INTEGERS(fadd))(dest, __VA_ARGS__)
#define shmem_finc(dest, pe) _Generic((dest), ORRERY_SHMEM_FOR_INTEGERS(finc))(dest, pe)
#define shmem_add(dest, ...) _Generic((dest), ORRERY_SHMEM_FOR_INTEGERS(add))(dest, __VA_ARGS__)
#define shmem_inc(dest, pe) _Generic((dest), ORRERY_SHMEM_FOR_INTEGERS(inc))(dest, pe)
#endif

#endif
