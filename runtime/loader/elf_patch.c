/* The files that the dynamic linker is given, and the relocations in them. */
#include "runtime/loader/internal.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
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
    elf_table_t symbols = elf_image_symbols(image);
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

/* The entry after that one, which may be NULL for the first; NULL after the last. */
static const Elf64_Verneed *next_need(const elf_image_t *image, const Elf64_Verneed *need)
{
    elf_table_t table = elf_image_loaded_section(image, SHT_GNU_verneed, 1);
    size_t at = need != NULL ? (size_t)((char *)need - (char *)table.entries) + need->vn_next : 0;
    bool is_there = (need == NULL || need->vn_next != 0) && at + sizeof *need <= table.count;
    return is_there ? (void *)((char *)table.entries + at) : NULL;
}

/* The dynamic linker has read the same tables, so they are sound. */
const char *elf_needed_version(const elf_image_t *image, const Elf64_Sym *symbol)
{
    elf_table_t versions = elf_image_loaded_section(image, SHT_GNU_versym, sizeof(Elf64_Versym));
    size_t index = (size_t)(symbol - (const Elf64_Sym *)elf_image_symbols(image).entries);
    Elf64_Versym wanted = index < versions.count ? ((Elf64_Versym *)versions.entries)[index] : 0;
    for (const Elf64_Verneed *need = NULL; (need = next_need(image, need)) != NULL;) {
        const Elf64_Vernaux *version = (const void *)((const char *)need + need->vn_aux);
        for (int i = 0; i < need->vn_cnt; i++) {
            if (version->vna_other == wanted) {
                return elf_image_string(image, version->vna_name);
            }
            version = (const void *)((const char *)version + version->vna_next);
        }
    }
    return NULL;
}

/* A file in the making. A new last segment holds the segment table, the call stub and new names. */
typedef struct patch {
    const elf_image_t *original;
    const module_t *module;
    char *bytes;
    GString *added;
    size_t added_address;
} patch_t;

static void *patched(const patch_t *patch, const void *in_original)
{
    return patch->bytes + ((const unsigned char *)in_original - patch->original->bytes);
}

/* A name is an offset from the string table, and the dynamic linker lets it lie beyond the end. */
static size_t add_name(patch_t *patch, const char *text)
{
    size_t address = patch->added_address + patch->added->len;
    g_string_append_len(patch->added, text, (gssize)strlen(text) + 1);
    return address - elf_image_dynamic_value(patch->original, DT_STRTAB, 0);
}

static size_t rename_library(patch_t *patch, size_t name)
{
    const char *text = elf_image_string(patch->original, name);
    const module_t *module = text != NULL ? loader_find(patch->module->loader, text) : NULL;
    return module != NULL ? add_name(patch, module->linked_path) : name;
}

static void patch_dynamic_entries(patch_t *patch)
{
    elf_table_t table = elf_image_loaded_section(patch->original, SHT_DYNAMIC, sizeof(Elf64_Dyn));
    for (size_t i = 0; i < table.count; i++) {
        Elf64_Dyn *entry = patched(patch, (Elf64_Dyn *)table.entries + i);
        long tag = entry->d_tag;
        if (tag == DT_NEEDED) {
            entry->d_un.d_val = rename_library(patch, entry->d_un.d_val);
        } else if (tag == DT_RPATH || tag == DT_RUNPATH) {
            g_autofree char *path = libraries_search_path(patch->module, tag);
            entry->d_un.d_val = add_name(patch, path != NULL ? path : "");
        } else if (tag == DT_FLAGS_1) {
            entry->d_un.d_val &= ~(Elf64_Xword)DF_1_PIE;
        } else if (tag == DT_SONAME || tag == DT_PREINIT_ARRAY || tag == DT_INIT ||
                   tag == DT_INIT_ARRAY || tag == DT_FINI || tag == DT_FINI_ARRAY) {
            entry->d_tag = DT_CHECKSUM; /* which the dynamic linker ignores */
        }
    }
    for (const Elf64_Verneed *need = NULL; (need = next_need(patch->original, need)) != NULL;) {
        ((Elf64_Verneed *)patched(patch, need))->vn_file =
            (Elf64_Word)rename_library(patch, need->vn_file);
    }
}

/* A unique symbol would be shared with the whole process. A TLS descriptor would take static TLS,
 * and hide which module it refers to. The dynamic linker makes copy relocations only for the main
 * program. */
static void patch_symbols(const patch_t *patch)
{
    elf_table_t symbols = elf_image_symbols(patch->original);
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
        } else if (relocation->type == RELOCATION_COPY) {
            ((Elf64_Rela *)patched(patch, relocation->entry))->r_info = RELOCATION_NONE;
        }
    }
}

/* Only for a function whose place in the file is its address. */
static void redirect_inner_calls(const patch_t *patch, const replacement_t *replacement)
{
    const Elf64_Sym *symbol = elf_image_definition(patch->original, replacement->symbol);
    if (symbol != NULL && symbol->st_size >= sizeof(far_jump_t)) {
        memcpy(patch->bytes + symbol->st_value, &FAR_JUMP(replacement->function),
               sizeof(far_jump_t));
    }
}

static bool write_template(const char *path, const char *start, size_t bytes, const GString *added,
                           size_t added_at, GError **error)
{
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0700);
    errno = file >= 0 ? ENOSPC : errno; /* which a short write leaves as it is */
    bool is_written = file >= 0 && write(file, start, bytes) == (ssize_t)bytes &&
                      pwrite(file, added->str, added->len, (off_t)added_at) == (ssize_t)added->len;
    if (!is_written) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "cannot write '%s': %s", path,
                    g_strerror(errno));
    }
    close(file);
    return is_written;
}

bool elf_write_template(module_t *module, GError **error)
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
    /* Only the pages that are patched get copied. */
    char *file =
        mmap(NULL, image->size, PROT_READ | PROT_WRITE, MAP_PRIVATE, module->descriptor, 0);
    if (file == MAP_FAILED) {
        return LOADER_FAIL(error, LOADER_ERROR_MAPPING, "%s", g_strerror(errno));
    }
    g_autoptr(GString) added = g_string_new_len(CALL_STUB_CODE, sizeof CALL_STUB_CODE);
    module->call_stub = address + table_bytes;
    patch_t patch = {image, module, file, added, module->call_stub};
    patch_dynamic_entries(&patch);
    patch_symbols(&patch);
    for (const replacement_t *entry = module->loader->replacements;
         module == module->loader->c_library && entry != NULL && entry->symbol != NULL; entry++) {
        if (entry->is_for_inner_calls) {
            redirect_inner_calls(&patch, entry);
        }
    }

    size_t bytes = table_bytes + added->len;
    segments[table.count] =
        (Elf64_Phdr){PT_LOAD, PF_R | PF_X, end, address, address, bytes, bytes, page};
    Elf64_Ehdr *header = (void *)file;
    header->e_phoff = end;
    header->e_phnum++;
    header->e_shoff = header->e_shnum = header->e_shstrndx = 0;
    g_string_prepend_len(added, (const char *)segments, (gssize)table_bytes);
    bool is_written =
        write_template(module->linked_path, file, MIN(end, image->size), added, end, error);
    munmap(file, image->size);
    return is_written;
}
