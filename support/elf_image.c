#include "support/elf_image.h"

#include <string.h>

elf_table_t elf_image_table(const elf_image_t *image, size_t offset, size_t bytes,
                            size_t entry_size)
{
    bool fits = image->bytes != NULL && offset <= image->size && bytes <= image->size - offset &&
                (entry_size == 1 || offset % sizeof(Elf64_Xword) == 0);
    return fits && bytes > 0 ? (elf_table_t){image->bytes + offset, bytes / entry_size}
                             : (elf_table_t){NULL, 0};
}

const Elf64_Ehdr *elf_image_header(const elf_image_t *image)
{
    static const Elf64_Ehdr none;
    const Elf64_Ehdr *header = elf_image_table(image, 0, sizeof *header, 1).entries;
    bool is_elf = header != NULL && memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 &&
                  header->e_ident[EI_CLASS] == ELFCLASS64;
    return is_elf ? header : &none;
}

elf_table_t elf_image_sections(const elf_image_t *image)
{
    const Elf64_Ehdr *header = elf_image_header(image);
    return elf_image_table(image, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr),
                           sizeof(Elf64_Shdr));
}

elf_table_t elf_image_segments(const elf_image_t *image)
{
    const Elf64_Ehdr *header = elf_image_header(image);
    return elf_image_table(image, header->e_phoff, header->e_phnum * sizeof(Elf64_Phdr),
                           sizeof(Elf64_Phdr));
}

elf_table_t elf_image_loaded_section(const elf_image_t *image, Elf64_Word type, size_t entry_size)
{
    elf_table_t sections = elf_image_sections(image);
    for (size_t i = 0; i < sections.count; i++) {
        const Elf64_Shdr *header = (const Elf64_Shdr *)sections.entries + i;
        if (header->sh_type == type && (header->sh_flags & SHF_ALLOC) != 0) {
            return elf_image_table(image, header->sh_offset, header->sh_size, entry_size);
        }
    }
    return (elf_table_t){NULL, 0};
}

const char *elf_image_section(const elf_image_t *image, const char *name, size_t *size)
{
    elf_table_t sections = elf_image_sections(image);
    const Elf64_Shdr *headers = sections.entries;
    size_t of_names = elf_image_header(image)->e_shstrndx;
    elf_table_t names =
        of_names < sections.count
            ? elf_image_table(image, headers[of_names].sh_offset, headers[of_names].sh_size, 1)
            : (elf_table_t){NULL, 0};
    elf_table_t found = {NULL, 0};
    for (size_t i = 0; i < sections.count; i++) {
        size_t at = headers[i].sh_name;
        if (at + strlen(name) < names.count &&
            strcmp(name, (const char *)names.entries + at) == 0) {
            found = elf_image_table(image, headers[i].sh_offset, headers[i].sh_size, 1);
        }
    }
    *size = found.count;
    return found.entries;
}

const char *elf_image_string(const elf_image_t *image, size_t offset)
{
    elf_table_t strings = elf_image_loaded_section(image, SHT_STRTAB, 1);
    char *text = strings.entries;
    return offset < strings.count && text[strings.count - 1] == '\0' ? text + offset : NULL;
}

bool elf_image_names(const elf_image_t *image, const char *name)
{
    elf_table_t strings = elf_image_loaded_section(image, SHT_STRTAB, 1);
    return strings.count > 0 &&
           memmem(strings.entries, strings.count, name, strlen(name) + 1) != NULL;
}

static const Elf64_Dyn *find_entry(const elf_image_t *image, long tag, int nth)
{
    elf_table_t table = elf_image_loaded_section(image, SHT_DYNAMIC, sizeof(Elf64_Dyn));
    const Elf64_Dyn *entries = table.entries;
    for (size_t i = 0; i < table.count; i++) {
        if (entries[i].d_tag == tag && nth-- == 0) {
            return &entries[i];
        }
    }
    return NULL;
}

size_t elf_image_dynamic_value(const elf_image_t *image, long tag, int nth)
{
    const Elf64_Dyn *entry = find_entry(image, tag, nth);
    return entry != NULL ? entry->d_un.d_val : 0;
}

const char *elf_image_needed_library(const elf_image_t *image, int nth)
{
    size_t name = elf_image_dynamic_value(image, DT_NEEDED, nth);
    return name != 0 ? elf_image_string(image, name) : NULL;
}

/* Older linkers do not set the flag. */
bool elf_image_is_executable(const elf_image_t *image)
{
    return (elf_image_dynamic_value(image, DT_FLAGS_1, 0) & DF_1_PIE) != 0 ||
           find_entry(image, DT_DEBUG, 0) != NULL;
}

const Elf64_Phdr *elf_image_tls(const elf_image_t *image)
{
    elf_table_t table = elf_image_segments(image);
    const Elf64_Phdr *segments = table.entries;
    for (size_t i = 0; i < table.count; i++) {
        if (segments[i].p_type == PT_TLS && segments[i].p_memsz > 0) {
            return &segments[i];
        }
    }
    return NULL;
}

elf_table_t elf_image_symbols(const elf_image_t *image)
{
    return elf_image_loaded_section(image, SHT_DYNSYM, sizeof(Elf64_Sym));
}

const Elf64_Sym *elf_image_definition(const elf_image_t *image, const char *name)
{
    elf_table_t symbols = elf_image_symbols(image);
    size_t count = elf_image_names(image, name) ? symbols.count : 0; /* which is far quicker */
    for (size_t i = 1; i < count; i++) {
        const Elf64_Sym *symbol = (const Elf64_Sym *)symbols.entries + i;
        const char *text = elf_image_string(image, symbol->st_name);
        if (symbol->st_shndx != SHN_UNDEF && text != NULL && strcmp(text, name) == 0) {
            return symbol;
        }
    }
    return NULL;
}

void elf_image_visit_imports(const elf_image_t *image,
                             void (*visit)(const char *symbol, void *data), void *data)
{
    elf_table_t symbols = elf_image_symbols(image);
    for (size_t i = 1; i < symbols.count; i++) {
        const Elf64_Sym *symbol = (const Elf64_Sym *)symbols.entries + i;
        if (symbol->st_shndx == SHN_UNDEF && elf_image_string(image, symbol->st_name) != NULL) {
            visit(elf_image_string(image, symbol->st_name), data);
        }
    }
}

static const char *find_variable(elf_table_t symbols, elf_table_t names, size_t address,
                                 size_t *within)
{
    const char *text = names.entries;
    for (size_t i = 0; names.count > 0 && text[names.count - 1] == '\0' && i < symbols.count; i++) {
        const Elf64_Sym *symbol = (const Elf64_Sym *)symbols.entries + i;
        if (ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT && symbol->st_name < names.count &&
            address - symbol->st_value < symbol->st_size) {
            *within = address - symbol->st_value;
            return text + symbol->st_name;
        }
    }
    return NULL;
}

const char *elf_image_variable_at(const elf_image_t *image, size_t address, size_t *within)
{
    elf_table_t sections = elf_image_sections(image);
    const Elf64_Shdr *headers = sections.entries;
    const char *name = NULL;
    for (size_t i = 0; name == NULL && i < sections.count; i++) {
        const Elf64_Shdr *symbols = &headers[i];
        if ((symbols->sh_type == SHT_SYMTAB || symbols->sh_type == SHT_DYNSYM) &&
            symbols->sh_link < sections.count) {
            const Elf64_Shdr *names = &headers[symbols->sh_link];
            name = find_variable(
                elf_image_table(image, symbols->sh_offset, symbols->sh_size, sizeof(Elf64_Sym)),
                elf_image_table(image, names->sh_offset, names->sh_size, 1), address, within);
        }
    }
    return name;
}
