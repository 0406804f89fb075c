#include "runtime/launch/opened.h"

#include "models/engine/engine.h"
#include "runtime/binary/mpi_abi.h"
#include "runtime/launch/program.h"

#include <dlfcn.h>

typedef struct uses {
    const loader_t *program;
    bool has_any;
} uses_t;

static void note_import(const char *symbol, void *data)
{
    uses_t *uses = data;
    uses->has_any |= mpi_abi_has_name(symbol);
    FOR_EACH_LOADER (loader) {
        if (!uses->has_any && loader->program == uses->program &&
            (loader == loader->program || loader->is_global)) {
            uses->has_any = loader_locate(dlsym(loader->handle, symbol)).module != NULL;
        }
    }
}

static bool needs_copies(const loader_t *loader)
{
    uses_t uses = {loader->program, loader->used->len > 0};
    FOR_EACH_MODULE (module, loader) {
        elf_image_visit_imports(&module->image, note_import, &uses);
    }
    return uses.has_any;
}

/* A program may try one name after another, so a library that cannot be linked is for it to
 * handle. If only lazy binding would let it load, the ranks would share it unawares. */
static void check_failure(const module_t *caller, const char *name, int flags, const GError *error)
{
    bool is_fatal = error->domain == LOADER_ERROR && error->code != LOADER_ERROR_LINKING;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is passed on in a register */
    if (is_fatal || loader_call_from(caller, (void (*)(void))dlopen, name, GINT_TO_POINTER(flags),
                                     NULL) != NULL) {
        program_fail_to_load(name, error);
    }
}

static module_t *load(const module_t *caller, const char *name, int flags)
{
    g_autoptr(GError) error = NULL;
    module_t *known = NULL;
    loader_t *loader = loader_read_library(caller, name, program_scratch_folder(), &known, &error);
    if (loader != NULL && needs_copies(loader) &&
        program_link(loader, loader->program->copies, &error)) {
        return loader->modules;
    }
    if (loader != NULL && loader->handle != NULL) {
        program_fail_to_load(name, error); /* the dynamic linker cannot be made to forget it */
    }
    if (error != NULL) {
        check_failure(caller, name, flags, error);
    }
    g_clear_pointer(&loader, loader_free);
    return known;
}

const module_t *opened_find(const module_t *caller, const char *name, int flags)
{
    static GHashTable *shared; /* so that only the first rank has to find that out */
    shared = shared != NULL ? shared : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *request = g_strdup_printf("%s %s", caller->linked_path, name);
    if (g_hash_table_contains(shared, request)) {
        return NULL;
    }
    module_t *module = load(caller, name, flags);
    if (module != NULL) {
        module->loader->is_global |= (flags & RTLD_GLOBAL) != 0;
        program_start_copy(module->loader);
    } else if (!g_path_is_absolute(name) || g_file_test(name, G_FILE_TEST_EXISTS)) {
        g_hash_table_add(shared, g_steal_pointer(&request)); /* a file may yet be made */
    }
    return module;
}
