/* The files that the dynamic linker is given, and what the loader reads to make them. */
#ifndef ORRERY_LOADER_ELF_PATCH_H
#define ORRERY_LOADER_ELF_PATCH_H

#include "runtime/loader/loader.h"

/* The value of the nth dynamic entry with that tag; 0 if there is none. */
size_t elf_dynamic_value(const elf_image_t *image, long tag, int nth);

typedef struct elf_relocation {
    size_t type, offset, addend;
    const Elf64_Sym *symbol; /* all zero if it has none */
    const char *name;
    const Elf64_Rela *entry; /* NULL for a packed one */
} elf_relocation_t;

GArray *elf_relocations(const elf_image_t *image);

/* Writes the module without its constructors, destructors and SONAME, so that dlopen() runs none of
 * it and gives it to nobody else. `paths` has the file for each module's name. Sets `call_stub`. */
bool elf_write_template(module_t *module, GHashTable *paths, GError **error);

/* Loads a library that has nothing but that many bytes of static TLS, which may be none. */
void *elf_open_empty_library(const char *path, size_t tls_bytes, size_t alignment,
                             static_tls_t *tls);

/* Of a library that dlopen() has loaded. */
char *elf_base_of(void *handle);

#endif
