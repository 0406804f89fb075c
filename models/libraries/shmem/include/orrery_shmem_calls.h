/* Every call of SHMEM, as ORRERY_SHMEM_CALL(result, name, parameters). It has no guard: shmem.h,
 * pshmem.h and the build each read it in their own way. Programs include shmem.h instead. */
#pragma GCC system_header

#include <orrery_shmem_types.h>

/* clang-format off */
/* Starting, ending and asking. */
ORRERY_SHMEM_CALL(void, shmem_init, (void))
ORRERY_SHMEM_CALL(int, shmem_init_thread, (int requested, int *provided))
ORRERY_SHMEM_CALL(void, shmem_query_thread, (int *provided))
ORRERY_SHMEM_CALL(void, shmem_finalize, (void))
ORRERY_SHMEM_CALL(__attribute__((__noreturn__)) void, shmem_global_exit, (int status))
ORRERY_SHMEM_CALL(int, shmem_my_pe, (void))
ORRERY_SHMEM_CALL(int, shmem_n_pes, (void))
ORRERY_SHMEM_CALL(int, shmem_pe_accessible, (int pe))
ORRERY_SHMEM_CALL(int, shmem_addr_accessible, (const void *addr, int pe))
ORRERY_SHMEM_CALL(void *, shmem_ptr, (const void *dest, int pe))
ORRERY_SHMEM_CALL(void, shmem_info_get_version, (int *major, int *minor))
ORRERY_SHMEM_CALL(void, shmem_info_get_name, (char *name))
ORRERY_SHMEM_CALL(void, shmem_pcontrol, (int level, ...))

/* The symmetric heap. All are collective. */
ORRERY_SHMEM_CALL(void *, shmem_malloc, (size_t size))
ORRERY_SHMEM_CALL(void *, shmem_malloc_with_hints, (size_t size, long hints))
ORRERY_SHMEM_CALL(void *, shmem_calloc, (size_t count, size_t size))
ORRERY_SHMEM_CALL(void *, shmem_align, (size_t alignment, size_t size))
ORRERY_SHMEM_CALL(void *, shmem_realloc, (void *ptr, size_t size))
ORRERY_SHMEM_CALL(void, shmem_free, (void *ptr))

/* Teams and contexts. */
ORRERY_SHMEM_CALL(int, shmem_team_my_pe, (shmem_team_t team))
ORRERY_SHMEM_CALL(int, shmem_team_n_pes, (shmem_team_t team))
ORRERY_SHMEM_CALL(int, shmem_team_get_config,
                  (shmem_team_t team, long config_mask, shmem_team_config_t *config))
ORRERY_SHMEM_CALL(int, shmem_team_translate_pe,
                  (shmem_team_t src_team, int src_pe, shmem_team_t dest_team))
ORRERY_SHMEM_CALL(int, shmem_team_split_strided,
                  (shmem_team_t parent_team, int start, int stride, int size,
                   const shmem_team_config_t *config, long config_mask, shmem_team_t *new_team))
ORRERY_SHMEM_CALL(int, shmem_team_split_2d,
                  (shmem_team_t parent_team, int xrange, const shmem_team_config_t *xaxis_config,
                   long xaxis_mask, shmem_team_t *xaxis_team,
                   const shmem_team_config_t *yaxis_config, long yaxis_mask,
                   shmem_team_t *yaxis_team))
ORRERY_SHMEM_CALL(void, shmem_team_destroy, (shmem_team_t team))
ORRERY_SHMEM_CALL(void *, shmem_team_ptr, (shmem_team_t team, const void *dest, int pe))
ORRERY_SHMEM_CALL(int, shmem_ctx_create, (long options, shmem_ctx_t *ctx))
ORRERY_SHMEM_CALL(int, shmem_team_create_ctx, (shmem_team_t team, long options, shmem_ctx_t *ctx))
ORRERY_SHMEM_CALL(void, shmem_ctx_destroy, (shmem_ctx_t ctx))
ORRERY_SHMEM_CALL(int, shmem_ctx_get_team, (shmem_ctx_t ctx, shmem_team_t *team))

/* A call on another PE, and its twin on a context: shmem_long_p and shmem_ctx_long_p. */
#define ORRERY_SHMEM_REMOTE(result, name, ...)                                                     \
    ORRERY_SHMEM_CALL(result, shmem##name, (__VA_ARGS__, int pe))                                  \
    ORRERY_SHMEM_CALL(result, shmem_ctx##name, (shmem_ctx_t ctx, __VA_ARGS__, int pe))

/* Puts and gets, such as shmem_double_put, shmem_iput64 and shmem_putmem_signal_nbi. */
#define ORRERY_SHMEM_CONTIGUOUS(put, get, type)                                                    \
    ORRERY_SHMEM_REMOTE(void, put, ORRERY_SHMEM_MOVE(type))                                        \
    ORRERY_SHMEM_REMOTE(void, get, ORRERY_SHMEM_MOVE(type))                                        \
    ORRERY_SHMEM_REMOTE(void, put##_nbi, ORRERY_SHMEM_MOVE(type))                                  \
    ORRERY_SHMEM_REMOTE(void, get##_nbi, ORRERY_SHMEM_MOVE(type))                                  \
    ORRERY_SHMEM_REMOTE(void, put##_signal, ORRERY_SHMEM_MOVE(type), ORRERY_SHMEM_SIGNAL)          \
    ORRERY_SHMEM_REMOTE(void, put##_signal_nbi, ORRERY_SHMEM_MOVE(type), ORRERY_SHMEM_SIGNAL)
#define ORRERY_SHMEM_TYPED(name, type)                                                             \
    ORRERY_SHMEM_CONTIGUOUS(name##_put, name##_get, type)                                          \
    ORRERY_SHMEM_REMOTE(void, name##_iput, ORRERY_SHMEM_STRIDED(type))                             \
    ORRERY_SHMEM_REMOTE(void, name##_iget, ORRERY_SHMEM_STRIDED(type))                             \
    ORRERY_SHMEM_REMOTE(void, name##_p, type *dest, type value)                                    \
    ORRERY_SHMEM_REMOTE(type, name##_g, const type *source)
#define ORRERY_SHMEM_SIZED(bits, bytes)                                                            \
    ORRERY_SHMEM_CONTIGUOUS(_put##bits, _get##bits, void)                                          \
    ORRERY_SHMEM_REMOTE(void, _iput##bits, ORRERY_SHMEM_STRIDED(void))                             \
    ORRERY_SHMEM_REMOTE(void, _iget##bits, ORRERY_SHMEM_STRIDED(void))
ORRERY_SHMEM_EACH(TYPES, ORRERY_SHMEM_TYPED)
ORRERY_SHMEM_EACH(SIZES, ORRERY_SHMEM_SIZED)
ORRERY_SHMEM_CONTIGUOUS(_putmem, _getmem, void)

/* Atomics, such as shmem_long_atomic_fetch_add_nbi. */
#define ORRERY_SHMEM_FETCHING(name, type, ...)                                                     \
    ORRERY_SHMEM_REMOTE(type, name, __VA_ARGS__)                                                   \
    ORRERY_SHMEM_REMOTE(void, name##_nbi, type *fetch, __VA_ARGS__)
#define ORRERY_SHMEM_UPDATE(name, operation, type)                                                 \
    ORRERY_SHMEM_REMOTE(void, name##_atomic##operation, type *dest, type value)                    \
    ORRERY_SHMEM_FETCHING(name##_atomic_fetch##operation, type, type *dest, type value)
#define ORRERY_SHMEM_EXCHANGES(name, type)                                                         \
    ORRERY_SHMEM_FETCHING(name##_atomic_fetch, type, const type *source)                           \
    ORRERY_SHMEM_FETCHING(name##_atomic_swap, type, type *dest, type value)                        \
    ORRERY_SHMEM_REMOTE(void, name##_atomic_set, type *dest, type value)
#define ORRERY_SHMEM_UPDATES(name, type)                                                           \
    ORRERY_SHMEM_FETCHING(name##_atomic_compare_swap, type, type *dest, type cond, type value)     \
    ORRERY_SHMEM_FETCHING(name##_atomic_fetch_inc, type, type *dest)                               \
    ORRERY_SHMEM_REMOTE(void, name##_atomic_inc, type *dest)                                       \
    ORRERY_SHMEM_UPDATE(name, _add, type)                                                          \
    ORRERY_SHMEM_UPDATE(name, _and, type)                                                          \
    ORRERY_SHMEM_UPDATE(name, _or, type)                                                           \
    ORRERY_SHMEM_UPDATE(name, _xor, type)
ORRERY_SHMEM_EACH(ATOMICS, ORRERY_SHMEM_EXCHANGES)
ORRERY_SHMEM_EACH(COUNTERS, ORRERY_SHMEM_UPDATES)

/* Waits and tests, such as shmem_int_wait_until and shmem_long_test_any_vector. */
#define ORRERY_SHMEM_ON_ARRAY(result, name, ...)                                                   \
    ORRERY_SHMEM_CALL(result, shmem##name, (__VA_ARGS__ cmp_value))                                \
    ORRERY_SHMEM_CALL(result, shmem##name##_vector, (__VA_ARGS__ *cmp_values))
#define ORRERY_SHMEM_ON_ARRAYS(result, name, type)                                                 \
    ORRERY_SHMEM_ON_ARRAY(result, name##_all, type *ivars, size_t nelems, const int *status,       \
                          int cmp, type)                                                           \
    ORRERY_SHMEM_ON_ARRAY(size_t, name##_any, type *ivars, size_t nelems, const int *status,       \
                          int cmp, type)                                                           \
    ORRERY_SHMEM_ON_ARRAY(size_t, name##_some, type *ivars, size_t nelems, size_t *indices,        \
                          const int *status, int cmp, type)
#define ORRERY_SHMEM_ON_ONE(name, type)                                                            \
    ORRERY_SHMEM_CALL(void, shmem##name##_wait, (volatile type *ivar, type cmp_value))             \
    ORRERY_SHMEM_CALL(void, shmem##name##_wait_until,                                              \
                      (volatile type *ivar, int cmp, type cmp_value))
#define ORRERY_SHMEM_WAITS(name, type)                                                             \
    ORRERY_SHMEM_ON_ONE(name, type)                                                                \
    ORRERY_SHMEM_CALL(int, shmem##name##_test, (type *ivar, int cmp, type cmp_value))              \
    ORRERY_SHMEM_ON_ARRAYS(void, name##_wait_until, type)                                          \
    ORRERY_SHMEM_ON_ARRAYS(int, name##_test, type)
ORRERY_SHMEM_EACH(FLAGS, ORRERY_SHMEM_WAITS)
ORRERY_SHMEM_ON_ONE(, long)
ORRERY_SHMEM_CALL(uint64_t, shmem_signal_fetch, (const uint64_t *sig_addr))
ORRERY_SHMEM_CALL(uint64_t, shmem_signal_wait_until,
                  (uint64_t *sig_addr, int cmp, uint64_t cmp_value))

/* Ordering, and locks, which are granted in order of arrival. */
ORRERY_SHMEM_CALL(void, shmem_fence, (void))
ORRERY_SHMEM_CALL(void, shmem_quiet, (void))
ORRERY_SHMEM_CALL(void, shmem_ctx_fence, (shmem_ctx_t ctx))
ORRERY_SHMEM_CALL(void, shmem_ctx_quiet, (shmem_ctx_t ctx))
ORRERY_SHMEM_CALL(void, shmem_set_lock, (volatile long *lock))
ORRERY_SHMEM_CALL(int, shmem_test_lock, (volatile long *lock))
ORRERY_SHMEM_CALL(void, shmem_clear_lock, (volatile long *lock))

/* Collectives on a team, such as shmem_int_broadcast and shmem_alltoallmem, and on an active set,
 * such as shmem_fcollect64. */
ORRERY_SHMEM_CALL(void, shmem_barrier_all, (void))
ORRERY_SHMEM_CALL(void, shmem_sync_all, (void))
ORRERY_SHMEM_CALL(int, shmem_team_sync, (shmem_team_t team))
ORRERY_SHMEM_CALL(void, shmem_barrier, (ORRERY_SHMEM_SET, long *pSync))
ORRERY_SHMEM_CALL(void, shmem_sync, (ORRERY_SHMEM_SET, long *pSync))

#define ORRERY_SHMEM_MOVEMENTS(ON, name, end, type)                                                \
    ON(shmem##name##_broadcast##end, ORRERY_SHMEM_MOVE(type), int PE_root)                         \
    ON(shmem##name##_collect##end, ORRERY_SHMEM_MOVE(type))                                        \
    ON(shmem##name##_fcollect##end, ORRERY_SHMEM_MOVE(type))                                       \
    ON(shmem##name##_alltoall##end, ORRERY_SHMEM_MOVE(type))                                       \
    ON(shmem##name##_alltoalls##end, ORRERY_SHMEM_STRIDED(type))
#define ORRERY_SHMEM_ON_TEAM(call, ...)                                                            \
    ORRERY_SHMEM_CALL(int, call, (shmem_team_t team, __VA_ARGS__))
#define ORRERY_SHMEM_ON_SET(call, ...)                                                             \
    ORRERY_SHMEM_CALL(void, call, (__VA_ARGS__, ORRERY_SHMEM_SET, long *pSync))
#define ORRERY_SHMEM_OF_TYPE(name, type) ORRERY_SHMEM_MOVEMENTS(ORRERY_SHMEM_ON_TEAM, name, , type)
#define ORRERY_SHMEM_OF_SIZE(bits, bytes) ORRERY_SHMEM_MOVEMENTS(ORRERY_SHMEM_ON_SET, , bits, void)
ORRERY_SHMEM_EACH(TYPES, ORRERY_SHMEM_OF_TYPE)
ORRERY_SHMEM_EACH(WORDS, ORRERY_SHMEM_OF_SIZE)
ORRERY_SHMEM_MOVEMENTS(ORRERY_SHMEM_ON_TEAM, , mem, void)

/* Reductions on a team and on an active set: shmem_int_sum_reduce and shmem_int_sum_to_all. */
#define ORRERY_SHMEM_REDUCTION(name, type)                                                         \
    ORRERY_SHMEM_CALL(int, shmem##name##_reduce, (ORRERY_SHMEM_REDUCE(type)))                      \
    ORRERY_SHMEM_CALL(void, shmem##name##_to_all, (ORRERY_SHMEM_TO_ALL(type)))
#define ORRERY_SHMEM_ARITHMETIC(name, type)                                                        \
    ORRERY_SHMEM_REDUCTION(name##_sum, type) ORRERY_SHMEM_REDUCTION(name##_prod, type)
#define ORRERY_SHMEM_ORDERED(name, type)                                                           \
    ORRERY_SHMEM_ARITHMETIC(name, type)                                                            \
    ORRERY_SHMEM_REDUCTION(name##_min, type) ORRERY_SHMEM_REDUCTION(name##_max, type)
#define ORRERY_SHMEM_BITWISE(name, type)                                                           \
    ORRERY_SHMEM_ORDERED(name, type) ORRERY_SHMEM_REDUCTION(name##_and, type)                      \
    ORRERY_SHMEM_REDUCTION(name##_or, type) ORRERY_SHMEM_REDUCTION(name##_xor, type)
ORRERY_SHMEM_EACH(INTEGERS, ORRERY_SHMEM_BITWISE)
ORRERY_SHMEM_EACH(REALS, ORRERY_SHMEM_ORDERED)
ORRERY_SHMEM_EACH(COMPLEXES, ORRERY_SHMEM_ARITHMETIC)

/* Cray's names, which OpenSHMEM has deprecated. NOLINTBEGIN(bugprone-reserved-identifier) */
ORRERY_SHMEM_CALL(void, start_pes, (int npes))
ORRERY_SHMEM_CALL(int, _my_pe, (void))
ORRERY_SHMEM_CALL(int, _num_pes, (void))
/* NOLINTEND(bugprone-reserved-identifier) */
ORRERY_SHMEM_CALL(void *, shmalloc, (size_t size))
ORRERY_SHMEM_CALL(void *, shmemalign, (size_t alignment, size_t size))
ORRERY_SHMEM_CALL(void *, shrealloc, (void *ptr, size_t size))
ORRERY_SHMEM_CALL(void, shfree, (void *ptr))

#define ORRERY_SHMEM_OLD_EXCHANGES(name, type)                                                     \
    ORRERY_SHMEM_CALL(type, shmem##name##_swap, (type *dest, type value, int pe))                  \
    ORRERY_SHMEM_CALL(type, shmem##name##_fetch, (const type *source, int pe))                     \
    ORRERY_SHMEM_CALL(void, shmem##name##_set, (type *dest, type value, int pe))
#define ORRERY_SHMEM_OLD_UPDATES(name, type)                                                       \
    ORRERY_SHMEM_CALL(type, shmem##name##_cswap, (type *dest, type cond, type value, int pe))      \
    ORRERY_SHMEM_CALL(type, shmem##name##_fadd, (type *dest, type value, int pe))                  \
    ORRERY_SHMEM_CALL(type, shmem##name##_finc, (type *dest, int pe))                              \
    ORRERY_SHMEM_CALL(void, shmem##name##_add, (type *dest, type value, int pe))                   \
    ORRERY_SHMEM_CALL(void, shmem##name##_inc, (type *dest, int pe))
ORRERY_SHMEM_EACH(ATOMICS, ORRERY_SHMEM_OLD_EXCHANGES)
ORRERY_SHMEM_EACH(COUNTERS, ORRERY_SHMEM_OLD_UPDATES)
ORRERY_SHMEM_CALL(long, shmem_swap, (long *dest, long value, int pe))

/* The T3D's cache control. The emulated caches are coherent, so these have nothing to do. */
ORRERY_SHMEM_CALL(void, shmem_set_cache_inv, (void))
ORRERY_SHMEM_CALL(void, shmem_clear_cache_inv, (void))
ORRERY_SHMEM_CALL(void, shmem_udcflush, (void))
ORRERY_SHMEM_CALL(void, shmem_set_cache_line_inv, (void *dest))
ORRERY_SHMEM_CALL(void, shmem_clear_cache_line_inv, (void *dest))
ORRERY_SHMEM_CALL(void, shmem_udcflush_line, (void *dest))
/* clang-format on */
