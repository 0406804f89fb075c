/* critical, atomic, flush and the lock routines. */
#include "cape_sim/runtime/locks.h"

#include "cape_sim/include/cape_prelude.h"
#include "cape_sim/include/omp.h"
#include "cape_sim/runtime/calls.h"
#include "cape_sim/runtime/gomp.h"
#include "cape_sim/runtime/region.h"
#include "cape_sim/runtime/shares.h"
#include "cape_sim/runtime/timing.h"
#include "cape_sim/runtime/tracker.h"

/* GCC updates most types by a load and a compare-and-swap, which would have to be repeated under
 * contention. So within an atomic statement the lock is kept after a load. */
static struct {
    int statements; /* their expressions may call functions that have more */
    bool is_unrun;
    uint64_t key; /* 0 if none is held */
} atomic;

static void give_atomic(void)
{
    uint64_t key = atomic.key;
    atomic.key = 0;
    if (key != 0) {
        lock_give(key, 0);
    }
}

/* After a loop with nowait, whoever takes a lock next may count on this thread's reductions.
 */
static void release_shares(void)
{
    lock_take(KEY_SHARES, 0);
    shares_fold();
    lock_give(KEY_SHARES, 0);
}

answer_t home_ask(request_t request)
{
    if (monitor_link == NULL) { /* a process that the program has forked is on its own */
        return (answer_t){.is_granted = true};
    }
    give_atomic();
    bool releases = request_releases(request.kind);
    bool is_chunk = request.kind == REQUEST_CHUNK || request.kind == REQUEST_GUIDED_CHUNK;
    if (shares_are_kept() && !is_chunk && request.key != KEY_SHARES) {
        release_shares();
    }
    timing_stop();
    monitor_link->data_bytes =
        releases && region_is_running() ? tracker_release(monitor_link->data) : 0;
    return monitor_call((call_t){.kind = CALL_HOME, .request = request});
}

void lock_take(uint64_t key, uint64_t turn)
{
    home_ask((request_t){.kind = REQUEST_LOCK, .key = key, .turn = turn});
}

void lock_give(uint64_t key, uint64_t next_turn)
{
    home_ask((request_t){.kind = REQUEST_UNLOCK, .key = key, .turn = next_turn});
}

/* Sequential code has nobody to keep out. */
static void enter(uint64_t key)
{
    if (region_is_running()) {
        lock_take(key, 0);
    }
}

static void leave(uint64_t key)
{
    if (region_is_running()) {
        lock_give(key, 0);
    }
}

void GOMP_critical_start(void)
{
    enter(KEY_UNNAMED_CRITICAL);
}

void GOMP_critical_end(void)
{
    leave(KEY_UNNAMED_CRITICAL);
}

void GOMP_critical_name_start(void **name)
{
    enter((uintptr_t)name);
}

void GOMP_critical_name_end(void **name)
{
    leave((uintptr_t)name);
}

void cape_combiner_enter(void)
{
    enter(KEY_COMBINER);
}

void cape_combiner_leave(void)
{
    leave(KEY_COMBINER);
}

void cape_flush(void)
{
    if (region_is_running()) {
        home_ask((request_t){.kind = REQUEST_FLUSH});
    }
}

void cape_atomic_enter(void)
{
    atomic.statements++;
    atomic.is_unrun = true;
}

int cape_atomic_once(void)
{
    if (atomic.is_unrun) {
        atomic.is_unrun = false;
        return true;
    }
    atomic.statements--;
    give_atomic();
    return false;
}

void atomic_begin(const volatile void *address)
{
    if (tracker_covers(address) && atomic.key != KEY_ATOMIC(address)) {
        lock_take(KEY_ATOMIC(address), 0);
        atomic.key = KEY_ATOMIC(address);
    }
}

void atomic_finish(void)
{
    give_atomic();
}

void atomic_finish_load(void)
{
    if (atomic.statements == 0) {
        give_atomic();
    }
}

/* Outside an atomic statement this is the end of a reduction, which needs no lock. */
void GOMP_atomic_start(void)
{
    if (atomic.statements > 0) {
        enter(KEY_WIDE_ATOMIC);
    }
}

void GOMP_atomic_end(void)
{
    if (atomic.statements > 0) {
        leave(KEY_WIDE_ATOMIC);
    }
}

/* A new lock is free, even where an old one was left set. */
static uint64_t key_of(const omp_lock_t *lock)
{
    return KEY_LOCK(lock, lock->serial);
}

void omp_init_lock(omp_lock_t *lock)
{
    static unsigned serial;
    lock->serial = ++serial;
}

void omp_init_lock_with_hint(omp_lock_t *lock, omp_sync_hint_t hint)
{
    (void)hint;
    omp_init_lock(lock);
}

void omp_destroy_lock(omp_lock_t *lock)
{
    (void)lock;
}

void omp_set_lock(omp_lock_t *lock)
{
    lock_take(key_of(lock), 0);
}

void omp_unset_lock(omp_lock_t *lock)
{
    lock_give(key_of(lock), 0);
}

int omp_test_lock(omp_lock_t *lock)
{
    return home_ask((request_t){.kind = REQUEST_TRY_LOCK, .key = key_of(lock)}).is_granted;
}

void omp_init_nest_lock(omp_nest_lock_t *lock)
{
    *lock = (omp_nest_lock_t){0};
    omp_init_lock(&lock->lock);
}

void omp_init_nest_lock_with_hint(omp_nest_lock_t *lock, omp_sync_hint_t hint)
{
    (void)hint;
    omp_init_nest_lock(lock);
}

void omp_destroy_nest_lock(omp_nest_lock_t *lock)
{
    (void)lock;
}

/* However stale a thread's copy of the lock is, it is right about whether that thread owns it. */
static int take_nest_lock(omp_nest_lock_t *lock, request_kind_t kind)
{
    if (lock->owner != calls_thread() + 1 &&
        !home_ask((request_t){.kind = kind, .key = key_of(&lock->lock)}).is_granted) {
        return 0;
    }
    lock->owner = calls_thread() + 1;
    return ++lock->depth;
}

void omp_set_nest_lock(omp_nest_lock_t *lock)
{
    take_nest_lock(lock, REQUEST_LOCK);
}

int omp_test_nest_lock(omp_nest_lock_t *lock)
{
    return take_nest_lock(lock, REQUEST_TRY_LOCK);
}

void omp_unset_nest_lock(omp_nest_lock_t *lock)
{
    if (--lock->depth == 0) {
        lock->owner = 0;
        omp_unset_lock(&lock->lock);
    }
}
