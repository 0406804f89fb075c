/* The little that Orrery needs to know of an ELF file held in memory. A file that is not ELF, or is
 * damaged, seems to have none of what is asked for. */
#pragma once

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct elf_image {
    unsigned char *bytes;
    size_t size;
} elf_image_t;

/* An array within the image; empty if it does not fit. */
typedef struct elf_table {
    void *entries;
    size_t count;
} elf_table_t;

elf_table_t elf_image_table(const elf_image_t *image, size_t offset, size_t bytes,
                            size_t entry_size);
const Elf64_Ehdr *elf_image_header(const elf_image_t *image);
elf_table_t elf_image_sections(const elf_image_t *image);
elf_table_t elf_image_segments(const elf_image_t *image);

/* The first section of that type that is loaded into memory. */
elf_table_t elf_image_loaded_section(const elf_image_t *image, Elf64_Word type, size_t entry_size);

/* From the dynamic string table; NULL if the offset is outside it. */
const char *elf_image_string(const elf_image_t *image, size_t offset);

/* The value of the nth dynamic entry with that tag; 0 if there is none. */
size_t elf_image_dynamic_value(const elf_image_t *image, long tag, int nth);

/* The name in the nth DT_NEEDED; NULL after the last. */
const char *elf_image_needed_library(const elf_image_t *image, int nth);

/* Whether it was linked as a PIE, and not as a shared library. */
bool elf_image_is_executable(const elf_image_t *image);

/* NULL if it has no thread-local variables. */
const Elf64_Phdr *elf_image_tls(const elf_image_t *image);

/* The dynamic symbols, of which the first is a blank. */
elf_table_t elf_image_symbols(const elf_image_t *image);

/* NULL unless it exports that symbol. */
const Elf64_Sym *elf_image_definition(const elf_image_t *image, const char *name);

/* Whether the file imports or exports that symbol, or needs that library. */
bool elf_image_names(const elf_image_t *image, const char *name);

void elf_image_visit_imports(const elf_image_t *image,
                             void (*visit)(const char *symbol, void *data), void *data);

/* The name of the variable at that address, and how far into it that is; NULL if there is none. */
const char *elf_image_variable_at(const elf_image_t *image, size_t address, size_t *within);

/* The bytes of the section of that name; NULL, with a size of 0, if there is none. */
const char *elf_image_section(const elf_image_t *image, const char *name, size_t *size);
