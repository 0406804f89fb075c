/* An executable's code has the distance of its thread-local variables from the thread pointer built
 * in. Its copies can have variables of their own only by each having a thread pointer.
 *
 * Only the C library can make what such a pointer leads to. So a thread is started for each copy,
 * and ends at once, without the C library's knowledge. */
#include "runtime/loader/internal.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

enum {
    LEAST_STACK_BYTES = 64 << 10
};

/* The copy that a thread runs. */
typedef struct owner {
    const loader_t *loader; /* NULL unless copies have thread pointers of their own */
    int copy;
} owner_t;

static _Thread_local owner_t owner;

typedef struct donor {
    owner_t owner;
    GPtrArray *values; /* the host thread's, since a copy's slots are its own already */
    sem_t is_done;
} donor_t;

static void *leave_thread_pointer(void *data)
{
    donor_t *donor = data;
    GPtrArray **values = tls_values();
    g_ptr_array_unref(*values);
    *values = donor->values;
    owner = donor->owner;
    owner.loader->thread_pointers[owner.copy] = __builtin_thread_pointer();
    syscall(SYS_set_tid_address, NULL); /* or the kernel would clear the ID that locks use */
    sem_post(&donor->is_done);
    syscall(SYS_exit, 0);
    return NULL;
}

/* The C library takes static TLS out of the stack, and refuses a stack that is too small for it. */
static int start_donor(donor_t *donor, pthread_attr_t *attributes)
{
    pthread_t thread;
    size_t bytes = 0;
    int failure = 0;
    while ((failure = pthread_create(&thread, attributes, leave_thread_pointer, donor)) == EINVAL) {
        pthread_attr_getstacksize(attributes, &bytes);
        if (pthread_attr_setstacksize(attributes, 2 * bytes) != 0) {
            break;
        }
    }
    while (failure == 0 && sem_wait(&donor->is_done) != 0) {
    }
    return failure;
}

/* The program's variables come right below the thread pointer, and its libraries' below those. */
static bool lay_out(loader_t *loader, size_t room)
{
    size_t below = 0;
    FOR_EACH_MODULE (module, loader) {
        const Elf64_Phdr *segment = module->tls.segment;
        if (segment != NULL) {
            below = ROUND_UP(below + segment->p_memsz, MAX(segment->p_align, 1));
            module->tls.is_static = true;
            module->tls.offset = room - below;
        }
    }
    return below <= room;
}

bool threads_create(loader_t *loader, small_library_tls_t room, GError **error)
{
    if (!lay_out(loader, (size_t)-room.offset)) {
        return LOADER_FAIL(error, LOADER_ERROR_LINKING, "it has changed since the run was planned");
    }
    loader->static_tls.offset = room.offset;
    loader->thread_pointers = g_new0(char *, (size_t)loader->copies);
    pthread_attr_t attributes;
    sigset_t signals;
    sigfillset(&signals);
    pthread_attr_init(&attributes);
    pthread_attr_setsigmask_np(&attributes, &signals);
    pthread_attr_setguardsize(&attributes, 0); /* which would take two memory maps */
    pthread_attr_setstacksize(&attributes, LEAST_STACK_BYTES + (size_t)-room.offset);
    static donor_t donor;
    donor.values = *tls_values();
    sem_init(&donor.is_done, 0, 0);
    int failure = 0;
    for (int copy = 0; copy < loader->copies && failure == 0; copy++) {
        donor.owner = (owner_t){loader, copy};
        failure = start_donor(&donor, &attributes);
    }
    pthread_attr_destroy(&attributes);
    return failure == 0 || LOADER_FAIL(error, LOADER_ERROR_MAPPING, "%s", g_strerror(failure));
}

typedef struct start {
    owner_t owner;
    void *(*run)(void *);
    int (*run_c11)(void *);
    void *argument;
} start_t;

/* The first values may be addresses in the copy, so the C library cannot supply them. */
static void *start_thread(void *data)
{
    start_t start = *(start_t *)data;
    g_free(data);
    owner = start.owner;
    FOR_EACH_MODULE (module, owner.loader) {
        tls_fill(module, owner.copy, __builtin_thread_pointer());
    }
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how thrd_join() gets it */
    return start.run != NULL ? start.run(start.argument)
                             : GINT_TO_POINTER(start.run_c11(start.argument));
}

static int create_own_thread(pthread_t *thread, const pthread_attr_t *attributes, start_t start)
{
    void *data = g_memdup2(&start, sizeof start);
    int failure = pthread_create(thread, attributes, start_thread, data);
    if (failure != 0) {
        g_free(data);
    }
    return failure;
}

static int create_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                         void *argument)
{
    if (owner.loader == NULL) {
        return pthread_create(thread, attributes, run, argument);
    }
    return create_own_thread(thread, attributes, (start_t){owner, run, NULL, argument});
}

static int create_c11_thread(thrd_t *thread, thrd_start_t run, void *argument)
{
    if (owner.loader == NULL) {
        return thrd_create(thread, run, argument);
    }
    int failure = create_own_thread(thread, NULL, (start_t){owner, NULL, run, argument});
    return failure == 0 ? thrd_success : thrd_error;
}

const replacement_t thread_replacements[] = {REPLACEMENT("pthread_create", create_thread),
                                             REPLACEMENT("thrd_create", create_c11_thread),
                                             {NULL, NULL}};
