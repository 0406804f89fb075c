/* Between the loader's files. */
#pragma once

#include "runtime/binary/small_library.h"
#include "runtime/loader/tls.h"
#include "runtime/x86_64/abi.h"
#include "support/list.h"

/* These are mapped at once, write-protected, and listed for a debugger, which reads the symbols
 * again for each. */
#define FIRST_COPIES 16

#define ROUND_UP(bytes, unit) (((bytes) + (unit)-1) / (unit) * (unit))

/* Sets the error, and is false. */
#define LOADER_FAIL(error, code, ...) (g_set_error(error, LOADER_ERROR, code, __VA_ARGS__), false)

/* The module's DT_RPATH or DT_RUNPATH, with $ORIGIN replaced, for the caller to free; or NULL. */
char *libraries_search_path(const module_t *module, long tag);

/* A path in that folder that the dynamic linker has not seen, for the caller to free. */
char *libraries_new_path(const char *folder, const char *name);

/* Notes that the loader's copies cannot run without that module's. */
void libraries_note_use(loader_t *loader, const module_t *module);

/* Lists the words in which copies differ. Call it while the linked modules are still in place. */
bool fixups_list(loader_t *loader, GError **error);
void fixups_apply(const loader_t *loader, int copy);
void fixups_resolve_ifuncs(const loader_t *loader, int copy);

/* What the program's copies use in place of that symbol, which was found there; or NULL. */
void *fixups_replacement(const loader_t *program, const char *symbol, const void *found);

/* Makes the template, and finds room for the copies. */
bool copies_prepare(loader_t *loader, GError **error);

/* Lists the first copies where a debugger looks for libraries. */
void debugger_announce(const loader_t *loader, const char *folder);

typedef struct elf_relocation {
    size_t type, offset, addend;
    const Elf64_Sym *symbol; /* all zero if it has none */
    const char *name;
    const Elf64_Rela *entry; /* NULL for a packed one */
} elf_relocation_t;

GArray *elf_relocations(const elf_image_t *image);

/* The version of a library's symbol that the file asks for; NULL for none. */
const char *elf_needed_version(const elf_image_t *image, const Elf64_Sym *symbol);

/* Writes the module without its constructors, destructors and SONAME, so that dlopen() runs none of
 * it and gives it to nobody else. Sets `call_stub`. */
bool elf_write_template(module_t *module, GError **error);

/* For a copy relocation. False if no library has the variable. */
bool variables_add(loader_t *loader, const module_t *module, const elf_relocation_t *relocation);

/* Gives those variables their first values, once the copy's libraries have been relocated. */
void variables_copy(const loader_t *loader, int copy);

/* These go by the host thread's variables, which the dynamic linker keeps. */
module_t *tls_module_with_id(size_t id);
module_t *tls_module_with_variable(const char *variable, size_t *offset);
size_t tls_offset_in_block(size_t id, const char *variable);

bool tls_place_executable(module_t *module, GError **error);

/* In place of __tls_get_addr(). */
void *tls_find(tls_index_t *index);

extern const replacement_t tls_replacements[];
