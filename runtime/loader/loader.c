/* Reads the modules, and has the dynamic linker load them once. */
#include "runtime/loader/internal.h"

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

/* An executable may take short cuts that hold only where it is the main program. */
static const char *find_obstacle(const module_t *module)
{
    if (elf_image_header(&module->image)->e_type != ET_DYN) {
        return "is not position-independent";
    }
    if ((elf_image_dynamic_value(&module->image, DT_FLAGS_1, 0) & DF_1_PIE) != 0 &&
        module->tls.segment != NULL) {
        return "was linked as a plain executable, and has thread-local variables";
    }
    g_autoptr(GArray) relocations = elf_relocations(&module->image);
    for (guint i = 0; i < relocations->len; i++) {
        if (g_array_index(relocations, elf_relocation_t, i).type == RELOCATION_COPY) {
            return "has code that was compiled without -fPIC";
        }
    }
    return NULL;
}

module_t **loader_find_module(loader_t *loader, const char *name)
{
    module_t **link = &loader->modules;
    while (*link != NULL && strcmp((*link)->name, name) != 0) {
        link = &(*link)->next;
    }
    return link;
}

static bool add_module(loader_t *loader, const char *name, const char *path, GError **error)
{
    module_t *module = g_new0(module_t, 1);
    *loader_find_module(loader, name) = module;
    module->name = g_strdup(name);
    module->path = g_canonicalize_filename(path, NULL);
    if (!g_file_get_contents(path, (char **)&module->image.bytes, &module->image.size, error)) {
        return false;
    }
    module->segments = elf_image_segments(&module->image).entries;
    module->segment_count = elf_image_segments(&module->image).count;
    FOR_EACH_SEGMENT (segment, module, PT_LOAD) {
        module->bytes = ROUND_UP(segment->p_vaddr + segment->p_memsz, (size_t)getpagesize());
    }
    FOR_EACH_SEGMENT (segment, module, PT_TLS) {
        module->tls.segment = segment->p_memsz > 0 ? segment : NULL;
    }
    const char *obstacle = find_obstacle(module);
    if (obstacle != NULL) {
        return LOADER_FAIL(
            error, LOADER_ERROR_PROGRAM,
            "'%s' %s; build it with the wrapper as the compiler, as in CC=orrery-cc cmake ...",
            path, obstacle);
    }
    return true;
}

/* NULL after the last. */
static const char *needed_library(const module_t *module, int nth)
{
    size_t name = elf_image_dynamic_value(&module->image, DT_NEEDED, nth);
    return name != 0 ? elf_image_string(&module->image, name) : NULL;
}

loader_t *loader_read(const char *program, GError **error)
{
    loader_t *loader = g_new0(loader_t, 1);
    g_autofree char *listing =
        add_module(loader, program, program, error) ? libraries_list(program, error) : NULL;
    if (listing == NULL) {
        return NULL;
    }
    FOR_EACH_MODULE (module, loader) {
        const char *name = NULL;
        for (int i = 0; (name = needed_library(module, i)) != NULL; i++) {
            g_autofree char *path = *loader_find_module(loader, name) == NULL
                                        ? libraries_find_private(listing, name)
                                        : NULL;
            if (path != NULL && !add_module(loader, name, path, error)) {
                return NULL;
            }
        }
    }
    return loader;
}

/* Each module gets a path of its own, as the process may have loaded the library already. */
static bool link_template(loader_t *loader, const char *folder, GError **error)
{
    int number = 0;
    FOR_EACH_MODULE (module, loader) {
        module->linked_path =
            g_strdup_printf("%s/%d-%s", folder, number++, strrchr(module->path, '/') + 1);
    }
    FOR_EACH_MODULE (module, loader) {
        if (!elf_write_template(loader, module, error)) {
            return false;
        }
    }
    loader->handle = dlopen(loader->modules->linked_path, LOADER_BINDING);
    if (loader->handle == NULL) {
        return LOADER_FAIL(error, LOADER_ERROR_LINKING, "%s", dlerror());
    }
    FOR_EACH_MODULE (module, loader) {
        void *handle = dlopen(module->linked_path, RTLD_NOW | RTLD_NOLOAD);
        dlinfo(handle, RTLD_DI_TLS_MODID, &module->tls.linked_id);
        module->linked = elf_base_of(handle);
        unlink(module->linked_path);
    }
    return true;
}

/* Appends the function and then the array that those dynamic entries give. */
static void add_calls(GPtrArray *calls, const module_t *module, long function_tag, long array_tag,
                      long size_tag)
{
    size_t function = elf_image_dynamic_value(&module->image, function_tag, 0);
    if (function != 0) {
        g_ptr_array_add(calls, module->linked + function);
    }
    void **array = (void *)(module->linked + elf_image_dynamic_value(&module->image, array_tag, 0));
    for (size_t i = 0; i < elf_image_dynamic_value(&module->image, size_tag, 0) / sizeof *array;
         i++) {
        g_ptr_array_add(calls, array[i]);
    }
}

/* A module's constructors follow those of its libraries. */
static void list_calls(loader_t *loader, module_t *module, GHashTable *seen)
{
    if (module == NULL || !g_hash_table_add(seen, module)) {
        return;
    }
    const char *name = NULL;
    for (int i = 0; (name = needed_library(module, i)) != NULL; i++) {
        list_calls(loader, *loader_find_module(loader, name), seen);
    }
    add_calls(loader->constructors, module, DT_INIT, DT_INIT_ARRAY, DT_INIT_ARRAYSZ);
    add_calls(loader->destructors, module, DT_FINI, DT_FINI_ARRAY, DT_FINI_ARRAYSZ);
}

/* The dynamic linker starts there too, which a library that lacks a DT_NEEDED may rely on. */
static void list_calls_from_last(loader_t *loader, module_t *module, GHashTable *seen)
{
    if (module != NULL) {
        list_calls_from_last(loader, module->next, seen);
        list_calls(loader, module, seen);
    }
}

bool loader_link(loader_t *loader, int copies, const char *folder, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    loader->copies = copies;
    if (!link_template(loader, absolute, error)) {
        return false;
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    loader->constructors = g_ptr_array_new();
    loader->destructors = g_ptr_array_new();
    add_calls(loader->constructors, loader->modules, DT_NULL, DT_PREINIT_ARRAY, DT_PREINIT_ARRAYSZ);
    list_calls_from_last(loader, loader->modules, seen);
    if (!fixups_list(loader, error) || !copies_map(loader, error) ||
        !tls_reserve(loader, absolute, error)) {
        return false;
    }
    debugger_announce(loader, absolute);
    return true;
}

void loader_construct(const loader_t *loader, int copy, char **argv)
{
    fixups_resolve_ifuncs(loader, copy);
    for (guint i = 0; i < loader->constructors->len; i++) {
        void (*constructor)(int, char **, char **) = NULL;
        *(void **)&constructor = loader_translate(loader, copy, loader->constructors->pdata[i]);
        constructor((int)g_strv_length(argv), argv, environ);
    }
}

void loader_destruct(const loader_t *loader, int copy)
{
    for (guint i = loader->destructors->len; i-- > 0;) {
        void (*destructor)(void) = NULL;
        *(void **)&destructor = loader_translate(loader, copy, loader->destructors->pdata[i]);
        destructor();
    }
}
