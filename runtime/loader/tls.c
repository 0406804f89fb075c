/* Thread-local variables and thread keys for copies. The C library has no module ID for a copy, and
 * only 1,024 keys, of which each OpenMP runtime takes two.
 *
 * A key and a module's TLS block are each a numbered slot, for which every thread has a value. Like
 * the C library's own numbers, above which they start, they belong to the whole process. */
#include "runtime/loader/internal.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_NUMBER = 1 << 24
};

typedef struct slot {
    void (*destroy)(void *value); /* of a key; the rest is of a block */
    const module_t *module;
    int copy;
} slot_t;

static GMutex lock;
static GArray *slots;
static _Thread_local GPtrArray *values;

static unsigned add_slot(slot_t slot)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    slots = slots != NULL ? slots : g_array_new(FALSE, FALSE, sizeof slot);
    g_array_append_val(slots, slot);
    return FIRST_NUMBER + slots->len - 1;
}

static slot_t slot_numbered(uintptr_t number)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    return g_array_index(slots, slot_t, number - FIRST_NUMBER);
}

/* A key's destructor may use thread-local variables, and may set keys again. */
static void end_thread(void *unused)
{
    (void)unused;
    for (int round = 0; round <= PTHREAD_DESTRUCTOR_ITERATIONS; round++) {
        for (guint i = 0; i < values->len; i++) {
            slot_t slot = values->pdata[i] != NULL ? slot_numbered(FIRST_NUMBER + i) : (slot_t){0};
            if (round < PTHREAD_DESTRUCTOR_ITERATIONS && slot.destroy != NULL) {
                slot.destroy(g_steal_pointer(&values->pdata[i]));
            } else if (round == PTHREAD_DESTRUCTOR_ITERATIONS && slot.module != NULL &&
                       !slot.module->tls.is_static) {
                free(values->pdata[i]);
            }
        }
    }
    g_clear_pointer(&values, g_ptr_array_unref);
}

GPtrArray **tls_values(void)
{
    static GPrivate at_thread_end = G_PRIVATE_INIT(end_thread);
    if (values == NULL) {
        values = g_ptr_array_new();
        g_private_set(&at_thread_end, values);
    }
    return &values;
}

static void **own_value(uintptr_t number)
{
    if (number - FIRST_NUMBER >= (*tls_values())->len) {
        g_ptr_array_set_size(values, (int)(number - FIRST_NUMBER) + 1);
    }
    return &values->pdata[number - FIRST_NUMBER];
}

ptrdiff_t tls_static_offset(const module_t *module, int copy)
{
    const static_tls_t *all = &module->loader->static_tls;
    return all->offset + (ptrdiff_t)((size_t)copy * all->copy_bytes + module->tls.offset);
}

static void *fill_block(void *block, const module_t *module, int copy)
{
    const Elf64_Phdr *segment = module->tls.segment;
    memset(block, 0, segment->p_memsz);
    return memcpy(block, loader_base(module, copy) + segment->p_vaddr, segment->p_filesz);
}

void tls_fill(const module_t *module, int copy, char *thread_pointer)
{
    if (module->tls.is_static) {
        fill_block(thread_pointer + tls_static_offset(module, copy), module, copy);
    }
}

static void *make_block(slot_t slot)
{
    if (slot.module->tls.is_static) {
        return (char *)__builtin_thread_pointer() + tls_static_offset(slot.module, slot.copy);
    }
    const Elf64_Phdr *segment = slot.module->tls.segment;
    void *block = NULL;
    if (posix_memalign(&block, MAX(segment->p_align, sizeof block), segment->p_memsz) != 0) {
        g_error("there is no memory for thread-local variables");
    }
    return fill_block(block, slot.module, slot.copy);
}

void *tls_find(tls_index_t *index)
{
    if (index->module < FIRST_NUMBER) {
        return __tls_get_addr(index);
    }
    void **block = own_value(index->module);
    if (*block == NULL) {
        *block = make_block(slot_numbered(index->module));
    }
    return (char *)*block + index->offset;
}

/* Copies that share a thread pointer each need offsets of their own. One library holds the room for
 * them all, and the C library then gives it to every thread. */
static bool reserve_side_by_side(loader_t *loader, const char *folder, GError **error)
{
    size_t bytes = 0;
    size_t alignment = 1;
    FOR_EACH_MODULE (module, loader) {
        if (module->tls.segment != NULL && module->tls.is_static) {
            alignment = MAX(alignment, module->tls.segment->p_align);
            module->tls.offset = ROUND_UP(bytes, alignment);
            bytes = module->tls.offset + module->tls.segment->p_memsz;
        }
    }
    if (bytes == 0) {
        return true;
    }
    bytes = ROUND_UP(bytes, alignment);
    g_autofree char *path = libraries_new_path(folder, "static-tls");
    small_library_t room = {.tls_bytes = bytes * (size_t)loader->copies,
                            .tls_alignment = alignment};
    void *handle = small_library_open(&room, path, 0);
    if (handle == NULL) {
        return LOADER_FAIL(error, LOADER_ERROR_LINKING, "%s", dlerror());
    }
    small_library_tls_t tls = small_library_tls(handle);
    loader->static_tls = (static_tls_t){tls.image, tls.offset, bytes};
    return true;
}

bool tls_reserve(loader_t *loader, const char *folder, GError **error)
{
    FOR_EACH_MODULE (module, loader) {
        for (int copy = 0; module->tls.segment != NULL && copy < loader->copies; copy++) {
            module->tls.first_id = add_slot((slot_t){NULL, module, copy}) - (size_t)copy;
        }
    }
    void *room =
        loader == loader->program ? dlopen(TLS_ROOM_LIBRARY, RTLD_NOW | RTLD_NOLOAD) : NULL;
    if (room != NULL) {
        return threads_create(loader, small_library_tls(room), error);
    }
    const module_t *first = loader->modules;
    if (first->tls.segment != NULL && elf_image_is_executable(&first->image)) {
        return LOADER_FAIL(error, LOADER_ERROR_LINKING,
                           "no room was kept for the thread-local variables of '%s'", first->path);
    }
    return reserve_side_by_side(loader, folder, error);
}

void tls_start(const loader_t *loader, int copy)
{
    char *const *pointers = loader->program->thread_pointers;
    char *thread_pointer = pointers != NULL ? pointers[copy] : __builtin_thread_pointer();
    FOR_EACH_MODULE (module, loader) {
        if (module->tls.is_static) {
            tls_fill(module, copy, thread_pointer);
            *own_value(module->tls.first_id + (size_t)copy) =
                thread_pointer + tls_static_offset(module, copy);
        }
        if (module->tls.is_static && loader->static_tls.image != NULL) {
            tls_fill(module, copy, loader->static_tls.image - loader->static_tls.offset);
        }
    }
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
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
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

const replacement_t tls_replacements[] = {
    REPLACEMENT("__tls_get_addr", tls_find),       REPLACEMENT("pthread_key_create", create_key),
    REPLACEMENT("pthread_key_delete", delete_key), REPLACEMENT("pthread_getspecific", get_value),
    REPLACEMENT("pthread_setspecific", set_value), {NULL, NULL}};
