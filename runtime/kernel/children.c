/* A child that a rank forks is a real process of the host. It gets the rank's descriptors and
 * signal handlers, and then runs outside the emulator. */
#include "runtime/kernel/internal.h"

#include "runtime/x86_64/thread_pointer.h"

#include <linux/sched.h>
#include <sched.h>
#include <string.h>
#include <sys/wait.h>

enum {
    START_STACK_BYTES = 256 << 10
};

typedef struct start {
    uint64_t registers[REGISTER_PLACES];
    const stop_t *stop;
    uint64_t flags;
} start_t;

__attribute__((no_sanitize_address)) static int run_child(void *data)
{
    const start_t *start = data;
    kernel_trap_ticks(false);
    descriptors_hand_to_child();
    signals_hand_to_child();
    if ((start->flags & CLONE_VM) == 0) {
        cpu_become_child();
    }
    float_state_swap(start->stop->float_state);
    thread_pointer_set(kernel_self()->storage.pointer);
    registers_jump(start->registers, start->stop->address);
}

long children_fork(const call_t *call, uint64_t flags, uintptr_t stack, int *parents, int *childs)
{
    static _Alignas(16) char start_stack[START_STACK_BYTES];
    if (flags >> 32 != 0 || (flags & (CLONE_PIDFD | CLONE_SETTLS | CLONE_FILES)) != 0 ||
        (flags & (CLONE_VM | CLONE_VFORK)) == CLONE_VM) {
        return -ENOSYS; /* the C library then asks in a plainer way */
    }
    /* On its parent's stack, it would overwrite the emulator's frames. */
    start_t start = {.stop = call->stop, .flags = stack == 0 ? flags & ~(uint64_t)CLONE_VM : flags};
    memcpy(start.registers, call->stop->registers, sizeof start.registers);
    registers_for_child(start.registers, stack);
    descriptors_share_with_child();
    int child = clone(run_child, start_stack + sizeof start_stack, (int)start.flags, &start,
                      parents, NULL, childs);
    if (child < 0) {
        return -errno;
    }
    process_t *process = process_self();
    process->children =
        process->children != NULL ? process->children : g_array_new(FALSE, FALSE, sizeof child);
    g_array_append_val(process->children, child);
    return child;
}

static long fork_plainly(call_t *call)
{
    return children_fork(call, SIGCHLD | (call->number == SYS_vfork ? CLONE_VFORK : 0), 0, NULL,
                         NULL);
}

/* 1 if it has ended, 0 if not, and -1 if it has been waited for. */
static int look_at(int child)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ? -1
                                                                               : info.si_pid != 0;
}

/* One that has ended, or else the oldest; 0 if there is none. */
static int choose_child(void)
{
    GArray *children = process_self()->children;
    int chosen = 0;
    for (guint i = children != NULL ? children->len : 0; i-- > 0;) {
        int child = g_array_index(children, int, i);
        int state = look_at(child);
        if (state < 0) {
            g_array_remove_index(children, i);
        } else if (state > 0 || chosen == 0 || look_at(chosen) == 0) {
            chosen = child;
        }
    }
    return chosen;
}

bool children_are_running(void)
{
    int child = choose_child();
    return child != 0 && look_at(child) == 0;
}

void children_keep_pace(double seconds)
{
    gint64 end = g_get_monotonic_time() + (gint64)(MIN(seconds, INT_MAX) * G_USEC_PER_SEC);
    for (gint64 left = 0; children_are_running() && (left = end - g_get_monotonic_time()) > 0;) {
        g_usleep((gulong)MIN(left, (gint64)(CHILD_LOOK_GAP * G_USEC_PER_SEC)));
    }
}

/* Other threads go on meanwhile, since a child may wait for one to read its output. */
static long wait_for_end(const int *children, guint count)
{
    g_autofree struct pollfd *polled = g_new(struct pollfd, count);
    bool is_open = count > 0;
    for (guint i = 0; i < count; i++) {
        polled[i] = (struct pollfd){(int)syscall(SYS_pidfd_open, children[i], 0), POLLIN, 0};
        is_open &= polled[i].fd >= 0;
    }
    long outcome = is_open ? polling_wait(polled, count, FILE_OUTSIDE, INFINITY) : 0;
    for (guint i = 0; i < count; i++) {
        close(polled[i].fd);
    }
    return outcome;
}

/* The host would also give the children of other ranks. */
static long wait_for_child(call_t *call)
{
    bool is_new_way = call->number == SYS_waitid;
    bool is_for_any = is_new_way ? NUMBER(0) == P_ALL : NUMBER(0) == -1 || NUMBER(0) == 0;
    bool is_for_one = is_new_way ? NUMBER(0) == P_PID : NUMBER(0) > 0;
    bool hangs = (NUMBER(is_new_way ? 3 : 2) & (WNOHANG | WSTOPPED | WCONTINUED)) == 0;
    const GArray *children = process_self()->children;
    int named = NUMBER(is_new_way);
    call->may_restart = true;
    if (hangs && (is_for_any ? children_are_running() : is_for_one && look_at(named) == 0) &&
        wait_for_end(is_for_any ? (const void *)children->data : &named,
                     is_for_any ? children->len : 1) == -EINTR) {
        return -EINTR;
    }
    if (is_for_any) {
        WIDE(0) = P_PID;
        WIDE(is_new_way) = choose_child();
        if (WIDE(is_new_way) == 0) {
            return -ECHILD;
        }
    }
    return call_on_host(call);
}

const served_call_t child_calls[] = {{SYS_fork, fork_plainly},
                                     {SYS_vfork, fork_plainly},
                                     {SYS_wait4, wait_for_child},
                                     {SYS_waitid, wait_for_child},
                                     {0}};
