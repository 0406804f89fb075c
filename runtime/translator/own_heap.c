/* glibc gives each thread an arena, and finds it through the library's thread-local variables. So
 * each rank has its own values of those, and of the thresholds that malloc() adapts as it goes. */
#include "runtime/translator/own_heap.h"

#include "runtime/x86_64/guest.h"

#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    MOST_WORDS = 16,
    ARENA_BYTES = 64 << 20,            /* of address space */
    ARENAS_SHARE = 16,                 /* they take at most one part in so many of that */
    SPARE_ARENAS = 64,                 /* for threads */
    MOST_ARENAS = 1024 + SPARE_ARENAS, /* further ranks share them */

    /* glibc's first and third settings are thresholds, and its fifth is the limit on arenas. */
    LIMIT_PLACE = 4,
    FIRST_THRESHOLD = 128 << 10,
    MARK = 0x4f525259
};

static struct {
    uintptr_t *variables;
    size_t variable_count;
    /* Where a rank has a value of its own, and what that is at first. */
    size_t count;
    uintptr_t *places[MOST_WORDS], fresh[MOST_WORDS];
} heap;

static void add_place(uintptr_t *place, uintptr_t fresh)
{
    if (heap.count < MOST_WORDS) {
        heap.places[heap.count] = place;
        heap.fresh[heap.count++] = fresh;
    }
}

static void find_thresholds(uintptr_t *data, size_t words)
{
    for (size_t i = LIMIT_PLACE; i < words; i++) {
        if (data[i] == MARK && data[i - LIMIT_PLACE + 1] == FIRST_THRESHOLD) {
            add_place(&data[i - LIMIT_PLACE], FIRST_THRESHOLD);
            add_place(&data[i - LIMIT_PLACE + 2], FIRST_THRESHOLD);
        }
    }
}

static int find_library(struct dl_phdr_info *module, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    for (const Elf64_Phdr *part = module->dlpi_phdr; part < module->dlpi_phdr + module->dlpi_phnum;
         part++) {
        if (part->p_type == PT_TLS &&
            (uintptr_t)&errno - (uintptr_t)module->dlpi_tls_data < part->p_memsz) {
            heap.variables = module->dlpi_tls_data;
            heap.variable_count = part->p_memsz / sizeof *heap.variables;
        }
    }
    for (int i = 0; i < module->dlpi_phnum && heap.variables != NULL; i++) {
        const Elf64_Phdr *part = &module->dlpi_phdr[i];
        if (part->p_type == PT_LOAD && (part->p_flags & PF_W) != 0) {
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): ELF gives numbers */
            find_thresholds((uintptr_t *)(module->dlpi_addr + part->p_vaddr),
                            part->p_filesz / sizeof(uintptr_t));
        }
    }
    return heap.variables != NULL;
}

/* The pointers that a new thread lacks, a new rank lacks. That there has been a second thread
 * also makes malloc() look for the arena. */
static void *note_fresh(void *distance_to_errno)
{
    const uintptr_t *own = (const void *)((char *)&errno - *(ptrdiff_t *)distance_to_errno);
    for (size_t i = 0; i < heap.variable_count; i++) {
        if (own[i] == 0 && heap.variables[i] > UINT32_MAX) {
            add_place(&heap.variables[i], 0);
        }
    }
    return NULL;
}

size_t own_heap_init(int ranks)
{
    mallopt(M_ARENA_MAX, MARK);
    dl_iterate_phdr(find_library, NULL);
    size_t affordable = MIN(guest_address_space() / ARENA_BYTES / ARENAS_SHARE + 1, MOST_ARENAS);
    mallopt(M_ARENA_MAX, MIN(ranks + SPARE_ARENAS, (int)affordable));
    pthread_t thread;
    if (pthread_create(&thread, NULL, note_fresh,
                       &(ptrdiff_t){(char *)&errno - (char *)heap.variables}) == 0) {
        pthread_join(thread, NULL);
    }
    return MAX(heap.count, 1) * sizeof(uintptr_t);
}

void own_heap_swap(void *state)
{
    uintptr_t *words = state;
    for (size_t i = 0; i < heap.count; i++) {
        uintptr_t word = words[i];
        words[i] = *heap.places[i];
        *heap.places[i] = word;
    }
}

/* Returns false if the rank was given the emulator's arena, which lies below the program break. */
static bool take_arena(void *state)
{
    memcpy(state, heap.fresh, heap.count * sizeof(uintptr_t));
    own_heap_swap(state);
    void *volatile first = malloc(1);
    bool is_apart = (uintptr_t)first > (uintptr_t)sbrk(0);
    free(first);
    own_heap_swap(state);
    return is_apart;
}

/* The arena is made here, uncounted, since that work depends on its address. Once there are no new
 * arenas, malloc() reuses the others in turn. The emulator's must be skipped, because the cache
 * model counts every access to it as a hit. */
void own_heap_create(void *state, void *thread_pointer)
{
    if (!take_arena(state)) {
        take_arena(state);
    }
    for (size_t i = 0; thread_pointer != NULL && i < heap.count; i++) {
        if ((size_t)(heap.places[i] - heap.variables) < heap.variable_count) {
            ptrdiff_t offset = (char *)heap.places[i] - (char *)__builtin_thread_pointer();
            memcpy((char *)thread_pointer + offset, (uintptr_t *)state + i, sizeof(uintptr_t));
        }
    }
}
