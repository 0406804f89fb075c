/* Futexes, on which locks, barriers, conditions and joins put their threads to sleep. */
#include "runtime/kernel/internal.h"

#include <linux/futex.h>

#define LONGEST_LOOK_GAP 100e-6

int futex_wake(const uint32_t *futex, int most, uint32_t bits)
{
    GQueue *waiters = &process_self()->futex_waiters;
    int count = 0;
    for (GList *link = waiters->head, *next = NULL; link != NULL && count < most; link = next) {
        kernel_thread_t *waiter = link->data;
        next = link->next;
        if (waiter->futex == futex && (waiter->futex_bits & bits) != 0) {
            g_queue_unlink(waiters, link);
            waiter->futex = NULL;
            kernel_wake(waiter, thread_self->clock + node_param(PARAM_THREAD_WAKE_TIME));
            count++;
        }
    }
    return count;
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

/* Another process may have the futex at another address, so its changes are looked for. */
static long wait_on(const uint32_t *futex, uint32_t expected, uint32_t bits, bool is_shared,
                    double until)
{
    kernel_thread_t *self = kernel_self();
    if (*futex != expected) {
        return -EAGAIN;
    }
    GList link = {.data = self};
    g_queue_push_tail_link(&process_self()->futex_waiters, &link);
    self->futex = futex;
    self->futex_bits = bits;
    double start = thread_self->clock;
    int outcome = -ETIMEDOUT;
    do {
        double gap = MAX(node_param(PARAM_THREAD_WAKE_TIME), 1e-6) +
                     MIN((thread_self->clock - start) / 8, LONGEST_LOOK_GAP);
        outcome =
            kernel_wait(THREAD_WAITING,
                        is_thread_id(futex) ? "a thread to end" : "a lock, barrier or condition",
                        is_shared ? MIN(until, thread_self->clock + gap) : until);
        outcome = is_shared && *futex != expected ? 0 : outcome;
    } while (outcome == -ETIMEDOUT && thread_self->clock < until);
    if (self->futex != NULL) {
        g_queue_unlink(&process_self()->futex_waiters, &link);
        self->futex = NULL;
    }
    return outcome;
}

static long use_futex(call_t *call)
{
    const uint32_t *futex = POINTER(0);
    int operation = NUMBER(1) & FUTEX_CMD_MASK;
    bool has_bits = operation == FUTEX_WAIT_BITSET || operation == FUTEX_WAKE_BITSET;
    uint32_t bits = has_bits ? (uint32_t)NUMBER(5) : FUTEX_BITSET_MATCH_ANY;
    bool waits = operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET;
    if (waits || process_self()->takes_turns) {
        thread_sync();
    }
    if (waits) {
        double until = time_deadline(POINTER(3), has_bits,
                                     (NUMBER(1) & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME
                                                                             : CLOCK_MONOTONIC);
        bool is_shared = (NUMBER(1) & FUTEX_PRIVATE_FLAG) == 0 && !is_thread_id(futex);
        call->may_restart = isinf(until);
        return isnan(until) ? -EINVAL : wait_on(futex, (uint32_t)NUMBER(2), bits, is_shared, until);
    }
    if (operation == FUTEX_WAKE || operation == FUTEX_WAKE_BITSET) {
        return futex_wake(futex, NUMBER(2), bits);
    }
    /* A waiter must expect to be woken for nothing, so all are woken in place of being moved. */
    bool moves = operation == FUTEX_REQUEUE || operation == FUTEX_CMP_REQUEUE;
    return moves ? futex_wake(futex, INT_MAX, bits) : -ENOSYS;
}

const served_call_t futex_calls[] = {{SYS_futex, use_futex}, {0}};
