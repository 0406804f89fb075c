/* SHMEM's generic calls for C11, and its overloads for C++. Programs include shmem.h instead. */
#ifndef ORRERY_SHMEM_GENERICS_H
#define ORRERY_SHMEM_GENERICS_H

#pragma GCC system_header

/* clang-format off */
#ifdef __cplusplus
extern "C++" {
#include <complex>

/* The complex reductions also take std::complex. */
#define ORRERY_SHMEM_OVERLOADS(name, real)                                                         \
    inline int shmem##name##_reduce(ORRERY_SHMEM_REDUCE(std::complex<real>))                       \
    {                                                                                              \
        return shmem##name##_reduce(team, (real _Complex *)dest, (const real _Complex *)source,    \
                                    nreduce);                                                      \
    }                                                                                              \
    inline void shmem##name##_to_all(ORRERY_SHMEM_TO_ALL(std::complex<real>))                      \
    {                                                                                              \
        shmem##name##_to_all((real _Complex *)dest, (const real _Complex *)source, nreduce,        \
                             PE_start, logPE_stride, PE_size, (real _Complex *)pWrk, pSync);       \
    }
ORRERY_SHMEM_OVERLOADS(_complexf_sum, float)
ORRERY_SHMEM_OVERLOADS(_complexf_prod, float)
ORRERY_SHMEM_OVERLOADS(_complexd_sum, double)
ORRERY_SHMEM_OVERLOADS(_complexd_prod, double)
}

#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L

/* The typed call that suits the pointer, among the rows of a table. */
#define ORRERY_SHMEM_CHOOSE(table, CASE, call, pointer)                                            \
    _Generic((pointer) ORRERY_SHMEM_##table(CASE, call))
#define ORRERY_SHMEM_CASES(call, type) , type *: call, const type *: call, volatile type *: call
#define ORRERY_SHMEM_CASE(call, name, type) ORRERY_SHMEM_CASES(shmem##name##call, type)
#define ORRERY_SHMEM_CTX_CASE(call, name, type) ORRERY_SHMEM_CASES(shmem_ctx##name##call, type)

#define ORRERY_SHMEM_FIRST(first, ...) first

/* The first argument, or the second if the first is a handle of that type. */
#define ORRERY_SHMEM_AFTER(handle, first, ...)                                                     \
    _Generic((first), handle: ORRERY_SHMEM_FIRST(__VA_ARGS__, 0), default: (first))

/* The four shapes of a call: it starts with its pointer, perhaps with a context, with a team, or
 * with a team unless it is Cray's call of the same name. */
#define ORRERY_SHMEM_PLAIN(table, call, pointer, ...)                                              \
    ORRERY_SHMEM_CHOOSE(table, ORRERY_SHMEM_CASE, call, pointer)(pointer, __VA_ARGS__)
#define ORRERY_SHMEM_CTX(table, call, first, ...)                                                  \
    _Generic((first),                                                                              \
        shmem_ctx_t: ORRERY_SHMEM_CHOOSE(table, ORRERY_SHMEM_CTX_CASE, call,                       \
                                         ORRERY_SHMEM_AFTER(shmem_ctx_t, first, __VA_ARGS__)),     \
        default: ORRERY_SHMEM_CHOOSE(table, ORRERY_SHMEM_CASE, call,                               \
                                     ORRERY_SHMEM_AFTER(shmem_ctx_t, first, __VA_ARGS__)))         \
    (first, __VA_ARGS__)
#define ORRERY_SHMEM_TEAM(table, call, team, dest, ...)                                            \
    ORRERY_SHMEM_CHOOSE(table, ORRERY_SHMEM_CASE, call, dest)(team, dest, __VA_ARGS__)
#define ORRERY_SHMEM_TEAM_OR_SET(table, call, first, second, ...)                                  \
    _Generic((first),                                                                              \
        shmem_team_t: ORRERY_SHMEM_CHOOSE(table, ORRERY_SHMEM_CASE, call,                          \
            _Generic((first), shmem_team_t: (second), default: (char *)0)),                        \
        default: shmem##call)(first, second, __VA_ARGS__)

/* A pointer without a type gets Cray's call, on 64-bit words. */
#define ORRERY_SHMEM_ANY_TYPES(X, a) ORRERY_SHMEM_C_TYPES(X, a) X(a, , void)
#define ORRERY_SHMEM_ANY_ATOMICS(X, a) ORRERY_SHMEM_C_ATOMICS(X, a) X(a, , void)
#define ORRERY_SHMEM_ANY_FLAGS(X, a) ORRERY_SHMEM_C_FLAGS(X, a) X(a, , void)
#define ORRERY_SHMEM_C_NUMBERS(X, a) ORRERY_SHMEM_C_TYPES(X, a) ORRERY_SHMEM_COMPLEXES(X, a)

#define shmem_put(...) ORRERY_SHMEM_CTX(ANY_TYPES, _put, __VA_ARGS__)
#define shmem_get(...) ORRERY_SHMEM_CTX(ANY_TYPES, _get, __VA_ARGS__)
#define shmem_put_nbi(...) ORRERY_SHMEM_CTX(ANY_TYPES, _put_nbi, __VA_ARGS__)
#define shmem_get_nbi(...) ORRERY_SHMEM_CTX(ANY_TYPES, _get_nbi, __VA_ARGS__)
#define shmem_iput(...) ORRERY_SHMEM_CTX(ANY_TYPES, _iput, __VA_ARGS__)
#define shmem_iget(...) ORRERY_SHMEM_CTX(ANY_TYPES, _iget, __VA_ARGS__)
#define shmem_put_signal(...) ORRERY_SHMEM_CTX(C_TYPES, _put_signal, __VA_ARGS__)
#define shmem_put_signal_nbi(...) ORRERY_SHMEM_CTX(C_TYPES, _put_signal_nbi, __VA_ARGS__)
#define shmem_p(...) ORRERY_SHMEM_CTX(C_TYPES, _p, __VA_ARGS__)
#define shmem_g(...) ORRERY_SHMEM_CTX(C_TYPES, _g, __VA_ARGS__)

#define shmem_atomic_fetch(...) ORRERY_SHMEM_CTX(C_ATOMICS, _atomic_fetch, __VA_ARGS__)
#define shmem_atomic_fetch_nbi(...) ORRERY_SHMEM_CTX(C_ATOMICS, _atomic_fetch_nbi, __VA_ARGS__)
#define shmem_atomic_set(...) ORRERY_SHMEM_CTX(C_ATOMICS, _atomic_set, __VA_ARGS__)
#define shmem_atomic_swap(...) ORRERY_SHMEM_CTX(C_ATOMICS, _atomic_swap, __VA_ARGS__)
#define shmem_atomic_swap_nbi(...) ORRERY_SHMEM_CTX(C_ATOMICS, _atomic_swap_nbi, __VA_ARGS__)
#define shmem_atomic_compare_swap(...)                                                             \
    ORRERY_SHMEM_CTX(C_COUNTERS, _atomic_compare_swap, __VA_ARGS__)
#define shmem_atomic_compare_swap_nbi(...)                                                         \
    ORRERY_SHMEM_CTX(C_COUNTERS, _atomic_compare_swap_nbi, __VA_ARGS__)
#define shmem_atomic_inc(...) ORRERY_SHMEM_CTX(C_COUNTERS, _atomic_inc, __VA_ARGS__)
#define shmem_atomic_fetch_inc(...) ORRERY_SHMEM_CTX(C_COUNTERS, _atomic_fetch_inc, __VA_ARGS__)
#define shmem_atomic_fetch_inc_nbi(...)                                                            \
    ORRERY_SHMEM_CTX(C_COUNTERS, _atomic_fetch_inc_nbi, __VA_ARGS__)
#define shmem_atomic_add(...) ORRERY_SHMEM_CTX(C_COUNTERS, _atomic_add, __VA_ARGS__)
#define shmem_atomic_fetch_add(...) ORRERY_SHMEM_CTX(C_COUNTERS, _atomic_fetch_add, __VA_ARGS__)
#define shmem_atomic_fetch_add_nbi(...)                                                            \
    ORRERY_SHMEM_CTX(C_COUNTERS, _atomic_fetch_add_nbi, __VA_ARGS__)
#define shmem_atomic_and(...) ORRERY_SHMEM_CTX(C_COUNTERS, _atomic_and, __VA_ARGS__)
#define shmem_atomic_fetch_and(...) ORRERY_SHMEM_CTX(C_COUNTERS, _atomic_fetch_and, __VA_ARGS__)
#define shmem_atomic_fetch_and_nbi(...)                                                            \
    ORRERY_SHMEM_CTX(C_COUNTERS, _atomic_fetch_and_nbi, __VA_ARGS__)
#define shmem_atomic_or(...) ORRERY_SHMEM_CTX(C_COUNTERS, _atomic_or, __VA_ARGS__)
#define shmem_atomic_fetch_or(...) ORRERY_SHMEM_CTX(C_COUNTERS, _atomic_fetch_or, __VA_ARGS__)
#define shmem_atomic_fetch_or_nbi(...)                                                             \
    ORRERY_SHMEM_CTX(C_COUNTERS, _atomic_fetch_or_nbi, __VA_ARGS__)
#define shmem_atomic_xor(...) ORRERY_SHMEM_CTX(C_COUNTERS, _atomic_xor, __VA_ARGS__)
#define shmem_atomic_fetch_xor(...) ORRERY_SHMEM_CTX(C_COUNTERS, _atomic_fetch_xor, __VA_ARGS__)
#define shmem_atomic_fetch_xor_nbi(...)                                                            \
    ORRERY_SHMEM_CTX(C_COUNTERS, _atomic_fetch_xor_nbi, __VA_ARGS__)

#define shmem_swap(...) ORRERY_SHMEM_PLAIN(ANY_ATOMICS, _swap, __VA_ARGS__)
#define shmem_fetch(...) ORRERY_SHMEM_PLAIN(C_ATOMICS, _fetch, __VA_ARGS__)
#define shmem_set(...) ORRERY_SHMEM_PLAIN(C_ATOMICS, _set, __VA_ARGS__)
#define shmem_cswap(...) ORRERY_SHMEM_PLAIN(C_COUNTERS, _cswap, __VA_ARGS__)
#define shmem_fadd(...) ORRERY_SHMEM_PLAIN(C_COUNTERS, _fadd, __VA_ARGS__)
#define shmem_finc(...) ORRERY_SHMEM_PLAIN(C_COUNTERS, _finc, __VA_ARGS__)
#define shmem_add(...) ORRERY_SHMEM_PLAIN(C_COUNTERS, _add, __VA_ARGS__)
#define shmem_inc(...) ORRERY_SHMEM_PLAIN(C_COUNTERS, _inc, __VA_ARGS__)

#define shmem_wait_until(...) ORRERY_SHMEM_PLAIN(ANY_FLAGS, _wait_until, __VA_ARGS__)
#define shmem_test(...) ORRERY_SHMEM_PLAIN(C_FLAGS, _test, __VA_ARGS__)
#define shmem_wait_until_all(...) ORRERY_SHMEM_PLAIN(C_FLAGS, _wait_until_all, __VA_ARGS__)
#define shmem_wait_until_all_vector(...)                                                           \
    ORRERY_SHMEM_PLAIN(C_FLAGS, _wait_until_all_vector, __VA_ARGS__)
#define shmem_wait_until_any(...) ORRERY_SHMEM_PLAIN(C_FLAGS, _wait_until_any, __VA_ARGS__)
#define shmem_wait_until_any_vector(...)                                                           \
    ORRERY_SHMEM_PLAIN(C_FLAGS, _wait_until_any_vector, __VA_ARGS__)
#define shmem_wait_until_some(...) ORRERY_SHMEM_PLAIN(C_FLAGS, _wait_until_some, __VA_ARGS__)
#define shmem_wait_until_some_vector(...)                                                          \
    ORRERY_SHMEM_PLAIN(C_FLAGS, _wait_until_some_vector, __VA_ARGS__)
#define shmem_test_all(...) ORRERY_SHMEM_PLAIN(C_FLAGS, _test_all, __VA_ARGS__)
#define shmem_test_all_vector(...) ORRERY_SHMEM_PLAIN(C_FLAGS, _test_all_vector, __VA_ARGS__)
#define shmem_test_any(...) ORRERY_SHMEM_PLAIN(C_FLAGS, _test_any, __VA_ARGS__)
#define shmem_test_any_vector(...) ORRERY_SHMEM_PLAIN(C_FLAGS, _test_any_vector, __VA_ARGS__)
#define shmem_test_some(...) ORRERY_SHMEM_PLAIN(C_FLAGS, _test_some, __VA_ARGS__)
#define shmem_test_some_vector(...) ORRERY_SHMEM_PLAIN(C_FLAGS, _test_some_vector, __VA_ARGS__)

#define shmem_broadcast(...) ORRERY_SHMEM_TEAM_OR_SET(C_TYPES, _broadcast, __VA_ARGS__)
#define shmem_collect(...) ORRERY_SHMEM_TEAM_OR_SET(C_TYPES, _collect, __VA_ARGS__)
#define shmem_fcollect(...) ORRERY_SHMEM_TEAM_OR_SET(C_TYPES, _fcollect, __VA_ARGS__)
#define shmem_alltoall(...) ORRERY_SHMEM_TEAM_OR_SET(C_TYPES, _alltoall, __VA_ARGS__)
#define shmem_alltoalls(...) ORRERY_SHMEM_TEAM_OR_SET(C_TYPES, _alltoalls, __VA_ARGS__)
#define shmem_and_reduce(...) ORRERY_SHMEM_TEAM(C_INTEGERS, _and_reduce, __VA_ARGS__)
#define shmem_or_reduce(...) ORRERY_SHMEM_TEAM(C_INTEGERS, _or_reduce, __VA_ARGS__)
#define shmem_xor_reduce(...) ORRERY_SHMEM_TEAM(C_INTEGERS, _xor_reduce, __VA_ARGS__)
#define shmem_min_reduce(...) ORRERY_SHMEM_TEAM(C_TYPES, _min_reduce, __VA_ARGS__)
#define shmem_max_reduce(...) ORRERY_SHMEM_TEAM(C_TYPES, _max_reduce, __VA_ARGS__)
#define shmem_sum_reduce(...) ORRERY_SHMEM_TEAM(C_NUMBERS, _sum_reduce, __VA_ARGS__)
#define shmem_prod_reduce(...) ORRERY_SHMEM_TEAM(C_NUMBERS, _prod_reduce, __VA_ARGS__)
#define shmem_sync(...)                                                                            \
    _Generic((ORRERY_SHMEM_FIRST(__VA_ARGS__, 0)), shmem_team_t: shmem_team_sync,                  \
             default: shmem_sync)(__VA_ARGS__)
#endif
/* clang-format on */

#endif
