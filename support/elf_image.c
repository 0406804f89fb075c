#include "support/elf_image.h"

#include <glib.h>
#include <string.h>

enum {
    PAGE_BYTES = 4096
};

/* An array within the image; empty if it does not fit. */
typedef struct table {
    void *entries;
    size_t count;
} table_t;

static table_t table_at(const elf_image_t *image, size_t offset, size_t bytes, size_t entry_size)
{
    bool fits = image->bytes != NULL && offset <= image->size && bytes <= image->size - offset &&
                (entry_size == 1 || offset % sizeof(Elf64_Xword) == 0);
    return fits && bytes > 0 ? (table_t){image->bytes + offset, bytes / entry_size}
                             : (table_t){NULL, 0};
}

static const Elf64_Ehdr *header_of(const elf_image_t *image)
{
    static const Elf64_Ehdr none;
    const Elf64_Ehdr *header = table_at(image, 0, sizeof *header, 1).entries;
    bool is_elf = header != NULL && memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 &&
                  header->e_ident[EI_CLASS] == ELFCLASS64;
    return is_elf ? header : &none;
}

static table_t sections_of(const elf_image_t *image)
{
    const Elf64_Ehdr *header = header_of(image);
    return table_at(image, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr),
                    sizeof(Elf64_Shdr));
}

static table_t segments_of(const elf_image_t *image)
{
    const Elf64_Ehdr *header = header_of(image);
    return table_at(image, header->e_phoff, header->e_phnum * sizeof(Elf64_Phdr),
                    sizeof(Elf64_Phdr));
}

/* The first section of that type. */
static table_t section(const elf_image_t *image, Elf64_Word type, size_t entry_size)
{
    table_t sections = sections_of(image);
    for (size_t i = 0; i < sections.count; i++) {
        const Elf64_Shdr *header = (const Elf64_Shdr *)sections.entries + i;
        if (header->sh_type == type && (header->sh_flags & SHF_ALLOC) != 0) {
            return table_at(image, header->sh_offset, header->sh_size, entry_size);
        }
    }
    return (table_t){NULL, 0};
}

const char *elf_image_section(const elf_image_t *image, const char *name, size_t *size)
{
    table_t sections = sections_of(image);
    const Elf64_Shdr *headers = sections.entries;
    size_t of_names = header_of(image)->e_shstrndx;
    table_t names = of_names < sections.count
                        ? table_at(image, headers[of_names].sh_offset, headers[of_names].sh_size, 1)
                        : (table_t){NULL, 0};
    table_t found = {NULL, 0};
    for (size_t i = 0; i < sections.count; i++) {
        size_t at = headers[i].sh_name;
        if (at + strlen(name) < names.count &&
            strcmp(name, (const char *)names.entries + at) == 0) {
            found = table_at(image, headers[i].sh_offset, headers[i].sh_size, 1);
        }
    }
    *size = found.count;
    return found.entries;
}

static char *string_at(const elf_image_t *image, size_t offset)
{
    table_t strings = section(image, SHT_STRTAB, 1);
    char *text = strings.entries;
    return offset < strings.count && text[strings.count - 1] == '\0' ? text + offset : NULL;
}

bool elf_image_names(const elf_image_t *image, const char *name)
{
    table_t strings = section(image, SHT_STRTAB, 1);
    return strings.count > 0 &&
           memmem(strings.entries, strings.count, name, strlen(name) + 1) != NULL;
}

static Elf64_Dyn *dynamic_entry(const elf_image_t *image, long tag, int nth)
{
    table_t entries = section(image, SHT_DYNAMIC, sizeof(Elf64_Dyn));
    for (size_t i = 0; i < entries.count; i++) {
        Elf64_Dyn *entry = (Elf64_Dyn *)entries.entries + i;
        if (entry->d_tag == tag && nth-- == 0) {
            return entry;
        }
    }
    return NULL;
}

const char *elf_image_library_name(const elf_image_t *image, long tag, int nth)
{
    const Elf64_Dyn *entry = dynamic_entry(image, tag, nth);
    return entry != NULL ? string_at(image, entry->d_un.d_val) : NULL;
}

static size_t round_to_page(size_t bytes)
{
    return (bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
}

/* The table of segments has no room for another, so it moves to the end of the new one. */
size_t elf_image_add_room(elf_image_t *image, size_t bytes)
{
    table_t old = segments_of(image);
    size_t start = round_to_page(image->size);
    size_t table = start + round_to_page(bytes);
    size_t end = table + (old.count + 1) * sizeof(Elf64_Phdr);
    unsigned char *grown = memcpy(g_malloc0(end), image->bytes, image->size);
    Elf64_Phdr *segments = memcpy(grown + table, old.entries, old.count * sizeof *segments);
    size_t address = 0;
    for (size_t i = 0; i < old.count; i++) {
        address = MAX(address, round_to_page(segments[i].p_vaddr + segments[i].p_memsz));
    }
    for (size_t i = 0; i < old.count; i++) {
        if (segments[i].p_type == PT_PHDR) {
            size_t at = address + table - start;
            segments[i] = (Elf64_Phdr){PT_PHDR, PF_R, table, at, at, end - table, end - table, 8};
        }
    }
    segments[old.count] =
        (Elf64_Phdr){PT_LOAD, PF_R, start, address, address, end - start, end - start, PAGE_BYTES};
    Elf64_Ehdr *header = (void *)grown;
    header->e_phoff = table;
    header->e_phnum++;
    g_free(image->bytes);
    *image = (elf_image_t){grown, end};
    return start;
}

static bool has_string_at(const elf_image_t *image, size_t offset, const char *text)
{
    return g_strcmp0(string_at(image, offset), text) == 0;
}

/* Entries give a name as its distance from the string table, which the linker does not bound. */
void elf_image_rename_library(elf_image_t *image, const char *name, size_t offset)
{
    static const long tags[] = {DT_NEEDED, DT_SONAME};
    table_t segments = segments_of(image);
    const Elf64_Phdr *room = (const Elf64_Phdr *)segments.entries + segments.count - 1;
    const Elf64_Dyn *strings = dynamic_entry(image, DT_STRTAB, 0);
    size_t distance =
        room->p_vaddr + (offset - room->p_offset) - (strings != NULL ? strings->d_un.d_ptr : 0);
    for (size_t kind = 0; kind < G_N_ELEMENTS(tags); kind++) {
        Elf64_Dyn *entry = NULL;
        for (int i = 0; (entry = dynamic_entry(image, tags[kind], i)) != NULL; i++) {
            if (has_string_at(image, entry->d_un.d_val, name)) {
                entry->d_un.d_val = distance;
            }
        }
    }
    table_t needs = section(image, SHT_GNU_verneed, 1);
    for (size_t at = 0, step = 1; step != 0 && at + sizeof(Elf64_Verneed) <= needs.count;
         at += step) {
        Elf64_Verneed *need = (void *)((char *)needs.entries + at);
        if (has_string_at(image, need->vn_file, name)) {
            need->vn_file = (Elf64_Word)distance;
        }
        step = need->vn_next;
    }
}

void elf_image_visit_imports(const elf_image_t *image,
                             void (*visit)(const char *symbol, void *data), void *data)
{
    table_t symbols = section(image, SHT_DYNSYM, sizeof(Elf64_Sym));
    for (size_t i = 1; i < symbols.count; i++) {
        const Elf64_Sym *symbol = (const Elf64_Sym *)symbols.entries + i;
        if (symbol->st_shndx == SHN_UNDEF && string_at(image, symbol->st_name) != NULL) {
            visit(string_at(image, symbol->st_name), data);
        }
    }
}

void elf_image_visit_relocations(const elf_image_t *image,
                                 void (*visit)(const Elf64_Rela *relocation, const char *symbol,
                                               void *data),
                                 void *data)
{
    table_t sections = sections_of(image);
    table_t symbols = section(image, SHT_DYNSYM, sizeof(Elf64_Sym));
    for (size_t i = 0; i < sections.count; i++) {
        const Elf64_Shdr *header = (const Elf64_Shdr *)sections.entries + i;
        bool is_wanted = header->sh_type == SHT_RELA && (header->sh_flags & SHF_ALLOC) != 0;
        table_t relocations =
            table_at(image, header->sh_offset, is_wanted ? header->sh_size : 0, sizeof(Elf64_Rela));
        for (size_t j = 0; j < relocations.count; j++) {
            const Elf64_Rela *relocation = (const Elf64_Rela *)relocations.entries + j;
            size_t symbol = ELF64_R_SYM(relocation->r_info);
            const char *name =
                symbol < symbols.count
                    ? string_at(image, ((const Elf64_Sym *)symbols.entries)[symbol].st_name)
                    : NULL;
            visit(relocation, name != NULL ? name : "", data);
        }
    }
}

bool elf_image_is_plainly_laid_out(const elf_image_t *image)
{
    table_t segments = segments_of(image);
    size_t last_fixed_page = 0;
    size_t first_writable_page = SIZE_MAX;
    bool is_plain = dynamic_entry(image, DT_SYMTAB, 0) != NULL &&
                    dynamic_entry(image, DT_TEXTREL, 0) == NULL &&
                    dynamic_entry(image, DT_RELR, 0) == NULL;
    for (size_t i = 0; i < segments.count; i++) {
        const Elf64_Phdr *segment = (const Elf64_Phdr *)segments.entries + i;
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W) == 0) {
            last_fixed_page = (segment->p_vaddr + segment->p_memsz - 1) / PAGE_BYTES;
        } else if (segment->p_type == PT_LOAD && first_writable_page == SIZE_MAX) {
            first_writable_page = segment->p_vaddr / PAGE_BYTES;
        }
        is_plain = is_plain && (segment->p_type != PT_LOAD || segment->p_align <= PAGE_BYTES);
    }
    return is_plain && last_fixed_page < first_writable_page;
}

/* The entry becomes one that the linker ignores. */
static size_t take_entry(elf_image_t *image, long tag)
{
    Elf64_Dyn *entry = dynamic_entry(image, tag, 0);
    if (entry == NULL) {
        return 0;
    }
    entry->d_tag = DT_CHECKSUM;
    return entry->d_un.d_val;
}

elf_hooks_t elf_image_take_hooks(elf_image_t *image)
{
    return (elf_hooks_t){{take_entry(image, DT_INIT), take_entry(image, DT_INIT_ARRAY),
                          take_entry(image, DT_INIT_ARRAYSZ) / sizeof(Elf64_Addr)},
                         {take_entry(image, DT_FINI), take_entry(image, DT_FINI_ARRAY),
                          take_entry(image, DT_FINI_ARRAYSZ) / sizeof(Elf64_Addr)}};
}

static const char *find_variable(table_t symbols, table_t names, size_t address, size_t *within)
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
    table_t sections = sections_of(image);
    const Elf64_Shdr *headers = sections.entries;
    const char *name = NULL;
    for (size_t i = 0; name == NULL && i < sections.count; i++) {
        const Elf64_Shdr *symbols = &headers[i];
        if ((symbols->sh_type == SHT_SYMTAB || symbols->sh_type == SHT_DYNSYM) &&
            symbols->sh_link < sections.count) {
            const Elf64_Shdr *names = &headers[symbols->sh_link];
            name = find_variable(
                table_at(image, symbols->sh_offset, symbols->sh_size, sizeof(Elf64_Sym)),
                table_at(image, names->sh_offset, names->sh_size, 1), address, within);
        }
    }
    return name;
}

size_t elf_image_entry(const elf_image_t *image)
{
    return header_of(image)->e_entry;
}

size_t elf_image_call_table(const elf_image_t *image)
{
    const Elf64_Dyn *entry = dynamic_entry(image, DT_PLTGOT, 0);
    return entry != NULL ? entry->d_un.d_ptr : 0;
}

size_t elf_image_loaded_size(const elf_image_t *image)
{
    table_t segments = segments_of(image);
    size_t size = 0;
    for (size_t i = 0; i < segments.count; i++) {
        const Elf64_Phdr *segment = (const Elf64_Phdr *)segments.entries + i;
        size = segment->p_offset + segment->p_filesz > size ? segment->p_offset + segment->p_filesz
                                                            : size;
    }
    return size < image->size ? size : image->size;
}

/* The linker takes short cuts in an executable that hold only where it is the main program. */
static const char *executable_obstacle(const elf_image_t *image)
{
    table_t segments = segments_of(image);
    table_t relocations = section(image, SHT_RELA, sizeof(Elf64_Rela));
    for (size_t i = 0; i < segments.count; i++) {
        if (((const Elf64_Phdr *)segments.entries)[i].p_type == PT_TLS) {
            return "was linked as a plain executable, and has thread-local variables";
        }
    }
    for (size_t i = 0; i < relocations.count; i++) {
        if (ELF64_R_TYPE(((const Elf64_Rela *)relocations.entries)[i].r_info) == R_X86_64_COPY) {
            return "has code that was compiled without -fPIC";
        }
    }
    return NULL;
}

const char *elf_image_make_loadable(elf_image_t *image)
{
    if (header_of(image)->e_type != ET_DYN) {
        return "is not position-independent";
    }
    table_t symbols = section(image, SHT_DYNSYM, sizeof(Elf64_Sym));
    for (size_t i = 0; i < symbols.count; i++) {
        Elf64_Sym *symbol = (Elf64_Sym *)symbols.entries + i;
        if (ELF64_ST_BIND(symbol->st_info) == STB_GNU_UNIQUE) {
            symbol->st_info =
                (unsigned char)ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(symbol->st_info));
        }
    }
    Elf64_Dyn *flags = dynamic_entry(image, DT_FLAGS_1, 0);
    if (flags == NULL || (flags->d_un.d_val & DF_1_PIE) == 0) {
        return NULL;
    }
    flags->d_un.d_val &= ~(Elf64_Xword)DF_1_PIE;
    return executable_obstacle(image);
}
