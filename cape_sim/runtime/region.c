#include "cape_sim/runtime/region.h"

#include "cape_sim/runtime/calls.h"
#include "cape_sim/runtime/heap.h"
#include "cape_sim/runtime/image.h"
#include "cape_sim/runtime/modules.h"
#include "cape_sim/runtime/stacks.h"
#include "cape_sim/runtime/streams.h"
#include "cape_sim/runtime/timing.h"
#include "cape_sim/runtime/tracker.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    FORK_STACK_BYTES = 64 * 1024
};

/* A thread's threadprivate variables between regions, in memory that outlives its process. */
typedef struct kept {
    size_t bytes; /* 0 until it has run */
    char values[];
} kept_t;

/* On the heap, so that it travels in the checkpoint: thread 0's stack, then its threadprivates. */
typedef struct hand_out {
    void *pointer;
    size_t stack_bytes;
    char *copy;
} hand_out_t;

static struct {
    int threads; /* 0 in sequential code */
    int new_thread;
    void (*body)(void);
    kept_t *kept[LINK_MOST_THREADS];
    size_t private_bytes;
    uint64_t first_private; /* a checksum of this process's copy of thread 0's */
    hand_out_t *hand_out;
    bool sees_first_stack;
} region;

bool region_is_running(void)
{
    return region.threads > 0;
}

static void check_first_thread(void)
{
    if (modules_sum_private_of_first_thread() != region.first_private) {
        runtime_fail("it wrote through a pointer to a threadprivate variable of thread 0, which no "
                     "other thread can change; make that variable shared");
    }
}

static void *run_thread(void *unused)
{
    kept_t *kept = region.kept[region.new_thread];
    (void)unused;
    tracker_catch_faults();
    if (kept != NULL && kept->bytes > 0) {
        modules_load_private(kept->values);
    }
    streams_start_thread();
    region.first_private = kept != NULL ? modules_sum_private_of_first_thread() : 0;
    calls_start_thread(region.new_thread);
    timing_start();
    region.body();
    if (kept != NULL) {
        check_first_thread();
        modules_save_private(kept->values);
        kept->bytes = region.private_bytes;
    }
    monitor_call((call_t){.kind = CALL_JOIN, .meeting = AT_END}); /* which ends the process */
    return NULL;
}

/* A thread of the host gives the threadprivate variables addresses of their own, which copyin and
 * copyprivate rely on. */
static int start_process(void *parent)
{
    pthread_attr_t attributes;
    pthread_t handle;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != *(const pid_t *)parent) {
        return 1; /* the run has ended already, so that signal would never come */
    }
    stack_allow(0, false);
    stack_allow(region.new_thread, true);
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack_top(region.new_thread) - stack_bytes(), stack_bytes());
    int problem = pthread_create(&handle, &attributes, run_thread, NULL);
    if (problem != 0) {
        runtime_fail("CAPE cannot start it: %s; raise process.stack or 'ulimit -u'",
                     strerror(problem));
    }
    return pthread_join(handle, NULL);
}

/* The process becomes the emulator's child, so that the monitors can tell how it ended. It shares
 * the descriptors, as a thread would. */
static void fork_thread(int thread)
{
    static _Alignas(16) char fork_stack[FORK_STACK_BYTES];
    if (region.private_bytes > 0 && region.kept[thread] == NULL) {
        region.kept[thread] = runtime_reserve(0, sizeof(kept_t) + region.private_bytes,
                                              PROT_READ | PROT_WRITE, MAP_SHARED);
    }
    region.new_thread = thread;
    sem_init(&monitor_link->thread_turns[thread], 1, 0);
    pid_t parent = getppid();
    pid_t process = clone(start_process, fork_stack + sizeof fork_stack,
                          CLONE_PARENT | CLONE_FILES | SIGCHLD, &parent);
    if (process < 0) {
        runtime_fail("CAPE cannot start a process for thread %d: %s; use fewer ranks, or raise "
                     "'ulimit -u'",
                     thread, strerror(errno));
    }
    monitor_link->processes[thread] = process;
}

static void run_first_thread(void)
{
    tracker_start();
    for (int thread = 1; thread < region.threads; thread++) {
        fork_thread(thread);
    }
    monitor_call((call_t){.kind = CALL_FORK, .threads = region.threads});
    region.body();
    monitor_call((call_t){.kind = CALL_JOIN, .meeting = AT_END});
    timing_stop(); /* what ends the region is CAPE's work, and not the program's */
    tracker_stop();
}

void region_run(int threads, void (*body)(void))
{
    timing_stop();
    if (region.hand_out == NULL) {
        region.hand_out = heap_allocate(sizeof *region.hand_out, 0, true);
        stack_allow(0, true);
    }
    if (region.private_bytes != modules_private_bytes()) { /* a library has been loaded */
        region.private_bytes = modules_private_bytes();
        memset(region.kept, 0, sizeof region.kept);
    }
    spares_provide(threads);
    region.threads = threads;
    region.body = body;
    modules_note_first_thread();
    image_lay_out(__builtin_frame_address(0));
    streams_hand_over();
    stack_run(0, run_first_thread);
    heap_end_region(threads);
    region.threads = 0;
    timing_start();
}

void region_barrier(void)
{
    if (region.sees_first_stack) {
        region.sees_first_stack = false;
        stack_allow(0, false);
    }
    monitor_call((call_t){.kind = CALL_JOIN, .meeting = AT_BARRIER});
}

void region_give_private(void *pointer, const char *frame)
{
    size_t bytes = (size_t)(stack_top(0) - frame);
    if (region.hand_out->copy != NULL) {
        heap_free(region.hand_out->copy);
    }
    char *copy = heap_allocate(bytes + region.private_bytes, 0, false);
    if (copy == NULL) {
        runtime_fail("the heap has no room for the variables of a copyprivate clause");
    }
    memcpy(copy, frame, bytes);
    modules_save_private(copy + bytes);
    *region.hand_out = (hand_out_t){pointer, bytes, copy};
    region_barrier();
}

void *region_take_private(void)
{
    region_barrier();
    const hand_out_t *given = region.hand_out;
    region.sees_first_stack = true;
    stack_allow(0, true);
    memcpy(stack_top(0) - given->stack_bytes, given->copy, given->stack_bytes);
    check_first_thread();
    modules_load_private_of_first_thread(given->copy + given->stack_bytes);
    region.first_private = modules_sum_private_of_first_thread();
    return given->pointer;
}
