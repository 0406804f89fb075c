/* The queue lock of Mellor-Crummey and Scott (ACM TOCS 9(1), 1991), within the program's one long.
 *
 *   set:    swap self into the tail on PE 0; if a PE was there, tell it, and wait for its grant
 *   clear:  quiet; grant the next PE, or if none is known, compare-and-swap the tail to empty
 *
 * Alone, each costs one fetching atomic. A hand-over costs one put, and a waiting PE sends nothing.
 */
#include "models/libraries/shmem/access.h"
#include "models/libraries/shmem/symmetric.h"

enum {
    HOME_PE = 0,
    HOLDS = 1,
    NEXT_SHIFT = 1
};

/* PEs are stored as their number plus one, so that zero is nobody. */
typedef struct __attribute__((may_alias)) queue_lock {
    uint32_t tail;  /* only the home's counts */
    uint32_t place; /* this PE's: who is next, and HOLDS */
} queue_lock_t;

_Static_assert(sizeof(queue_lock_t) <= sizeof(long), "a lock must fit in a long");

static queue_lock_t *lock_in(volatile long *word)
{
    return symmetric_to_write("lock", word, sizeof *word, pe_self());
}

static uint32_t own_number(void)
{
    return (uint32_t)pe_self() + 1;
}

static uint32_t exchange_tail(queue_lock_t *lock, atomic_kind_t kind, uint32_t expected,
                              uint32_t tail)
{
    uint32_t old = (uint32_t)access_atomic_fetch(
        (atomic_t){kind, &lock->tail, sizeof lock->tail, tail, expected}, HOME_PE);
    if (old > (uint32_t)job_size()) {
        pe_fail("the lock holds a value of the program's; set it to 0 on every PE before its use");
    }
    return old;
}

static void add_to_place(queue_lock_t *lock, uint32_t amount, uint32_t number)
{
    access_atomic((atomic_t){ATOMIC_ADD, &lock->place, sizeof lock->place, amount, 0},
                  (int)number - 1);
}

void shmem_set_lock(volatile long *lock)
{
    PE_ENTER();
    queue_lock_t *queue = lock_in(lock);
    uint32_t previous = exchange_tail(queue, ATOMIC_SWAP, 0, own_number());
    if ((queue->place & HOLDS) != 0) {
        pe_fail("this PE holds the lock already");
    }
    if (previous == 0) {
        queue->place |= HOLDS;
        return;
    }
    add_to_place(queue, own_number() << NEXT_SHIFT, previous);
    PE_AWAIT((queue->place & HOLDS) != 0);
}

int shmem_test_lock(volatile long *lock)
{
    PE_ENTER();
    queue_lock_t *queue = lock_in(lock);
    if (exchange_tail(queue, ATOMIC_COMPARE_SWAP, 0, own_number()) != 0) {
        return 1;
    }
    queue->place |= HOLDS;
    return 0;
}

void shmem_clear_lock(volatile long *lock)
{
    PE_ENTER();
    queue_lock_t *queue = lock_in(lock);
    if ((queue->place & HOLDS) == 0) {
        pe_fail("this PE does not hold the lock");
    }
    pe_complete();
    remote_catch_up();
    if (queue->place != HOLDS ||
        exchange_tail(queue, ATOMIC_COMPARE_SWAP, own_number(), 0) != own_number()) {
        PE_AWAIT(queue->place != HOLDS);
        add_to_place(queue, HOLDS, queue->place >> NEXT_SHIFT);
    }
    queue->place = 0;
}
