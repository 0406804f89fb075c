#include "cape_sim/runtime/calls.h"

#include "cape_sim/runtime/image.h"
#include "cape_sim/runtime/streams.h"
#include "cape_sim/runtime/timing.h"
#include "cape_sim/runtime/tracker.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

link_t *monitor_link;
effort_t thread_work;

static int own_thread;

void runtime_fail(const char *format, ...)
{
    char own_text[LINK_TEXT_BYTES];
    va_list args;
    va_start(args, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it is set */
    vsnprintf(monitor_link != NULL ? monitor_link->last_words : own_text, sizeof own_text, format,
              args);
    va_end(args);
    if (monitor_link == NULL) {
        fprintf(stderr, "orrery: %s\n", own_text);
    }
    fflush(NULL);
    _exit(1);
}

void *runtime_reserve(uintptr_t wanted_address, size_t bytes, int protection, int flags)
{
    FIND_REAL(mmap);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): no object is there yet */
    void *memory = real((void *)wanted_address, bytes, protection,
                        flags | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {
        runtime_fail("CAPE cannot reserve %zu MiB of address space: %s; lift 'ulimit -v'",
                     bytes >> 20, strerror(errno));
    }
    return memory;
}

/* A process that the program forks is on its own. */
static void detach(void)
{
    tracker_stop();
    monitor_link = NULL;
}

void calls_attach(void)
{
    FIND_REAL(mmap);
    const char *number = getenv(LINK_VARIABLE);
    if (number == NULL) {
        return;
    }
    int file = (int)strtol(number, NULL, 10);
    link_t *mapped = real(NULL, LINK_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapped == MAP_FAILED || mapped->layout_bytes != sizeof *mapped) {
        runtime_fail("the program cannot reach its monitor; build it with this Orrery's orrery-cc");
    }
    close(file);
    unsetenv(LINK_VARIABLE);
    monitor_link = mapped;
    pthread_atfork(NULL, NULL, detach);
    calls_start_thread(0);
}

static void give_turn(call_t call)
{
    call.work = thread_work;
    thread_work = (effort_t){0};
    monitor_link->call = call;
    sem_post(&monitor_link->monitor_turn);
}

static void obey(order_kind_t order)
{
    const checkpoint_header_t *checkpoint = (const void *)monitor_link->data;
    size_t *bytes = &monitor_link->data_bytes;
    if (order == ORDER_SAVE) {
        *bytes = tracker_save(monitor_link->data);
    } else if (order == ORDER_INJECT) {
        tracker_inject(checkpoint, *bytes);
    } else if (order == ORDER_SAVE_IMAGE) {
        *bytes = image_save(monitor_link->data);
    } else if (order == ORDER_LOAD_IMAGE) {
        tracker_load_image(monitor_link->data, *bytes);
    } else if (*bytes > 0) {
        tracker_catch_up(checkpoint);
        *bytes = 0;
    }
}

/* What a wait leaves on the stack and in the registers depends on the host's timing. It would
 * become the old value of an uninitialised variable, and so change the size of a checkpoint. */
#if __has_attribute(zero_call_used_regs)
__attribute__((zero_call_used_regs("all")))
#endif
__attribute__((noinline)) static void
wipe_traces(void)
{
    char below[PAGE_BYTES];
    explicit_bzero(below, sizeof below);
}

static void await_resumption(void)
{
    for (;;) {
        while (sem_wait(&monitor_link->thread_turns[own_thread]) != 0) {
        }
        obey(monitor_link->order);
        if (monitor_link->order == ORDER_RESUME) {
            break;
        }
        give_turn((call_t){.kind = CALL_OBEYED});
    }
    spares_catch_up();
}

void calls_start_thread(int thread)
{
    own_thread = thread;
    thread_work = (effort_t){0};
    await_resumption();
    wipe_traces();
}

int calls_thread(void)
{
    return own_thread;
}

answer_t monitor_call(call_t call)
{
    if (monitor_link == NULL) {
        runtime_fail("a process that a CAPE program forks cannot use OpenMP");
    }
    int own_errno = errno;
    timing_stop();
    streams_hand_over();
    give_turn(call);
    await_resumption();
    wipe_traces();
    timing_start();
    errno = own_errno;
    return monitor_link->answer;
}
