/* The little that Orrery needs to know of an ELF file held in memory. A file that is not ELF, or is
 * damaged, seems to have none of what is asked for. */
#ifndef ORRERY_SUPPORT_ELF_IMAGE_H
#define ORRERY_SUPPORT_ELF_IMAGE_H

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>

#define ELF_INTERPRETER "/lib64/ld-linux-x86-64.so.2"

typedef struct elf_image {
    unsigned char *bytes;
    size_t size;
} elf_image_t;

/* Whether the file imports or exports that symbol, or needs that library. */
bool elf_image_names(const elf_image_t *image, const char *name);

/* The name, within the image, of the nth DT_NEEDED or DT_SONAME entry; NULL if there is none. */
const char *elf_image_library_name(const elf_image_t *image, long tag, int nth);

/* Adds a last segment with that much room, which starts at the offset that is returned. The bytes
 * move, so they must be from g_malloc(). */
size_t elf_image_add_room(elf_image_t *image, size_t bytes);

/* Makes each entry that has that library's name use the text at that offset in the room. */
void elf_image_rename_library(elf_image_t *image, const char *name, size_t offset);

void elf_image_visit_imports(const elf_image_t *image,
                             void (*visit)(const char *symbol, void *data), void *data);

/* The symbol is empty for a relocation that has none. */
void elf_image_visit_relocations(const elf_image_t *image,
                                 void (*visit)(const Elf64_Rela *relocation, const char *symbol,
                                               void *data),
                                 void *data);

/* Whether what can be written is on pages after all the rest, needs no more than a page's
 * alignment, and is the only part relocated, by those relocations alone. */
bool elf_image_is_plainly_laid_out(const elf_image_t *image);

/* A function, and an array of pointers to more, as offsets; 0 for none. */
typedef struct elf_calls {
    size_t function, array, count;
} elf_calls_t;

typedef struct elf_hooks {
    elf_calls_t constructors, destructors;
} elf_hooks_t;

/* Changes the image so that the dynamic linker calls none of these. */
elf_hooks_t elf_image_take_hooks(elf_image_t *image);

/* The name of the variable at that address, and how far into it that is; NULL if there is none. */
const char *elf_image_variable_at(const elf_image_t *image, size_t address, size_t *within);

/* The bytes of the section of that name; NULL, with a size of 0, if there is none. */
const char *elf_image_section(const elf_image_t *image, const char *name, size_t *size);

/* The offset of the entry point; 0 in a library. */
size_t elf_image_entry(const elf_image_t *image);

/* The offset of the table through which its code reaches other modules; 0 if it has none. */
size_t elf_image_call_table(const elf_image_t *image);

/* How much of the file the dynamic linker reads: all but symbols and debugging data. */
size_t elf_image_loaded_size(const elf_image_t *image);

/* Changes the image so that dlopen() accepts it, and shares none of its symbols with another copy.
 * Returns NULL, or what stands in the way. */
const char *elf_image_make_loadable(elf_image_t *image);

#endif
