/* Between the loader's files. */
#pragma once

#include "runtime/loader/loader.h"
#include "runtime/x86_64/abi.h"

#define ROUND_UP(bytes, unit) (((bytes) + (unit)-1) / (unit) * (unit))

/* Sets the error, and is false. */
#define LOADER_FAIL(error, code, ...) (g_set_error(error, LOADER_ERROR, code, __VA_ARGS__), false)

/* The link to the module of that name; or else the NULL that ends the list. */
module_t **loader_find_module(loader_t *loader, const char *name);

/* Lists the words in which copies differ. Call it while the linked modules are still in place. */
bool fixups_list(loader_t *loader, GError **error);
void fixups_apply(const loader_t *loader, int copy);
void fixups_resolve_ifuncs(const loader_t *loader, int copy);

bool copies_map(loader_t *loader, GError **error);

/* Lists the first copies where a debugger looks for libraries. */
void debugger_announce(const loader_t *loader, const char *folder);

char *libraries_list(const char *program, GError **error);

/* The path of a library of which each rank needs a copy, for the caller to free; or else NULL. */
char *libraries_find_private(const char *listing, const char *name);

typedef struct elf_relocation {
    size_t type, offset, addend;
    const Elf64_Sym *symbol; /* all zero if it has none */
    const char *name;
    const Elf64_Rela *entry; /* NULL for a packed one */
} elf_relocation_t;

GArray *elf_relocations(const elf_image_t *image);

/* Writes the module without its constructors, destructors and SONAME, so that dlopen() runs none of
 * it and gives it to nobody else. Sets `call_stub`. */
bool elf_write_template(loader_t *loader, module_t *module, GError **error);

/* Loads a library that has nothing but that many bytes of static TLS, which may be none. */
void *elf_open_empty_library(const char *path, size_t tls_bytes, size_t alignment,
                             static_tls_t *tls);

/* Of a library that dlopen() has loaded. */
char *elf_base_of(void *handle);

/* Gives each module of each copy an ID, and static TLS if its variables need that. */
bool tls_reserve(loader_t *loader, const char *folder, GError **error);

/* Fills in a relocated copy's static TLS, for this thread and for those that start later. */
void tls_start(const loader_t *loader, int copy);

/* From the thread pointer. */
ptrdiff_t tls_static_offset(const loader_t *loader, int copy, const module_t *module);

/* In place of __tls_get_addr(). */
void *tls_find(tls_index_t *index);

extern const replacement_t tls_replacements[];
