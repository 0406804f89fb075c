/* A debugger finds libraries in the dynamic linker's list of namespaces. The first copies are added
 * to it as one more namespace, under the paths of the original files, which have the symbols. */
#include "runtime/loader/internal.h"

#include <dlfcn.h>
#include <link.h>

enum {
    LINK_MAP_BYTES = 4096 /* it may read the C library's private fields, and must find zeros */
};

void debugger_announce(const loader_t *loader, const char *folder)
{
    struct r_debug_extended *first = dlsym(RTLD_DEFAULT, "_r_debug");
    struct r_debug_extended *own = g_new0(struct r_debug_extended, 1);
    own->base = (struct r_debug){2, NULL, first->base.r_brk, RT_CONSISTENT, first->base.r_ldbase};
    struct link_map *previous = NULL;
    for (int copy = 0; copy < MIN(loader->copies, FIRST_COPIES); copy++) {
        FOR_EACH_MODULE (module, loader) {
            char *base = loader_base(module, copy);
            struct link_map *map = g_malloc0(LINK_MAP_BYTES);
            *map = (struct link_map){(uintptr_t)base, module->path, .l_prev = previous};
            FOR_EACH_SEGMENT (segment, module, PT_DYNAMIC) {
                map->l_ld = (void *)(base + segment->p_vaddr);
            }
            *(previous != NULL ? &previous->l_next : &own->base.r_map) = map;
            previous = map;
        }
    }
    own->r_next = first->r_next;
    first->r_next = own;
    first->base.r_version = 2; /* the first that has namespaces */

    /* It reads all the lists again when a library is closed. */
    g_autofree char *path = libraries_new_path(folder, "debugger");
    void *handle = small_library_open(&(small_library_t){0}, path, 0);
    if (handle != NULL) {
        dlclose(handle);
    }
}
