/* The C calls that exist for many types. Each passes its arguments to a function that works on
 * bytes. Names are in brackets because some are also generic macros. */
#include "models/libraries/shmem/collectives.h"
#include "models/libraries/shmem/context.h"
#include "models/libraries/shmem/reduce.h"
#include "models/libraries/shmem/team.h"
#include "models/libraries/shmem/waiting.h"

/* clang-format off */
#define DEFINE(result, call, body, ...)                                                            \
    result(call)(__VA_ARGS__)                                                                      \
    {                                                                                              \
        PE_ENTER();                                                                                \
        body;                                                                                      \
    }

/* A call on another PE, which ends with `int pe`. The second also makes its twin on a context. */
#define DEFINE_ALONE(result, name, body, ...) DEFINE(result, shmem##name, body, __VA_ARGS__, int pe)
#define DEFINE_TWINS(result, name, body, ...)                                                      \
    DEFINE_ALONE(result, name, body, __VA_ARGS__)                                                  \
    DEFINE(result, shmem_ctx##name, CONTEXT_ENTER(ctx, pe); body, shmem_ctx_t ctx, __VA_ARGS__,    \
           int pe)

/* Puts and gets. */
#define DEFINE_MOVE(name, move, type, size)                                                        \
    DEFINE_TWINS(void, name, move(dest, source, pe_bytes(nelems, size), pe),                       \
                 ORRERY_SHMEM_MOVE(type))
#define DEFINE_SIGNALLED(name, blocks, type, size)                                                 \
    DEFINE_TWINS(void, name, access_put_signal(dest, source, pe_bytes(nelems, size), sig_addr,     \
                                               signal, sig_op, pe, blocks),                        \
                 ORRERY_SHMEM_MOVE(type), ORRERY_SHMEM_SIGNAL)
#define DEFINE_CONTIGUOUS(put, get, type, size)                                                    \
    DEFINE_MOVE(put, access_put, type, size)                                                       \
    DEFINE_MOVE(get, access_get, type, size)                                                       \
    DEFINE_MOVE(put##_nbi, access_put_nbi, type, size)                                             \
    DEFINE_MOVE(get##_nbi, access_get_nbi, type, size)                                             \
    DEFINE_SIGNALLED(put##_signal, true, type, size)                                               \
    DEFINE_SIGNALLED(put##_signal_nbi, false, type, size)
#define DEFINE_STRIDED(name, move, type, size)                                                     \
    DEFINE_TWINS(void, name, move(dest, source, (strided_t){dst, sst, nelems, size}, pe),          \
                 ORRERY_SHMEM_STRIDED(type))

#define DEFINE_TYPED(name, type)                                                                   \
    DEFINE_CONTIGUOUS(name##_put, name##_get, type, sizeof(type))                                  \
    DEFINE_STRIDED(name##_iput, access_iput, type, sizeof(type))                                   \
    DEFINE_STRIDED(name##_iget, access_iget, type, sizeof(type))                                   \
    DEFINE_TWINS(void, name##_p, access_put(dest, &value, sizeof value, pe),                       \
                 type *dest, type value)                                                           \
    DEFINE_TWINS(type, name##_g,                                                                   \
                 type value = 0; access_get(&value, source, sizeof value, pe); return value,       \
                 const type *source)
#define DEFINE_SIZED(bits, bytes)                                                                  \
    DEFINE_CONTIGUOUS(_put##bits, _get##bits, void, bytes)                                         \
    DEFINE_STRIDED(_iput##bits, access_iput, void, bytes)                                          \
    DEFINE_STRIDED(_iget##bits, access_iget, void, bytes)

ORRERY_SHMEM_EACH(TYPES, DEFINE_TYPED)
ORRERY_SHMEM_EACH(SIZES, DEFINE_SIZED)
DEFINE_CONTIGUOUS(_putmem, _getmem, void, 1)

/* Atomics. Each SHAPE_ gives X the word, the operand, the expected value, and the parameters. */
#define SHAPE_READ(X, type, ...) X(__VA_ARGS__, type, source, 0, 0, const type *source)
#define SHAPE_ONE(X, type, ...) X(__VA_ARGS__, type, dest, 1, 0, type *dest)
#define SHAPE_VALUE(X, type, ...) X(__VA_ARGS__, type, dest, value, 0, type *dest, type value)
#define SHAPE_COMPARE(X, type, ...)                                                                \
    X(__VA_ARGS__, type, dest, value, cond, type *dest, type cond, type value)

#define ATOMIC(kind, type, word, operand, expected, when, fetched)                                 \
    access_atomic_on(kind, word, sizeof(type), (type[]){operand, expected}, when, fetched, pe)
#define ONE_WAY(FORM, name, kind, type, word, operand, expected, ...)                              \
    FORM(void, name, ATOMIC(kind, type, word, operand, expected, FETCH_NOTHING, NULL), __VA_ARGS__)
#define BLOCKING(FORM, name, kind, type, word, operand, expected, ...)                             \
    FORM(type, name,                                                                               \
         type old = 0; ATOMIC(kind, type, word, operand, expected, FETCH_NOW, &old); return old,   \
         __VA_ARGS__)
#define FETCHING(name, kind, type, word, operand, expected, ...)                                   \
    BLOCKING(DEFINE_TWINS, name, kind, type, word, operand, expected, __VA_ARGS__)                 \
    DEFINE_TWINS(void, name##_nbi,                                                                 \
                 ATOMIC(kind, type, word, operand, expected, FETCH_BY_QUIET, fetch),               \
                 type *fetch, __VA_ARGS__)

#define DEFINE_EXCHANGES(name, type)                                                               \
    SHAPE_READ(FETCHING, type, name##_atomic_fetch, ATOMIC_FETCH)                                  \
    SHAPE_VALUE(FETCHING, type, name##_atomic_swap, ATOMIC_SWAP)                                   \
    SHAPE_VALUE(ONE_WAY, type, DEFINE_TWINS, name##_atomic_set, ATOMIC_SWAP)
#define DEFINE_UPDATE(SHAPE, name, type, operation, kind)                                          \
    SHAPE(FETCHING, type, name##_atomic_fetch##operation, kind)                                    \
    SHAPE(ONE_WAY, type, DEFINE_TWINS, name##_atomic##operation, kind)
#define DEFINE_UPDATES(name, type)                                                                 \
    SHAPE_COMPARE(FETCHING, type, name##_atomic_compare_swap, ATOMIC_COMPARE_SWAP)                 \
    DEFINE_UPDATE(SHAPE_ONE, name, type, _inc, ATOMIC_ADD)                                         \
    DEFINE_UPDATE(SHAPE_VALUE, name, type, _add, ATOMIC_ADD)                                       \
    DEFINE_UPDATE(SHAPE_VALUE, name, type, _and, ATOMIC_AND)                                       \
    DEFINE_UPDATE(SHAPE_VALUE, name, type, _or, ATOMIC_OR)                                         \
    DEFINE_UPDATE(SHAPE_VALUE, name, type, _xor, ATOMIC_XOR)
#define DEFINE_OLD_EXCHANGES(name, type)                                                           \
    SHAPE_READ(BLOCKING, type, DEFINE_ALONE, name##_fetch, ATOMIC_FETCH)                           \
    SHAPE_VALUE(BLOCKING, type, DEFINE_ALONE, name##_swap, ATOMIC_SWAP)                            \
    SHAPE_VALUE(ONE_WAY, type, DEFINE_ALONE, name##_set, ATOMIC_SWAP)
#define DEFINE_OLD_UPDATES(name, type)                                                             \
    SHAPE_COMPARE(BLOCKING, type, DEFINE_ALONE, name##_cswap, ATOMIC_COMPARE_SWAP)                 \
    SHAPE_VALUE(BLOCKING, type, DEFINE_ALONE, name##_fadd, ATOMIC_ADD)                             \
    SHAPE_ONE(BLOCKING, type, DEFINE_ALONE, name##_finc, ATOMIC_ADD)                               \
    SHAPE_VALUE(ONE_WAY, type, DEFINE_ALONE, name##_add, ATOMIC_ADD)                               \
    SHAPE_ONE(ONE_WAY, type, DEFINE_ALONE, name##_inc, ATOMIC_ADD)

ORRERY_SHMEM_EACH(ATOMICS, DEFINE_EXCHANGES)
ORRERY_SHMEM_EACH(COUNTERS, DEFINE_UPDATES)
ORRERY_SHMEM_EACH(ATOMICS, DEFINE_OLD_EXCHANGES)
ORRERY_SHMEM_EACH(COUNTERS, DEFINE_OLD_UPDATES)
SHAPE_VALUE(BLOCKING, long, DEFINE_ALONE, _swap, ATOMIC_SWAP)

/* Waits and tests. `give` is what becomes of the result. */
#define IS_SIGNED(type) ((type)-1 < 1)
#define WATCH(kind, blocks, type, is_vector, ...)                                              \
    waiting_watch(&(watch_t){kind, blocks, IS_SIGNED(type), is_vector, cmp, sizeof(type),      \
                             __VA_ARGS__})
#define DEFINE_ON_ARRAY(result, give, name, kind, blocks, type, indices, ...)                  \
    DEFINE(result, shmem##name,                                                                    \
           give WATCH(kind, blocks, type, false, ivars, &cmp_value, nelems, status, indices),  \
           __VA_ARGS__, const int *status, int cmp, type cmp_value)                                \
    DEFINE(result, shmem##name##_vector,                                                           \
           give WATCH(kind, blocks, type, true, ivars, cmp_values, nelems, status, indices),   \
           __VA_ARGS__, const int *status, int cmp, type *cmp_values)
#define DEFINE_ON_ARRAYS(result, give, name, blocks, type)                                         \
    DEFINE_ON_ARRAY(result, give, name##_all, WATCH_ALL, blocks, type, NULL,                       \
                    type *ivars, size_t nelems)                                                    \
    DEFINE_ON_ARRAY(size_t, return, name##_any, WATCH_ANY, blocks, type, NULL,                     \
                    type *ivars, size_t nelems)                                                    \
    DEFINE_ON_ARRAY(size_t, return, name##_some, WATCH_SOME, blocks, type, indices,                \
                    type *ivars, size_t nelems, size_t *indices)
#define DEFINE_ON_ONE(name, type)                                                                  \
    DEFINE(void, shmem##name##_wait,                                                               \
           waiting_await(ivar, sizeof(type), IS_SIGNED(type), SHMEM_CMP_NE, &cmp_value),           \
           volatile type *ivar, type cmp_value)                                                    \
    DEFINE(void, shmem##name##_wait_until,                                                         \
           waiting_await(ivar, sizeof(type), IS_SIGNED(type), cmp, &cmp_value),                    \
           volatile type *ivar, int cmp, type cmp_value)
#define DEFINE_WAITS(name, type)                                                                   \
    DEFINE_ON_ONE(name, type)                                                                      \
    DEFINE(int, shmem##name##_test,                                                                \
           return (int)WATCH(WATCH_ONE, false, type, false, ivar, &cmp_value, .count = 1),         \
           type *ivar, int cmp, type cmp_value)                                                    \
    DEFINE_ON_ARRAYS(void, (void), name##_wait_until, true, type)                                  \
    DEFINE_ON_ARRAYS(int, return (int), name##_test, false, type)

ORRERY_SHMEM_EACH(FLAGS, DEFINE_WAITS)
DEFINE_ON_ONE(, long)

/* Collectives. */
#define SET active_set_of(PE_start, logPE_stride, PE_size, pSync)
#define ON_TEAM(call, body, ...) DEFINE(int, call, body; return 0, shmem_team_t team, __VA_ARGS__)
#define ON_SET(call, body, ...) DEFINE(void, call, body, __VA_ARGS__, ORRERY_SHMEM_SET, long *pSync)
#define DEFINE_MOVEMENTS(ON, set, broadcast, name, end, type, size)                                \
    ON(shmem##name##_broadcast##end,                                                               \
       broadcast(set, dest, source, pe_bytes(nelems, size), PE_root),                              \
       ORRERY_SHMEM_MOVE(type), int PE_root)                                                       \
    ON(shmem##name##_collect##end, collect_unequal(set, dest, source, pe_bytes(nelems, size)),     \
       ORRERY_SHMEM_MOVE(type))                                                                    \
    ON(shmem##name##_fcollect##end, collect_equal(set, dest, source, pe_bytes(nelems, size)),      \
       ORRERY_SHMEM_MOVE(type))                                                                    \
    ON(shmem##name##_alltoall##end,                                                                \
       alltoall_in_set(set, dest, source, (strided_t){1, 1, nelems, size}),                        \
       ORRERY_SHMEM_MOVE(type))                                                                    \
    ON(shmem##name##_alltoalls##end,                                                               \
       alltoall_in_set(set, dest, source, (strided_t){dst, sst, nelems, size}),                    \
       ORRERY_SHMEM_STRIDED(type))
#define DEFINE_OF_TYPE(name, type)                                                                 \
    DEFINE_MOVEMENTS(ON_TEAM, team_set(team), broadcast_to_all, name, , type, sizeof(type))
#define DEFINE_OF_SIZE(bits, bytes)                                                                \
    DEFINE_MOVEMENTS(ON_SET, SET, broadcast_to_others, , bits, void, bytes)

ORRERY_SHMEM_EACH(TYPES, DEFINE_OF_TYPE)
ORRERY_SHMEM_EACH(WORDS, DEFINE_OF_SIZE)
DEFINE_MOVEMENTS(ON_TEAM, team_set(team), broadcast_to_all, , mem, void, 1)

#define DEFINE_REDUCTION(name, end, operation, type)                                               \
    DEFINE(int, shmem##name##end##_reduce,                                                         \
           reduce_in_team(team, &number##name, operation, dest, source, nreduce); return 0,        \
           ORRERY_SHMEM_REDUCE(type))                                                              \
    DEFINE(void, shmem##name##end##_to_all,                                                        \
           reduce_in_set(SET, &number##name, operation, dest, source, nreduce, pWrk),              \
           ORRERY_SHMEM_TO_ALL(type))

ORRERY_SHMEM_INTEGERS(EACH_BITWISE, DEFINE_REDUCTION)
ORRERY_SHMEM_REALS(EACH_ORDERED, DEFINE_REDUCTION)
ORRERY_SHMEM_COMPLEXES(EACH_ARITHMETIC, DEFINE_REDUCTION)
/* clang-format on */
