/* The dynamic linker has applied every relocation once. What it wrote tells which module is meant,
 * so no symbol is looked up again for a copy. */
#include "runtime/loader/internal.h"

#include <dlfcn.h>
#include <string.h>

/* A word that a copy does not take from the template. */
typedef struct fixup {
    size_t type; /* of a relocation, with RELOCATION_ABSOLUTE for all plain addresses */
    const module_t *module, *target; /* without a target, the value is the same in every copy */
    size_t offset, value;            /* within the module, and within the target or its TLS block */
    size_t tls_id;                   /* of a descriptor without a target */
} fixup_t;

static module_t *module_with_tls_id(size_t id)
{
    FOR_EACH_LOADER (loader) {
        FOR_EACH_MODULE (module, loader) {
            if (module->tls.segment != NULL && module->tls.linked_id == id) {
                return module;
            }
        }
    }
    return NULL;
}

static size_t offset_in_block(size_t id, const char *variable)
{
    return (uintptr_t)variable - (uintptr_t)__tls_get_addr(&(tls_index_t){id, 0});
}

static module_t *module_with_variable(const char *variable, size_t *offset)
{
    FOR_EACH_LOADER (loader) {
        FOR_EACH_MODULE (module, loader) {
            if (module->tls.segment != NULL) {
                *offset = offset_in_block(module->tls.linked_id, variable);
                if (*offset < module->tls.segment->p_memsz) {
                    return module;
                }
            }
        }
    }
    return NULL;
}

static void *replacement_of(const loader_t *loader, const char *symbol)
{
    const replacement_t *tables[] = {tls_replacements, thread_replacements, loader->replacements};
    for (size_t i = 0; i < G_N_ELEMENTS(tables) && tables[i] != NULL; i++) {
        for (const replacement_t *entry = tables[i]; entry->symbol != NULL; entry++) {
            if (strcmp(entry->symbol, symbol) == 0) {
                return *(void *const *)&entry->function;
            }
        }
    }
    return NULL;
}

void *loader_translate_symbol(const loader_t *loader, int copy, const char *symbol, void *found)
{
    size_t offset = 0;
    if (found == NULL || loader_locate(found).module != NULL) {
        return loader_translate(copy, found);
    }
    const module_t *module = module_with_variable(found, &offset);
    if (module != NULL) {
        return tls_find(&(tls_index_t){module->tls.first_id + (size_t)copy, offset});
    }
    return replacement_of(loader, symbol) != NULL ? replacement_of(loader, symbol) : found;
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
    location_t at = loader_locate((void *)(fixup->value - addend));
    at = at.module != NULL ? at : find_own_routine(loader, relocation->name);
    fixup->type = RELOCATION_ABSOLUTE;
    fixup->target = at.module;
    fixup->value = at.module != NULL ? at.offset + addend
                                     : (uintptr_t)replacement_of(loader, relocation->name);
    return at.module != NULL || fixup->value != 0;
}

static bool bind_static_tls(const loader_t *loader, const elf_relocation_t *relocation,
                            fixup_t *fixup)
{
    char *variable =
        (char *)__builtin_thread_pointer() + (ptrdiff_t)(fixup->value - relocation->addend);
    module_t *target = module_with_variable(variable, &fixup->value);
    if (target != NULL && target->loader == loader) {
        target->tls.is_static = true;
    }
    fixup->target = target;
    fixup->value += relocation->addend;
    return target != NULL;
}

/* The template has a module ID in place of each descriptor. */
static bool bind_descriptor(const loader_t *loader, const elf_relocation_t *relocation,
                            fixup_t *fixup)
{
    fixup->tls_id = fixup->value;
    fixup->target = module_with_tls_id(fixup->tls_id);
    fixup->value = relocation->symbol->st_value;
    if (fixup->target != fixup->module && fixup->tls_id != 0) {
        fixup->value = offset_in_block(fixup->tls_id, dlsym(loader->handle, relocation->name));
    }
    fixup->value += relocation->addend;
    return true;
}

static bool add_fixup(loader_t *loader, module_t *module, const elf_relocation_t *relocation,
                      GError **error)
{
    fixup_t fixup = {relocation->type, module, module, relocation->offset, 0, 0};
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
        fixup.type = RELOCATION_ABSOLUTE;
        fixup.value -= (uintptr_t)module->linked;
        break;
    case RELOCATION_IFUNC:
        fixup.value = relocation->addend;
        break;
    case RELOCATION_ABSOLUTE:
    case RELOCATION_GOT:
    case RELOCATION_PLT:
        is_needed = bind_symbol(loader, relocation, &fixup);
        break;
    case RELOCATION_TLS_MODULE:
        fixup.target = module_with_tls_id(fixup.value);
        is_needed = fixup.target != NULL;
        break;
    case RELOCATION_TLS_STATIC:
        is_needed = bind_static_tls(loader, relocation, &fixup);
        if (is_needed && !fixup.target->tls.is_static) {
            return LOADER_FAIL(error, LOADER_ERROR_PROGRAM,
                               "'%s' needs %s in static TLS; link it with the program, or compile "
                               "it without -ftls-model=initial-exec",
                               module->path, relocation->name);
        }
        break;
    case RELOCATION_TLS_DESCRIPTOR:
        is_needed = bind_descriptor(loader, relocation, &fixup);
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
    g_array_append_vals(fixup.type == RELOCATION_IFUNC ? loader->ifuncs : loader->fixups, &fixup,
                        is_needed);
    return true;
}

bool fixups_list(loader_t *loader, GError **error)
{
    loader->fixups = g_array_new(FALSE, FALSE, sizeof(fixup_t));
    loader->ifuncs = g_array_new(FALSE, FALSE, sizeof(fixup_t));
    loader->copied_variables = g_ptr_array_new();
    loader->visiting_variables = g_ptr_array_new();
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

static void write_word(int copy, const fixup_t *fixup, size_t nth, uintptr_t word)
{
    memcpy(loader_base(fixup->module, copy) + fixup->offset + nth * sizeof word, &word,
           sizeof word);
}

void fixups_apply(const loader_t *loader, int copy)
{
    for (guint i = 0; i < loader->fixups->len; i++) {
        const fixup_t *fixup = &g_array_index(loader->fixups, fixup_t, i);
        const module_t *target = fixup->target;
        size_t tls_id = target != NULL ? target->tls.first_id + (size_t)copy : fixup->tls_id;
        uintptr_t word = fixup->value;
        if (fixup->type == RELOCATION_TLS_DESCRIPTOR) {
            tls_request_t request = {tls_find, {tls_id, fixup->value}};
            write_word(copy, fixup, 1, (uintptr_t)g_memdup2(&request, sizeof request));
            word = (uintptr_t)tls_descriptor_resolve;
        } else if (fixup->type == RELOCATION_TLS_MODULE) {
            word = tls_id;
        } else if (target != NULL && fixup->type == RELOCATION_TLS_STATIC) {
            word += (uintptr_t)tls_static_offset(target, copy);
        } else if (target != NULL) {
            word += (uintptr_t)loader_base(target, copy);
        }
        write_word(copy, fixup, 0, word);
    }
}

void fixups_resolve_ifuncs(const loader_t *loader, int copy)
{
    for (guint i = 0; i < loader->ifuncs->len; i++) {
        const fixup_t *fixup = &g_array_index(loader->ifuncs, fixup_t, i);
        uintptr_t (*resolver)(void) = NULL;
        *(void **)&resolver = loader_base(fixup->module, copy) + fixup->value;
        write_word(copy, fixup, 0, resolver());
    }
}
