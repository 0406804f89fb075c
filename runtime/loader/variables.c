/* Copy relocations. An executable has room for each variable that it takes from a library, and the
 * library is meant to use that room too. A library that is copied with the program is linked so.
 *
 * A shared library can point to only one place. Its variable therefore visits the copy that runs:
 * the value moves there, and the library's references follow. */
#include "runtime/loader/internal.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct variable {
    size_t offset, bytes;  /* in the program */
    char *home;            /* in its library; in copy 0 if that is copied */
    GPtrArray *references; /* the words in which shared libraries have its address */
} variable_t;

/* They are in the part of each library that is made read-only after relocation. */
__attribute__((no_sanitize_address)) static int find_references(struct dl_phdr_info *library,
                                                                size_t size, void *data)
{
    variable_t *variable = data;
    (void)size;
    for (const Elf64_Phdr *segment = library->dlpi_phdr;
         segment < library->dlpi_phdr + library->dlpi_phnum; segment++) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): ELF gives numbers */
        char **words = (char **)ROUND_UP(library->dlpi_addr + segment->p_vaddr, sizeof *words);
        if (segment->p_type != PT_GNU_RELRO || loader_locate(words).module != NULL) {
            continue;
        }
        size_t count = segment->p_memsz / sizeof *words;
        for (char **word = words; word < words + count; word++) {
            if (*word == variable->home) {
                char *page = (char *)word - (uintptr_t)word % (size_t)getpagesize();
                mprotect(page, 1, PROT_READ | PROT_WRITE);
                g_ptr_array_add(variable->references, word);
            }
        }
    }
    return 0;
}

bool variables_add(loader_t *loader, const module_t *module, const elf_relocation_t *relocation)
{
    const char *version = elf_needed_version(&module->image, relocation->symbol);
    void (*find)(void) = version != NULL ? (void (*)(void))dlvsym : (void (*)(void))dlsym;
    variable_t variable = {relocation->offset, relocation->symbol->st_size,
                           loader_call_from(module, find, RTLD_NEXT, relocation->name, version),
                           NULL};
    if (variable.home == NULL) {
        return false;
    }
    /* The library may be another release than the program was linked with. */
    const Elf64_Sym *defined = NULL;
    if (dladdr1(variable.home, &(Dl_info){0}, (void **)&defined, RTLD_DL_SYMENT) != 0 &&
        defined != NULL) {
        variable.bytes = MIN(variable.bytes, defined->st_size);
    }
    if (loader_locate(variable.home).module == NULL) {
        variable.references = g_ptr_array_new();
        dl_iterate_phdr(find_references, &variable);
        g_ptr_array_add(loader->visiting_variables, g_memdup2(&variable, sizeof variable));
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

/* A constant's home cannot be written, and other threads may be reading the variable. */
static void move(const variable_t *variable, char *to, const char *from)
{
    if (memcmp(to, from, variable->bytes) != 0) {
        memcpy(to, from, variable->bytes);
    }
    for (guint i = 0; i < variable->references->len; i++) {
        *(char **)variable->references->pdata[i] = to;
    }
}

void loader_enter(const loader_t *loader, int copy)
{
    LIST_FOR_EACH (const variable_t, variable, loader->visiting_variables) {
        move(variable, loader_base(loader->modules, copy) + variable->offset, variable->home);
    }
}

void loader_leave(const loader_t *loader, int copy)
{
    LIST_FOR_EACH (const variable_t, variable, loader->visiting_variables) {
        move(variable, variable->home, loader_base(loader->modules, copy) + variable->offset);
    }
}
