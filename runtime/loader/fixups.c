/* The dynamic linker has applied every relocation once. What it wrote tells which module is meant,
 * so no symbol is looked up again for a copy. */
#include "runtime/loader/internal.h"

#include <dlfcn.h>
#include <string.h>

/* A word that a copy does not take from the template. */
typedef struct fixup {
    const module_t *module, *target; /* without a target, the value is the same in every copy */
    size_t offset, value;            /* within the module, and within the target */
} fixup_t;

/* A program's own function of the same name stays. */
void *fixups_replacement(const loader_t *program, const char *symbol, const void *found)
{
    const replacement_t *tables[] = {tls_replacements, program->replacements};
    const module_t *home = loader_locate(found).module;
    for (size_t i = 0; i < G_N_ELEMENTS(tables) && tables[i] != NULL; i++) {
        for (const replacement_t *entry = tables[i]; entry->symbol != NULL; entry++) {
            if ((home == NULL || home == program->c_library || entry->is_in_any_library) &&
                strcmp(entry->symbol, symbol) == 0) {
                return entry->variable != NULL ? entry->variable : *(void *const *)&entry->function;
            }
        }
    }
    return NULL;
}

/* liborrery has these for Cray's Fortran, but any library may use such plain names for routines of
 * its own. Its definition wins, even if the dynamic linker came to liborrery first. */
static location_t find_own_routine(const loader_t *loader, const char *name)
{
    static const char *const plain_names[] = {"barrier_", "my_pe_", "num_pes_", NULL};
    if (g_strv_contains(plain_names, name)) {
        FOR_EACH_MODULE (module, loader) {
            void *handle = dlopen(module->linked_path, RTLD_NOW | RTLD_NOLOAD);
            location_t at = loader_locate(dlsym(handle, name));
            if (at.module != NULL) {
                return at;
            }
        }
    }
    return (location_t){0};
}

/* Each of these returns whether copies need the fixup. `fixup->value` starts as the linked word. */
static bool bind_symbol(const loader_t *loader, const elf_relocation_t *relocation, fixup_t *fixup)
{
    size_t addend = relocation->type == RELOCATION_ABSOLUTE ? relocation->addend : 0;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the linker gives only a number */
    const void *found = (void *)(fixup->value - addend);
    const void *replacement = fixups_replacement(loader->program, relocation->name, found);
    location_t at = replacement == NULL ? loader_locate(found) : (location_t){0};
    at = at.module != NULL ? at : find_own_routine(loader, relocation->name);
    fixup->target = at.module;
    fixup->value = (at.module != NULL ? at.offset : (uintptr_t)replacement) + addend;
    return at.module != NULL || replacement != NULL;
}

/* Each thread has the variables where the dynamic linker put the host thread's, but for those of an
 * executable. False if threads may have them in a block elsewhere already. */
static bool bind_static_tls(loader_t *loader, const elf_relocation_t *relocation, fixup_t *fixup)
{
    ptrdiff_t linked = (ptrdiff_t)(fixup->value - relocation->addend);
    size_t within = 0;
    module_t *target =
        tls_module_with_variable((char *)__builtin_thread_pointer() + linked, &within);
    if (target == NULL) {
        return true;
    }
    if (target->tls.offset == 0 && target->loader == loader) {
        target->tls.offset = linked - (ptrdiff_t)within;
    }
    libraries_note_use(loader, target);
    fixup->value = (size_t)target->tls.offset + within + relocation->addend;
    return target->tls.offset != 0;
}

/* The template has a module ID in place of each descriptor. This adds the second word. */
static void bind_descriptor(loader_t *loader, const elf_relocation_t *relocation, fixup_t *fixup)
{
    tls_request_t request = {tls_find, {fixup->value, relocation->symbol->st_value}};
    const module_t *target = tls_module_with_id(fixup->value);
    if (target != fixup->module && target != NULL) {
        request.index.offset =
            tls_offset_in_block(fixup->value, dlsym(loader->handle, relocation->name));
    }
    request.index.offset += relocation->addend;
    libraries_note_use(loader, target);
    fixup_t second = {fixup->module, NULL, fixup->offset + sizeof(void *),
                      (uintptr_t)g_memdup2(&request, sizeof request)};
    g_array_append_val(loader->fixups, second);
    fixup->value = (uintptr_t)tls_descriptor_resolve;
}

static bool add_fixup(loader_t *loader, module_t *module, const elf_relocation_t *relocation,
                      GError **error)
{
    fixup_t fixup = {module, NULL, relocation->offset, 0};
    memcpy(&fixup.value, module->linked + relocation->offset, sizeof fixup.value);
    bool is_needed = true;
    switch (relocation->type) {
    case RELOCATION_NONE:
    case RELOCATION_SIZE:
    case RELOCATION_TLS_OFFSET:
        return true;
    case RELOCATION_COPY:
        return variables_add(loader, module, relocation) ||
               LOADER_FAIL(error, LOADER_ERROR_LINKING, "%s: undefined symbol: %s", module->path,
                           relocation->name);
    case RELOCATION_RELATIVE:
        fixup.target = module;
        fixup.value -= (uintptr_t)module->linked;
        break;
    case RELOCATION_IFUNC:
        if (module != loader->c_library) {
            fixup.value = relocation->addend;
            g_array_append_val(loader->ifuncs, fixup);
            return true;
        }
        is_needed = bind_symbol(loader, relocation, &fixup); /* its resolvers have run for good */
        break;
    case RELOCATION_ABSOLUTE:
    case RELOCATION_GOT:
    case RELOCATION_PLT:
        is_needed = bind_symbol(loader, relocation, &fixup);
        break;
    case RELOCATION_TLS_MODULE:
        libraries_note_use(loader, tls_module_with_id(fixup.value));
        return true;
    case RELOCATION_TLS_STATIC:
        if (!bind_static_tls(loader, relocation, &fixup)) {
            return LOADER_FAIL(error, LOADER_ERROR_PROGRAM,
                               "'%s' needs %s in static TLS; link it with the program, or compile "
                               "it without -ftls-model=initial-exec",
                               module->path, relocation->name);
        }
        break;
    case RELOCATION_TLS_DESCRIPTOR:
        bind_descriptor(loader, relocation, &fixup);
        break;
    default:
        return LOADER_FAIL(error, LOADER_ERROR_PROGRAM,
                           "'%s' has a relocation of type %zu; compile it with -fPIC", module->path,
                           relocation->type);
    }
    libraries_note_use(loader, fixup.target);
    FOR_EACH_SEGMENT (segment, module, PT_LOAD) {
        module->has_text_relocations |=
            (segment->p_flags & PF_W) == 0 && fixup.offset - segment->p_vaddr < segment->p_memsz;
    }
    g_array_append_vals(loader->fixups, &fixup, is_needed);
    return true;
}

bool fixups_list(loader_t *loader, GError **error)
{
    loader->fixups = g_array_new(FALSE, FALSE, sizeof(fixup_t));
    loader->ifuncs = g_array_new(FALSE, FALSE, sizeof(fixup_t));
    loader->copied_variables = g_ptr_array_new();
    FOR_EACH_MODULE (module, loader) {
        g_autoptr(GArray) relocations = elf_relocations(&module->image);
        for (guint i = 0; i < relocations->len; i++) {
            const elf_relocation_t *relocation = &g_array_index(relocations, elf_relocation_t, i);
            if (!add_fixup(loader, module, relocation, error)) {
                return false;
            }
        }
    }
    return true;
}

/* Most follow one of the same module and target. */
void fixups_apply(const loader_t *loader, int copy)
{
    const fixup_t *first = (const void *)loader->fixups->data;
    char *base = NULL;
    uintptr_t target = 0;
    for (const fixup_t *fixup = first; fixup < first + loader->fixups->len; fixup++) {
        if (fixup == first || fixup->module != fixup[-1].module ||
            fixup->target != fixup[-1].target) {
            base = loader_base(fixup->module, copy);
            target = fixup->target != NULL ? (uintptr_t)loader_base(fixup->target, copy) : 0;
        }
        memcpy(base + fixup->offset, &(uintptr_t){target + fixup->value}, sizeof target);
    }
}

void fixups_resolve_ifuncs(const loader_t *loader, int copy)
{
    for (guint i = 0; i < loader->ifuncs->len; i++) {
        const fixup_t *fixup = &g_array_index(loader->ifuncs, fixup_t, i);
        uintptr_t (*resolver)(void) = NULL;
        *(void **)&resolver = loader_base(fixup->module, copy) + fixup->value;
        memcpy(loader_base(fixup->module, copy) + fixup->offset, &(uintptr_t){resolver()},
               sizeof(uintptr_t));
    }
}

bool loader_only_calls(const loader_t *loader, const char *symbol)
{
    bool does = true;
    FOR_EACH_MODULE (module, loader) {
        g_autoptr(GArray) relocations = elf_relocations(&module->image);
        for (guint i = 0; i < relocations->len; i++) {
            const elf_relocation_t *relocation = &g_array_index(relocations, elf_relocation_t, i);
            does &= relocation->type == RELOCATION_PLT || strcmp(relocation->name, symbol) != 0;
        }
    }
    return does;
}
