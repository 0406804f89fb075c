/* Has the dynamic linker load the modules once. */
#include "runtime/loader/internal.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

loader_t *loaders;

/* The supplier has some of the C library's names too, so it is left for the end. */
static void add_to_scope(GPtrArray *paths, const loader_t *loader)
{
    LIST_FOR_EACH (const char, name, loader->scope) {
        const module_t *module = loader_find(loader, name);
        if (g_strcmp0(name, loader->program->supplier) != 0) {
            list_add(paths, module != NULL ? module->linked_path : name);
        }
    }
}

/* It is opened through a library that needs the whole scope, and whose symbols come before the
 * emulator's. */
static void *open_scope(const loader_t *loader, const char *folder)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    FOR_EACH_LOADER (other) {
        if (other->program == loader->program && (other == other->program || other->is_global)) {
            add_to_scope(paths, other);
        }
    }
    add_to_scope(paths, loader);
    if (loader->program->supplier != NULL) {
        list_add(paths, loader->program->supplier);
    }
    g_autofree char *rpath = libraries_search_path(loader->program->modules, DT_RPATH);
    g_autofree char *path = libraries_new_path(folder, "scope");
    return small_library_open(&(small_library_t){.rpath = rpath, .needed = paths}, path,
                              RTLD_DEEPBIND);
}

/* Each module gets a path of its own, as the process may have loaded the library already. */
static bool link_template(loader_t *loader, const char *folder, GError **error)
{
    FOR_EACH_MODULE (module, loader) {
        module->linked_path = libraries_new_path(folder, strrchr(module->path, '/') + 1);
    }
    FOR_EACH_MODULE (module, loader) {
        if (!elf_write_template(module, error)) {
            return false;
        }
    }
    loader->handle = open_scope(loader, folder);
    if (loader->handle == NULL) {
        g_autoptr(GString) cause = g_string_new(dlerror());
        FOR_EACH_MODULE (module, loader) {
            g_string_replace(cause, module->linked_path, module->path, 0);
        }
        return LOADER_FAIL(error, LOADER_ERROR_LINKING, "%s", cause->str);
    }
    FOR_EACH_MODULE (module, loader) {
        void *handle = dlopen(module->linked_path, RTLD_NOW | RTLD_NOLOAD);
        dlinfo(handle, RTLD_DI_TLS_MODID, &module->tls.id);
        module->linked = library_base(handle);
        unlink(module->linked_path);
        close(module->descriptor);
    }
    return true;
}

void *loader_call_from(const module_t *module, void (*function)(void), const void *first,
                       const void *second, const void *third)
{
    void *(*stub)(const void *, const void *, const void *, void (*)(void)) = NULL;
    *(void **)&stub = module->linked + module->call_stub;
    return stub(first, second, third, function);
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
    if (module == NULL || module->loader != loader || !g_hash_table_add(seen, module)) {
        return;
    }
    const char *name = NULL;
    for (int i = 0; (name = elf_image_needed_library(&module->image, i)) != NULL; i++) {
        list_calls(loader, loader_find(loader, name), seen);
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

/* What the dynamic linker does for the first C library is done once, in the template, so that
 * copies share the pages that it writes. None of that is an address, but for a thread's locale. */
static void start_c_library(loader_t *loader)
{
    void *handle = dlopen(loader->c_library->linked_path, RTLD_NOW | RTLD_NOLOAD);
    void (*start)(bool is_first) = NULL;
    int (*set_defaults)(const pthread_attr_t *) = NULL;
    *(void **)&start = dlsym(handle, "__libc_early_init");
    *(void **)&set_defaults = dlsym(handle, "pthread_setattr_default_np");
    start(true);
    *(char *)dlsym(handle, "__libc_single_threaded") = true; /* for a copy relocation */
    pthread_attr_t defaults;
    pthread_attr_init(&defaults);
    pthread_attr_setstacksize(&defaults, loader->stack_bytes);
    set_defaults(&defaults);
    loader->start_locale = dlsym(handle, "__ctype_init");
}

bool loader_link(loader_t *loader, int copies, const char *folder, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    loader->copies = copies;
    loader->is_relocated = g_new0(bool, (size_t)copies);
    if (!link_template(loader, absolute, error)) {
        return false;
    }
    loader_t **last = &loaders;
    while (*last != NULL) {
        last = &(*last)->next;
    }
    *last = loader;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    loader->constructors = g_ptr_array_new();
    loader->destructors = g_ptr_array_new();
    if (loader == loader->program) {
        start_c_library(loader);
    }
    add_calls(loader->constructors, loader->modules, DT_NULL, DT_PREINIT_ARRAY, DT_PREINIT_ARRAYSZ);
    list_calls_from_last(loader, loader->modules, seen);
    if (!tls_place_executable(loader->modules, error) || !fixups_list(loader, error) ||
        !copies_prepare(loader, error)) {
        return false;
    }
    debugger_announce(loader, absolute);
    return true;
}

void loader_prepare(const loader_t *loader, int copy)
{
    fixups_resolve_ifuncs(loader, copy);
    if (loader->start_locale != NULL) {
        void (*start)(void) = NULL;
        *(void **)&start = loader_translate(copy, loader->start_locale);
        start();
    }
}

void loader_construct(const loader_t *loader, int copy, char **argv, char **environment)
{
    int argc = (int)g_strv_length(argv);
    for (guint i = 0; i < loader->constructors->len; i++) {
        void (*constructor)(int, char **, char **) = NULL;
        *(void **)&constructor = loader_translate(copy, loader->constructors->pdata[i]);
        constructor(argc, argv, environment);
    }
}

void loader_destruct(const loader_t *loader, int copy)
{
    for (guint i = loader->destructors->len; i-- > 0;) {
        void (*destructor)(void) = NULL;
        *(void **)&destructor = loader_translate(copy, loader->destructors->pdata[i]);
        destructor();
    }
}

bool loader_needs_executable_stack(const loader_t *loader)
{
    bool needs = false;
    FOR_EACH_MODULE (module, loader) {
        FOR_EACH_SEGMENT (part, module, PT_GNU_STACK) {
            needs |= (part->p_flags & PF_X) != 0;
        }
    }
    return needs;
}
