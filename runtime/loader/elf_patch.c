/* The files that the dynamic linker is given, and the relocations in them. */
#include "runtime/loader/internal.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

static const Elf64_Sym no_symbol;

/* In RELR, an even word is an offset. An odd word is a bitmap of the 63 words that come next. */
static void unpack_relocations(elf_table_t table, GArray *relocations)
{
    size_t next = 0;
    for (size_t i = 0; i < table.count; i++) {
        size_t word = ((const size_t *)table.entries)[i];
        bool is_bitmap = word % 2 == 1;
        size_t offset = is_bitmap ? next : word;
        next = offset + (is_bitmap ? 63 : 1) * sizeof word;
        for (size_t bits = is_bitmap ? word >> 1 : 1; bits != 0; bits >>= 1) {
            elf_relocation_t relocation = {RELOCATION_RELATIVE, offset, 0, &no_symbol, "", NULL};
            g_array_append_vals(relocations, &relocation, bits % 2);
            offset += sizeof word;
        }
    }
}

GArray *elf_relocations(const elf_image_t *image)
{
    GArray *relocations = g_array_new(FALSE, FALSE, sizeof(elf_relocation_t));
    unpack_relocations(elf_image_loaded_section(image, SHT_RELR, sizeof(size_t)), relocations);
    elf_table_t sections = elf_image_sections(image);
    elf_table_t symbols = elf_image_loaded_section(image, SHT_DYNSYM, sizeof(Elf64_Sym));
    for (size_t i = 0; i < sections.count; i++) {
        const Elf64_Shdr *section = (const Elf64_Shdr *)sections.entries + i;
        bool is_wanted = section->sh_type == SHT_RELA && (section->sh_flags & SHF_ALLOC) != 0;
        elf_table_t table = elf_image_table(image, section->sh_offset,
                                            is_wanted ? section->sh_size : 0, sizeof(Elf64_Rela));
        for (size_t j = 0; j < table.count; j++) {
            const Elf64_Rela *entry = (const Elf64_Rela *)table.entries + j;
            size_t index = ELF64_R_SYM(entry->r_info);
            const Elf64_Sym *symbol =
                index < symbols.count ? (const Elf64_Sym *)symbols.entries + index : &no_symbol;
            const char *name = elf_image_string(image, symbol->st_name);
            elf_relocation_t relocation = {ELF64_R_TYPE(entry->r_info), entry->r_offset,
                                           (size_t)entry->r_addend,     symbol,
                                           name != NULL ? name : "",    entry};
            g_array_append_val(relocations, relocation);
        }
    }
    return relocations;
}

/* A file in the making. A new last segment holds the segment table, the call stub and new names. */
typedef struct patch {
    const elf_image_t *original;
    loader_t *loader;
    char *bytes;
    GString *added;
    size_t added_address;
} patch_t;

static void *patched(const patch_t *patch, const void *in_original)
{
    return patch->bytes + ((const unsigned char *)in_original - patch->original->bytes);
}

/* A name is an offset from the string table, and the dynamic linker lets it lie beyond the end. */
static size_t rename_library(patch_t *patch, size_t name)
{
    const char *text = elf_image_string(patch->original, name);
    const module_t *module = text != NULL ? *loader_find_module(patch->loader, text) : NULL;
    if (module == NULL) {
        return name;
    }
    size_t address = patch->added_address + patch->added->len;
    g_string_append_len(patch->added, module->linked_path, (gssize)strlen(module->linked_path) + 1);
    return address - elf_image_dynamic_value(patch->original, DT_STRTAB, 0);
}

static void patch_dynamic_entries(patch_t *patch)
{
    elf_table_t table = elf_image_loaded_section(patch->original, SHT_DYNAMIC, sizeof(Elf64_Dyn));
    for (size_t i = 0; i < table.count; i++) {
        Elf64_Dyn *entry = patched(patch, (Elf64_Dyn *)table.entries + i);
        long tag = entry->d_tag;
        if (tag == DT_NEEDED) {
            entry->d_un.d_val = rename_library(patch, entry->d_un.d_val);
        } else if (tag == DT_FLAGS_1) {
            entry->d_un.d_val &= ~(Elf64_Xword)DF_1_PIE;
        } else if (tag == DT_SONAME || tag == DT_PREINIT_ARRAY || tag == DT_INIT ||
                   tag == DT_INIT_ARRAY || tag == DT_FINI || tag == DT_FINI_ARRAY) {
            entry->d_tag = DT_CHECKSUM; /* which the dynamic linker ignores */
        }
    }
    table = elf_image_loaded_section(patch->original, SHT_GNU_verneed, 1);
    for (size_t at = 0, step = 1; step != 0 && at + sizeof(Elf64_Verneed) <= table.count;
         at += step) {
        Elf64_Verneed *need = patched(patch, (char *)table.entries + at);
        need->vn_file = (Elf64_Word)rename_library(patch, need->vn_file);
        step = need->vn_next;
    }
}

/* A unique symbol would be shared with the whole process. A TLS descriptor would take static TLS,
 * and hide which module it refers to. */
static void patch_symbols(const patch_t *patch)
{
    elf_table_t symbols = elf_image_loaded_section(patch->original, SHT_DYNSYM, sizeof(Elf64_Sym));
    for (size_t i = 0; i < symbols.count; i++) {
        Elf64_Sym *symbol = patched(patch, (Elf64_Sym *)symbols.entries + i);
        if (ELF64_ST_BIND(symbol->st_info) == STB_GNU_UNIQUE) {
            symbol->st_info =
                (unsigned char)ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(symbol->st_info));
        }
    }
    g_autoptr(GArray) relocations = elf_relocations(patch->original);
    for (guint i = 0; i < relocations->len; i++) {
        const elf_relocation_t *relocation = &g_array_index(relocations, elf_relocation_t, i);
        if (relocation->type == RELOCATION_TLS_DESCRIPTOR) {
            Elf64_Rela *entry = patched(patch, relocation->entry);
            entry->r_info = ELF64_R_INFO(ELF64_R_SYM(entry->r_info), RELOCATION_TLS_MODULE);
        }
    }
}

bool elf_write_template(loader_t *loader, module_t *module, GError **error)
{
    const elf_image_t *image = &module->image;
    size_t page = (size_t)getpagesize();
    elf_table_t table = elf_image_segments(image);
    size_t table_bytes = (table.count + 1) * sizeof(Elf64_Phdr);
    g_autofree Elf64_Phdr *segments = g_malloc0(table_bytes);
    size_t end = 0;
    size_t address = 0;
    for (size_t i = 0; i < table.count; i++) {
        const Elf64_Phdr *segment = (const Elf64_Phdr *)table.entries + i;
        end = MAX(end, ROUND_UP(MIN(segment->p_offset + segment->p_filesz, image->size), page));
        address = MAX(address, ROUND_UP(segment->p_vaddr + segment->p_memsz, page));
        segments[i] = segment->p_type != PT_PHDR ? *segment : (Elf64_Phdr){.p_type = PT_NULL};
        /* Since 2.41, glibc loads no library that asks to run code on the stack. */
        if (segment->p_type == PT_GNU_STACK) {
            segments[i].p_flags &= ~(Elf64_Word)PF_X;
        }
    }
    g_autoptr(GString) file = g_string_new_len((const char *)image->bytes, (gssize)image->size);
    g_autoptr(GString) added = g_string_new_len(CALL_STUB_CODE, sizeof CALL_STUB_CODE);
    module->call_stub = address + table_bytes;
    patch_t patch = {image, loader, file->str, added, module->call_stub};
    patch_dynamic_entries(&patch);
    patch_symbols(&patch);

    size_t bytes = table_bytes + added->len;
    segments[table.count] =
        (Elf64_Phdr){PT_LOAD, PF_R | PF_X, end, address, address, bytes, bytes, page};
    Elf64_Ehdr *header = (void *)file->str;
    header->e_phoff = end;
    header->e_phnum++;
    header->e_shoff = header->e_shnum = header->e_shstrndx = 0;
    g_string_set_size(file, end);
    g_string_append_len(file, (const char *)segments, (gssize)table_bytes);
    g_string_append_len(file, added->str, (gssize)added->len);
    return g_file_set_contents_full(module->linked_path, file->str, (gssize)file->len, 0, 0700,
                                    error);
}

char *elf_base_of(void *handle)
{
    struct link_map *map = NULL;
    dlinfo(handle, RTLD_DI_LINKMAP, &map);
    return (char *)map->l_addr; /* NOLINT(performance-no-int-to-ptr): it is only a number */
}

void *elf_open_empty_library(const char *path, size_t tls_bytes, size_t alignment,
                             static_tls_t *tls)
{
    struct library {
        Elf64_Ehdr header;
        Elf64_Phdr segments[4];
        Elf64_Dyn dynamic[6];
        Elf64_Sym symbol;
        Elf64_Rela relocation;
        ptrdiff_t offset;
    };
#define AT(member) offsetof(struct library, member)
    size_t page = (size_t)getpagesize();
    const struct library file = {
        .header = {{ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                   ET_DYN,
                   ELF_MACHINE,
                   EV_CURRENT,
                   .e_phoff = AT(segments),
                   .e_phentsize = sizeof(Elf64_Phdr),
                   .e_phnum = 4},
        .segments = {{PT_LOAD, PF_R | PF_W, 0, 0, 0, sizeof file, page + tls_bytes, page},
                     {PT_DYNAMIC, PF_R | PF_W, AT(dynamic), AT(dynamic), 0, sizeof file.dynamic,
                      sizeof file.dynamic, 1},
                     {PT_TLS, PF_R, 0, page, page, tls_bytes, tls_bytes, alignment},
                     {.p_type = PT_GNU_STACK, .p_flags = PF_R | PF_W}},
        .dynamic = {{DT_SYMTAB, {AT(symbol)}},
                    {DT_STRTAB, {AT(symbol)}},
                    {DT_RELA, {AT(relocation)}},
                    {DT_RELASZ, {sizeof(Elf64_Rela)}},
                    {DT_RELAENT, {sizeof(Elf64_Rela)}}},
        .relocation = {AT(offset), tls_bytes > 0 ? RELOCATION_TLS_STATIC : RELOCATION_NONE, 0}};
    g_file_set_contents_full(path, (const char *)&file, sizeof file, 0, 0700, NULL);
    void *handle = dlopen(path, RTLD_NOW);
    unlink(path);
    if (handle != NULL) {
        memcpy(&tls->offset, elf_base_of(handle) + AT(offset), sizeof tls->offset);
        tls->image = elf_base_of(handle) + page;
    }
    return handle;
}
