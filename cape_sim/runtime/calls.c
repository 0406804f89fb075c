#include "cape_sim/runtime/calls.h"

#include "cape_sim/runtime/image.h"
#include "cape_sim/runtime/streams.h"
#include "cape_sim/runtime/tracker.h"
#include "models/hardware/core/counter.h"
#include "runtime/x86_64/blocks.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* The counter runs up to zero, and this start keeps it from getting there. */
#define COUNTER_START ((uint64_t)1 << 63)

link_t *monitor_link;
effort_t thread_work;
_Thread_local uint64_t orrery_work = COUNTER_START;

static int own_thread;
static double resumed_at; /* on the host's clock */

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

static double host_seconds(void)
{
    struct timespec now = {0};
    if (monitor_link->host_speed > 0) {
        syscall(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &now);
    }
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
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
    orrery_work = COUNTER_START;
    resumed_at = host_seconds();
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
    thread_work.flops += monitor_link->counts_code
                             ? (double)(orrery_work - COUNTER_START) / COUNTER_BYTES_PER_OPERATION
                             : (host_seconds() - resumed_at) * monitor_link->host_speed;
    streams_hand_over();
    give_turn(call);
    await_resumption();
    wipe_traces();
    errno = own_errno;
    return monitor_link->answer;
}

void orrery_turn_ended(void)
{
    orrery_work = COUNTER_START;
}

const uint16_t *orrery_block_weights(unsigned char *code, const unsigned char *code_end,
                                     uintptr_t callback)
{
    size_t bytes = (size_t)(code_end - code);
    uint16_t *weights = runtime_reserve(0, blocks_count_weights(bytes) * sizeof *weights,
                                        PROT_READ | PROT_WRITE, MAP_PRIVATE);
    blocks_weigh(code, bytes, callback, weights);
    if (monitor_link != NULL && !monitor_link->counts_code) {
        blocks_erase_calls(code, code_end, callback);
    }
    return weights;
}
