/* A key and a module's block of variables are each a numbered slot, of which every thread has its
 * own row. The numbers start above any that the C library gives. */
#include "runtime/loader/clone_threads.h"

#include <glib.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_NUMBER = 1 << 24
};

typedef struct slot {
    void (*destroy)(void *value);
    const char *initial;       /* of a block, */
    const Elf64_Phdr *segment; /* as is this */
} slot_t;

typedef struct variable {
    uintptr_t module, offset;
} variable_t;

/* The ABI fixes the name. NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*) */
void *__tls_get_addr(variable_t *variable);

static GMutex lock;
static GArray *slots;

static unsigned add_slot(slot_t slot)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    slots = slots != NULL ? slots : g_array_new(FALSE, FALSE, sizeof slot);
    g_array_append_val(slots, slot);
    return FIRST_NUMBER + slots->len - 1;
}

static slot_t slot_numbered(uintptr_t number)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    return g_array_index(slots, slot_t, number - FIRST_NUMBER);
}

static void end_thread(void *values)
{
    g_autoptr(GPtrArray) row = values;
    for (guint i = row->len; i-- > 0;) {
        void (*destroy)(void *) =
            row->pdata[i] != NULL ? slot_numbered(FIRST_NUMBER + i).destroy : NULL;
        if (destroy != NULL) {
            destroy(row->pdata[i]);
        }
    }
}

static void **own_value(uintptr_t number)
{
    static GPrivate rows = G_PRIVATE_INIT(end_thread);
    GPtrArray *row = g_private_get(&rows);
    if (row == NULL) {
        row = g_ptr_array_new();
        g_private_set(&rows, row);
    }
    if (number - FIRST_NUMBER >= row->len) {
        g_ptr_array_set_size(row, (int)(number - FIRST_NUMBER) + 1);
    }
    return &row->pdata[number - FIRST_NUMBER];
}

static void *find_variable(variable_t *variable)
{
    if (variable->module < FIRST_NUMBER) {
        return __tls_get_addr(variable);
    }
    void **block = own_value(variable->module);
    if (*block == NULL) {
        slot_t slot = slot_numbered(variable->module);
        if (posix_memalign(block, MAX(slot.segment->p_align, sizeof *block),
                           slot.segment->p_memsz) != 0) {
            g_error("there is no memory for thread-local variables");
        }
        memset(*block, 0, slot.segment->p_memsz);
        memcpy(*block, slot.initial, slot.segment->p_filesz);
    }
    return (char *)*block + variable->offset;
}

uintptr_t clone_threads_module(const char *initial, const Elf64_Phdr *segment)
{
    static GHashTable *numbers;
    numbers = numbers != NULL ? numbers : g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(numbers, initial)) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        void *number = GUINT_TO_POINTER(add_slot((slot_t){free, initial, segment}));
        g_hash_table_insert(numbers, (void *)initial, number);
    }
    return (uintptr_t)g_hash_table_lookup(numbers, initial);
}

static int create_key(pthread_key_t *key, void (*destroy)(void *))
{
    *key = add_slot((slot_t){.destroy = destroy});
    return 0;
}

static int delete_key(pthread_key_t key)
{
    if (key < FIRST_NUMBER) {
        return pthread_key_delete(key);
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_array_index(slots, slot_t, key - FIRST_NUMBER).destroy = NULL;
    return 0;
}

static void *get_value(pthread_key_t key)
{
    return key < FIRST_NUMBER ? pthread_getspecific(key) : *own_value(key);
}

static int set_value(pthread_key_t key, const void *value)
{
    if (key < FIRST_NUMBER) {
        return pthread_setspecific(key, value);
    }
    *own_value(key) = (void *)value;
    return 0;
}

uintptr_t clone_threads_replace(const char *symbol)
{
    return strcmp(symbol, "__tls_get_addr") == 0        ? (uintptr_t)find_variable
           : strcmp(symbol, "pthread_key_create") == 0  ? (uintptr_t)create_key
           : strcmp(symbol, "pthread_key_delete") == 0  ? (uintptr_t)delete_key
           : strcmp(symbol, "pthread_getspecific") == 0 ? (uintptr_t)get_value
           : strcmp(symbol, "pthread_setspecific") == 0 ? (uintptr_t)set_value
                                                        : 0;
}
