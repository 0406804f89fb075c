/* Futexes, on which locks, barriers, conditions and joins put their threads to sleep. */
#include "runtime/kernel/internal.h"

#include "runtime/x86_64/host.h"

#include <linux/futex.h>

/* A waiter that is always woken at the same point of a loop which holds its lock would starve. So
 * from its second try on, the time varies evenly over this share. */
#define WAKE_SPREAD 0.2
#define GOLDEN_RATIO 1.6180339887498949

/* Those of all ranks whose futex may be in shared memory. */
static GQueue shared_waiters;

static void wake(kernel_thread_t *waiter)
{
    double share = remainder(waiter->futex_repeats * GOLDEN_RATIO, 1);
    waiter->futex = NULL;
    kernel_wake(waiter, thread_self->clock +
                            node_param(PARAM_THREAD_WAKE_TIME) * (1 + WAKE_SPREAD * share));
}

int futex_wake(const uint32_t *futex, int most, uint32_t bits)
{
    int count = 0;
    for (GList *link = process_self()->futex_waiters.head; link != NULL && count < most;
         link = link->next) {
        kernel_thread_t *waiter = link->data;
        if (waiter->futex == futex && (waiter->futex_bits & bits) != 0) {
            wake(waiter);
            count++;
        }
    }
    return count;
}

/* Another process has it at another address, but at the same place in a page. */
static void wake_shared(const uint32_t *futex)
{
    for (GList *link = shared_waiters.head; link != NULL; link = link->next) {
        kernel_thread_t *waiter = link->data;
        if (waiter->futex != NULL &&
            ((uintptr_t)waiter->futex - (uintptr_t)futex) % HOST_PAGE_BYTES == 0) {
            wake(waiter);
        }
    }
    if (process_self()->children != NULL) {
        syscall(SYS_futex, futex, FUTEX_WAKE, INT_MAX);
    }
}

static bool is_thread_id(const void *futex)
{
    FOR_EACH_THREAD(each, process_self())
    {
        if (each->clears_id == futex) {
            return true;
        }
    }
    return false;
}

/* A child's wake-up goes to the host, so its change is looked for. */
static long wait_on(const uint32_t *futex, uint32_t expected, uint32_t bits, bool is_shared,
                    double until)
{
    kernel_thread_t *self = kernel_self();
    GQueue *waiters = is_shared ? &shared_waiters : &process_self()->futex_waiters;
    bool has_child = is_shared && process_self()->children != NULL;
    if (*futex != expected) {
        return -EAGAIN;
    }
    GList link = {.data = self};
    g_queue_push_tail_link(waiters, &link);
    self->futex = futex;
    self->futex_bits = bits;
    self->futex_repeats = self->futex_value == expected ? self->futex_repeats + 1 : 0;
    self->futex_value = expected;
    int outcome = -ETIMEDOUT;
    do {
        outcome =
            kernel_wait(THREAD_WAITING,
                        is_thread_id(futex) ? "a thread to end" : "a lock, barrier or condition",
                        has_child ? MIN(until, thread_self->clock + CHILD_LOOK_GAP) : until);
        if (has_child && outcome == -ETIMEDOUT) {
            children_keep_pace(CHILD_LOOK_GAP);
            has_child = children_are_running();
            outcome = *futex != expected ? 0 : outcome;
        }
    } while (outcome == -ETIMEDOUT && thread_self->clock < until);
    g_queue_unlink(waiters, &link);
    self->futex = NULL;
    return outcome;
}

static long use_futex(call_t *call)
{
    const uint32_t *futex = POINTER(0);
    int operation = NUMBER(1) & FUTEX_CMD_MASK;
    bool has_bits = operation == FUTEX_WAIT_BITSET || operation == FUTEX_WAKE_BITSET;
    uint32_t bits = has_bits ? (uint32_t)NUMBER(5) : FUTEX_BITSET_MATCH_ANY;
    bool waits = operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET;
    bool is_shared = (NUMBER(1) & FUTEX_PRIVATE_FLAG) == 0 && !is_thread_id(futex);
    if (waits || process_self()->takes_turns) {
        thread_sync();
    }
    if (waits) {
        double until = time_deadline(POINTER(3), has_bits,
                                     (NUMBER(1) & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME
                                                                             : CLOCK_MONOTONIC);
        call->may_restart = isinf(until);
        return isnan(until) ? -EINVAL : wait_on(futex, (uint32_t)NUMBER(2), bits, is_shared, until);
    }
    if (is_shared) {
        wake_shared(futex);
    }
    if (operation == FUTEX_WAKE || operation == FUTEX_WAKE_BITSET) {
        return futex_wake(futex, NUMBER(2), bits);
    }
    /* A waiter must expect to be woken for nothing, so all are woken in place of being moved. */
    bool moves = operation == FUTEX_REQUEUE || operation == FUTEX_CMP_REQUEUE;
    return moves ? futex_wake(futex, INT_MAX, bits) : -ENOSYS;
}

const served_call_t futex_calls[] = {{SYS_futex, use_futex}, {0}};
