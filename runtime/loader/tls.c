#include "runtime/loader/internal.h"

#include "runtime/x86_64/host.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static _Thread_local tls_thread_t *running __attribute__((tls_model("initial-exec")));

module_t *tls_module_with_id(size_t id)
{
    FOR_EACH_LOADER (loader) {
        FOR_EACH_MODULE (module, loader) {
            if (module->tls.segment != NULL && module->tls.id == id) {
                return module;
            }
        }
    }
    return NULL;
}

size_t tls_offset_in_block(size_t id, const char *variable)
{
    return (uintptr_t)variable - (uintptr_t)__tls_get_addr(&(tls_index_t){id, 0});
}

module_t *tls_module_with_variable(const char *variable, size_t *offset)
{
    FOR_EACH_LOADER (loader) {
        FOR_EACH_MODULE (module, loader) {
            if (module->tls.segment != NULL) {
                *offset = tls_offset_in_block(module->tls.id, variable);
                if (*offset < module->tls.segment->p_memsz) {
                    return module;
                }
            }
        }
    }
    return NULL;
}

/* An executable's code has the place of its variables built in: right below the thread pointer. */
bool tls_place_executable(module_t *module, GError **error)
{
    const Elf64_Phdr *segment = module->tls.segment;
    if (segment == NULL || !elf_image_is_executable(&module->image)) {
        return true;
    }
    void *room = dlopen(TLS_ROOM_LIBRARY, RTLD_NOW | RTLD_NOLOAD);
    module->tls.offset = -(ptrdiff_t)ROUND_UP(segment->p_memsz, MAX(segment->p_align, 1));
    return (room != NULL && module->tls.offset >= small_library_tls_offset(room)) ||
           LOADER_FAIL(error, LOADER_ERROR_LINKING,
                       "no room was kept for the thread-local variables of '%s'", module->path);
}

/* The first values may be addresses in the copy. */
static char *fill_block(char *block, const module_t *module, int copy)
{
    const Elf64_Phdr *segment = module->tls.segment;
    memset(block + segment->p_filesz, 0, segment->p_memsz - segment->p_filesz);
    return memcpy(block, loader_base(module, copy) + segment->p_vaddr, segment->p_filesz);
}

/* A large block is mapped, since the emulator's heap counts as being in the first cache. */
static bool is_mapped(const Elf64_Phdr *segment)
{
    return segment->p_memsz >= HOST_PAGE_BYTES && segment->p_align <= HOST_PAGE_BYTES;
}

static char *make_block(const tls_thread_t *thread, const module_t *module)
{
    if (module->tls.offset != 0) {
        return thread->pointer + module->tls.offset;
    }
    const Elf64_Phdr *segment = module->tls.segment;
    size_t alignment = MAX(segment->p_align, sizeof(void *));
    void *block = is_mapped(segment)
                      ? mmap(NULL, segment->p_memsz, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                      : aligned_alloc(alignment, ROUND_UP(segment->p_memsz, alignment));
    if (block == NULL || block == MAP_FAILED) {
        g_error("there is no memory for thread-local variables");
    }
    return fill_block(block, module, thread->copy);
}

static char *block_of(tls_thread_t *thread, size_t id)
{
    if (id >= thread->block_count) {
        thread->blocks = g_renew(char *, thread->blocks, id + 1);
        memset(thread->blocks + thread->block_count, 0,
               (id + 1 - thread->block_count) * sizeof *thread->blocks);
        thread->block_count = id + 1;
    }
    if (thread->blocks[id] == NULL) {
        thread->blocks[id] = make_block(thread, tls_module_with_id(id));
    }
    return thread->blocks[id];
}

/* The template's IFUNC resolvers run on the host's thread. */
void *tls_find(tls_index_t *index)
{
    static atomic_flag lock; /* for the threads of a forked child, which really run at once */
    if (running == NULL) {
        return __tls_get_addr(index);
    }
    if (index->module >= running->block_count || running->blocks[index->module] == NULL) {
        while (atomic_flag_test_and_set(&lock)) {
        }
        block_of(running, index->module);
        atomic_flag_clear(&lock);
    }
    return running->blocks[index->module] + index->offset;
}

void *tls_translate_symbol(tls_thread_t *thread, const char *symbol, void *found)
{
    size_t offset = 0;
    void *replacement = found != NULL ? fixups_replacement(thread->program, symbol, found) : NULL;
    if (replacement != NULL) {
        return replacement;
    }
    const module_t *module = found != NULL && loader_locate(found).module == NULL
                                 ? tls_module_with_variable(found, &offset)
                                 : NULL;
    return module != NULL ? block_of(thread, module->tls.id) + offset
                          : loader_translate(thread->copy, found);
}

void tls_add_library(tls_thread_t *thread, const loader_t *loader)
{
    FOR_EACH_MODULE (module, loader) {
        if (module->tls.offset != 0) {
            fill_block(thread->pointer + module->tls.offset, module, thread->copy);
        }
    }
}

static void *in_thread(const tls_thread_t *thread, const void *hosts)
{
    return thread->pointer + ((const char *)hosts - (char *)__builtin_thread_pointer());
}

/* A little of the emulator runs with the thread's pointer, and calls the emulator's C library. */
static void lend_host_variables(const tls_thread_t *thread)
{
    static void *block;
    if (block == NULL) {
        dlinfo(dlopen(LIBC_SO, RTLD_NOW | RTLD_NOLOAD), RTLD_DI_TLS_DATA, &block);
    }
    memcpy(in_thread(thread, block), block, thread->program->c_library->tls.segment->p_memsz);
}

void tls_start_thread(tls_thread_t *thread)
{
    lend_host_variables(thread);
    *(tls_thread_t **)in_thread(thread, &running) = thread;
    FOR_EACH_LOADER (loader) {
        if (loader->program == thread->program && loader->is_relocated[thread->copy]) {
            tls_add_library(thread, loader);
        }
    }
}

void tls_end_thread(tls_thread_t *thread)
{
    for (size_t id = 0; id < thread->block_count; id++) {
        const module_t *module = thread->blocks[id] != NULL ? tls_module_with_id(id) : NULL;
        if (module != NULL && module->tls.offset == 0 && is_mapped(module->tls.segment)) {
            munmap(thread->blocks[id], module->tls.segment->p_memsz);
        } else if (module != NULL && module->tls.offset == 0) {
            free(thread->blocks[id]);
        }
    }
    g_clear_pointer(&thread->blocks, g_free);
    thread->block_count = 0;
}

const replacement_t tls_replacements[] = {REPLACEMENT("__tls_get_addr", tls_find),
                                          REPLACEMENT("_dl_deallocate_tls", control_block_adopt),
                                          {0}};
