#include "runtime/launch/stand_in.h"

#include "models/engine/engine.h"
#include "models/hardware/core/cpu.h"
#include "runtime/binary/mpi_abi.h"
#include "runtime/binary/small_library.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>

/* The dynamic linker passes over a symbol whose value is 0. */
static void hide_mpi_symbols(const elf_image_t *image, char *base, const Elf64_Phdr *first_segment)
{
    elf_table_t table = elf_image_symbols(image);
    Elf64_Sym *symbols = (void *)(base + elf_image_dynamic_value(image, DT_SYMTAB, 0));
    size_t bytes = (size_t)((char *)(symbols + table.count) - base);
    int usual = PROT_READ | ((first_segment->p_flags & PF_X) != 0 ? PROT_EXEC : 0);
    if (table.count == 0 || mprotect(base, bytes, PROT_READ | PROT_WRITE) != 0) {
        engine_fail(1, "cannot keep the program from SimGrid's MPI; install SimGrid again");
    }
    const char *names = elf_image_string(image, 0);
    for (size_t i = 0; i < table.count; i++) {
        if (mpi_abi_has_name(names + symbols[i].st_name)) {
            symbols[i].st_value = 0;
        }
    }
    mprotect(base, bytes, usual);
}

/* SimGrid has an MPI too, and a call that reached it would go silently wrong. */
static int hide_simgrids_mpi(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    if (strstr(library->dlpi_name, "/libsimgrid.") == NULL) {
        return 0;
    }
    g_autoptr(GMappedFile) file = g_mapped_file_new(library->dlpi_name, FALSE, NULL);
    elf_image_t image = {0};
    if (file != NULL) {
        image = (elf_image_t){(unsigned char *)g_mapped_file_get_contents(file),
                              g_mapped_file_get_length(file)};
    }
    const Elf64_Phdr *segment = library->dlpi_phdr;
    while (segment->p_type != PT_LOAD) {
        segment++;
    }
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): ELF gives numbers */
    hide_mpi_symbols(&image, (char *)library->dlpi_addr, segment);
    return 1;
}

/* Returns its path. */
static const char *open_library(const small_library_t *library, const char *folder, int flags)
{
    static int count;
    g_autofree char *path = g_strdup_printf("%s/stand-in-%d", folder, count++);
    if (small_library_open(library, path, flags) == NULL) {
        engine_fail(1,
                    "cannot load the program: %s; TMPDIR must have room, and allow programs to run",
                    dlerror());
    }
    return g_intern_string(path);
}

/* The dynamic linker does not search for a name that a loaded library has, whatever the RPATH. */
void stand_in_init(const char *folder)
{
    dl_iterate_phdr(hide_simgrids_mpi, NULL);
    g_autoptr(GPtrArray) needed = g_ptr_array_new();
    g_ptr_array_add(needed, (void *)ORRERY_SONAME);
    for (const char *const *name = mpich_libraries; *name != NULL; name++) {
        open_library(&(small_library_t){.soname = *name, .needed = needed}, folder, 0);
    }
}

static void refuse_call(const char *function)
{
    if (cpu_pause()) {
        engine_fail(2, "rank %d calls %s, which Orrery does not provide", rank_self(), function);
    }
    engine_fail(2, "the program calls %s, which Orrery does not provide", function);
}

static bool is_defined(const loader_t *loader, const char *symbol)
{
    bool is_found = dlsym(RTLD_DEFAULT, symbol) != NULL;
    FOR_EACH_MODULE (module, loader) {
        is_found = is_found || elf_image_definition(&module->image, symbol) != NULL;
    }
    return is_found;
}

/* A weak import is how code asks whether a function exists, and a variable can have no stub. */
void stand_in_add_stubs(const loader_t *loader, const char *folder)
{
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    FOR_EACH_MODULE (module, loader) {
        elf_table_t table = elf_image_symbols(&module->image);
        for (size_t i = 1; i < table.count; i++) {
            const Elf64_Sym *symbol = (const Elf64_Sym *)table.entries + i;
            bool is_call = symbol->st_shndx == SHN_UNDEF &&
                           ELF64_ST_BIND(symbol->st_info) == STB_GLOBAL &&
                           ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT;
            const char *name = is_call ? elf_image_string(&module->image, symbol->st_name) : NULL;
            if (name != NULL && mpi_abi_has_name(name) && !is_defined(loader, name)) {
                g_ptr_array_add(missing, (void *)name);
            }
        }
    }
    if (missing->len > 0) {
        open_library(&(small_library_t){.functions = missing, .handler = refuse_call}, folder,
                     RTLD_GLOBAL);
    }
}

bool stand_in_add_lazy_stub(loader_t *loader, const char *failure, const char *folder)
{
    const char *cause = strstr(failure, "undefined symbol: ");
    const char *start = cause != NULL ? cause + strlen("undefined symbol: ") : "";
    g_autofree char *name = g_strndup(start, strcspn(start, ", "));
    if (*name == '\0' || g_strcmp0(failure, loader->unbound) == 0 ||
        !loader_only_calls(loader, name)) {
        return false;
    }
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    g_ptr_array_add(missing, name);
    small_library_t stub = {.functions = missing, .handler = refuse_call};
    g_ptr_array_add(loader->scope, g_strdup(open_library(&stub, folder, 0)));
    loader->unbound = g_intern_string(failure);
    return true;
}

bool stand_in_has_ucx(const loader_t *loader)
{
    bool has = false;
    FOR_EACH_MODULE (module, loader) {
        has |= strstr(module->path, "/libucm.so") != NULL;
    }
    return has;
}
