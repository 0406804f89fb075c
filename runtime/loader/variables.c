/* Copy relocations. An executable has room for each variable that it takes from a library, and the
 * library is linked to use that room too. */
#include "runtime/loader/internal.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

typedef struct variable {
    size_t offset, bytes; /* in the program */
    char *home;           /* in copy 0 of its library */
} variable_t;

bool variables_add(loader_t *loader, const module_t *module, const elf_relocation_t *relocation)
{
    const char *version = elf_needed_version(&module->image, relocation->symbol);
    void (*find)(void) = version != NULL ? (void (*)(void))dlvsym : (void (*)(void))dlsym;
    variable_t variable = {relocation->offset, relocation->symbol->st_size,
                           loader_call_from(module, find, RTLD_NEXT, relocation->name, version)};
    if (variable.home == NULL) {
        return false;
    }
    /* The library may be another release than the program was linked with. */
    const Elf64_Sym *defined = NULL;
    if (dladdr1(variable.home, &(Dl_info){0}, (void **)&defined, RTLD_DL_SYMENT) != 0 &&
        defined != NULL) {
        variable.bytes = MIN(variable.bytes, defined->st_size);
    }
    g_ptr_array_add(loader->copied_variables, g_memdup2(&variable, sizeof variable));
    return true;
}

void variables_copy(const loader_t *loader, int copy)
{
    LIST_FOR_EACH (const variable_t, variable, loader->copied_variables) {
        memcpy(loader_base(loader->modules, copy) + variable->offset,
               loader_translate(copy, variable->home), variable->bytes);
    }
}
