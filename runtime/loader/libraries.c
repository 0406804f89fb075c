/* Finds and reads the modules: a program and its libraries. */
#include "runtime/loader/internal.h"

#include "runtime/binary/listing.h"
#include "runtime/binary/obstacle.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Empty if this process has no library of that name. */
static const char *find_loaded(const char *name)
{
    struct link_map *library = NULL;
    void *handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    if (handle != NULL) {
        dlinfo(handle, RTLD_DI_LINKMAP, &library);
        dlclose(handle);
    }
    return library != NULL ? library->l_name : "";
}

static bool is_named(const module_t *module, const char *name)
{
    return names_contain(module->names, name) || strcmp(module->path, name) == 0;
}

static bool is_file(const module_t *module, const char *path)
{
    return is_same_file(module->path, path);
}

typedef bool test_t(const module_t *module, const char *text);

static module_t *find_in(const loader_t *loader, test_t *fits, const char *text)
{
    module_t *module = loader->modules;
    while (module != NULL && (module->is_replaced || !fits(module, text))) {
        module = module->next;
    }
    return module;
}

static module_t *find_module(const loader_t *loader, test_t *fits, const char *text)
{
    module_t *module = find_in(loader, fits, text);
    FOR_EACH_LOADER (other) {
        if (module == NULL && other->program == loader->program) {
            module = find_in(other, fits, text);
        }
    }
    return module;
}

module_t *loader_find(const loader_t *loader, const char *name)
{
    return find_module(loader, is_named, name);
}

void libraries_note_use(loader_t *loader, const module_t *module)
{
    if (module != NULL && module->loader != loader &&
        !g_ptr_array_find(loader->used, module->loader, NULL)) {
        g_ptr_array_add(loader->used, module->loader);
    }
}

char *loader_expand_origin(const module_t *module, const char *text)
{
    GString *expanded = g_string_new(text);
    g_string_replace(expanded, "${ORIGIN}", "$ORIGIN", 0);
    g_string_replace(expanded, "$ORIGIN", module->origin, 0);
    return g_string_free(expanded, FALSE);
}

char *libraries_search_path(const module_t *module, long tag)
{
    size_t name = elf_image_dynamic_value(&module->image, tag, 0);
    const char *text = name != 0 ? elf_image_string(&module->image, name) : NULL;
    return text != NULL ? loader_expand_origin(module, text) : NULL;
}

char *libraries_new_path(const char *folder, const char *name)
{
    static int count;
    return g_strdup_printf("%s/%d-%s", folder, count++, name);
}

static bool add_module(loader_t *loader, const char *name, const char *path, GError **error)
{
    module_t **last = &loader->modules;
    while (*last != NULL) {
        last = &(*last)->next;
    }
    module_t *module = *last = g_new0(module_t, 1);
    module->loader = loader;
    module->names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(module->names, g_strdup(name));
    module->path = g_canonicalize_filename(path, NULL);
    g_autofree char *real = module == loader->program->modules ? realpath(path, NULL) : NULL;
    module->origin = g_path_get_dirname(real != NULL ? real : module->path);
    module->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (module->descriptor < 0 || fstat(module->descriptor, &module->status) != 0) {
        return LOADER_FAIL(error, LOADER_ERROR_LINKING, "%s: %s", path, g_strerror(errno));
    }
    module->file = g_mapped_file_new_from_fd(module->descriptor, FALSE, error);
    if (module->file == NULL) {
        return false;
    }
    module->image = (elf_image_t){(unsigned char *)g_mapped_file_get_contents(module->file),
                                  g_mapped_file_get_length(module->file)};
    module->segments = elf_image_segments(&module->image).entries;
    module->segment_count = elf_image_segments(&module->image).count;
    module->tls.segment = elf_image_tls(&module->image);
    FOR_EACH_SEGMENT (segment, module, PT_LOAD) {
        module->bytes = ROUND_UP(segment->p_vaddr + segment->p_memsz, (size_t)getpagesize());
    }
    const char *obstacle = obstacle_find(&module->image);
    return obstacle == NULL || LOADER_FAIL(error, LOADER_ERROR_PROGRAM, "'%s' %s", path, obstacle);
}

/* The listing leaves out the libraries that Orrery supplies. */
static bool add_library(loader_t *loader, const GPtrArray *listing, const char *name,
                        GError **error)
{
    if (names_contain(loader->scope, name)) {
        return true;
    }
    g_ptr_array_add(loader->scope, g_strdup(name));
    const char *path = listing_find(listing, name);
    module_t *known = loader_find(loader, name);
    if (known == NULL && path != NULL && (known = find_module(loader, is_file, path)) != NULL) {
        g_ptr_array_add(known->names, g_strdup(name));
    }
    libraries_note_use(loader, known);
    if (known != NULL || strcmp(name, LD_SO) == 0) {
        return true;
    }
    if (path == NULL) {
        return *find_loaded(name) != '\0' ||
               LOADER_FAIL(error, LOADER_ERROR_LINKING,
                           "%s: cannot open shared object file: No such file or directory", name);
    }
    return is_same_file(path, ELF_INTERPRETER) || add_module(loader, name, path, error);
}

static bool add_libraries(loader_t *loader, const GPtrArray *listing, GError **error)
{
    FOR_EACH_MODULE (module, loader) {
        const char *name = NULL;
        for (int i = 0; (name = elf_image_needed_library(&module->image, i)) != NULL; i++) {
            if (!add_library(loader, listing, name, error)) {
                return false;
            }
        }
    }
    return true;
}

static loader_t *new_loader(loader_t *program)
{
    loader_t *loader = g_new0(loader_t, 1);
    loader->program = program != NULL ? program : loader;
    loader->scope = g_ptr_array_new_with_free_func(g_free);
    loader->used = g_ptr_array_new();
    return loader;
}

void loader_free(loader_t *loader)
{
    while (loader->modules != NULL) {
        g_autofree module_t *module = loader->modules;
        loader->modules = module->next;
        g_ptr_array_unref(module->names);
        g_free(module->path);
        g_free(module->origin);
        g_free(module->linked_path);
        close(module->descriptor);
        g_clear_pointer(&module->file, g_mapped_file_unref);
    }
    g_ptr_array_unref(loader->scope);
    g_ptr_array_unref(loader->used);
    g_free(loader);
}

static loader_t *keep_if(bool is_read, loader_t *loader)
{
    if (!is_read) {
        g_clear_pointer(&loader, loader_free);
    }
    return loader;
}

loader_t *loader_read(const char *program, GError **error)
{
    loader_t *loader = new_loader(NULL);
    g_ptr_array_add(loader->scope, g_strdup(program));
    g_autoptr(GPtrArray) listing =
        add_module(loader, program, program, error) ? listing_make(program, error) : NULL;
    bool is_read = listing != NULL && add_libraries(loader, listing, error);
    /* A program that calls nothing of the C library is started by it all the same. */
    if (is_read && loader_find(loader, LIBC_SO) == NULL) {
        g_ptr_array_add(loader->scope, g_strdup(LIBC_SO));
        is_read = add_module(loader, LIBC_SO, find_loaded(LIBC_SO), error);
    }
    loader->c_library = loader_find(loader, LIBC_SO);
    return keep_if(is_read, loader);
}

/* Lists a library that needs that name, and seeks it where the caller would. */
static GPtrArray *list_for(const module_t *caller, const char *name, const char *folder,
                           GError **error)
{
    void *handle = dlopen(caller->linked_path, RTLD_NOW | RTLD_NOLOAD);
    Dl_serinfo size = {0};
    dlinfo(handle, RTLD_DI_SERINFOSIZE, &size);
    g_autofree Dl_serinfo *folders = g_malloc0(MAX(size.dls_size, sizeof size));
    *folders = size;
    dlinfo(handle, RTLD_DI_SERINFO, folders);
    g_autoptr(GString) rpath = g_string_new("");
    for (unsigned i = 0; i < folders->dls_cnt; i++) {
        g_string_append_printf(rpath, i > 0 ? ":%s" : "%s", (folders->dls_serpath + i)->dls_name);
    }
    g_autoptr(GPtrArray) needed = g_ptr_array_new();
    list_add(needed, name);
    g_autofree char *path = libraries_new_path(folder, "opener");
    small_library_t opener = {.rpath = rpath->str, .needed = needed};
    GPtrArray *listing =
        small_library_write(&opener, path, error) ? listing_make(path, error) : NULL;
    unlink(path);
    return listing;
}

void loader_note_close(void *handle)
{
    FOR_EACH_LOADER (loader) {
        loader->modules->was_closed |=
            loader != loader->program && loader->modules->linked == library_base(handle);
    }
}

static void forget_if_replaced(module_t *module)
{
    struct stat now;
    if (module != NULL && module->was_closed && stat(module->path, &now) == 0 &&
        (now.st_ino != module->status.st_ino ||
         memcmp(&now.st_mtim, &module->status.st_mtim, sizeof now.st_mtim) != 0)) {
        module->is_replaced = true;
        module->loader->is_global = false;
    }
}

loader_t *loader_read_library(const module_t *caller, const char *name, const char *folder,
                              module_t **known, GError **error)
{
    loader_t *loader = new_loader(caller->loader->program);
    bool is_read = true;
    forget_if_replaced(loader_find(loader, name));
    if (loader_find(loader, name) == NULL) {
        g_autoptr(GPtrArray) listing = list_for(caller, name, folder, error);
        is_read = listing != NULL && add_library(loader, listing, name, error) &&
                  add_libraries(loader, listing, error);
    }
    *known = loader->modules == NULL ? loader_find(loader, name) : NULL;
    return keep_if(is_read, loader);
}
