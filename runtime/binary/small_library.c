#include "runtime/binary/small_library.h"

#include "runtime/x86_64/abi.h"
#include "runtime/x86_64/host.h"
#include "support/list.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

/* The start of the file. The names, the code and the tables follow. */
typedef struct head {
    Elf64_Ehdr header;
    Elf64_Phdr segments[4];
    Elf64_Rela relocation;
    ptrdiff_t tls_offset;
} head_t;

#define AT(member) offsetof(head_t, member)

/* Returns where the bytes lie in the file. */
static size_t append(GByteArray *file, const void *bytes, size_t count)
{
    static const guint8 padding[sizeof(Elf64_Xword)];
    g_byte_array_append(file, padding, -file->len % (guint)sizeof padding);
    g_byte_array_append(file, bytes, (guint)count);
    return file->len - count;
}

static size_t append_text(GByteArray *file, const char *text)
{
    return append(file, text, strlen(text) + 1);
}

static Elf64_Sym append_function(GByteArray *file, const char *name, void (*handler)(const char *))
{
    Elf64_Sym symbol = {(Elf64_Word)append_text(file, name), ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
                        .st_shndx = 1, .st_size = sizeof(named_call_t)};
    named_call_t code = {0};
    symbol.st_value = append(file, &code, sizeof code);
    code = NAMED_CALL(symbol.st_value - symbol.st_name, handler);
    memcpy(file->data + symbol.st_value, &code, sizeof code);
    return symbol;
}

static void add_entry(GArray *dynamic, long tag, size_t value)
{
    g_array_append_vals(dynamic, &(Elf64_Dyn){tag, {value}}, 1);
}

/* The hash table has one bucket, in which each symbol leads to the one before. */
static void append_symbols(GByteArray *file, const small_library_t *library, GArray *dynamic)
{
    guint count = library->functions != NULL ? library->functions->len : 0;
    g_autofree Elf64_Sym *symbols = g_new0(Elf64_Sym, count + 1);
    g_autofree Elf64_Word *words = g_new0(Elf64_Word, count + 4);
    memcpy(words, (Elf64_Word[]){1, count + 1, count}, 3 * sizeof *words);
    for (guint i = 0; i < count; i++) {
        symbols[i + 1] = append_function(file, library->functions->pdata[i], library->handler);
        words[i + 4] = i;
    }
    add_entry(dynamic, DT_SYMTAB, append(file, symbols, (count + 1) * sizeof *symbols));
    add_entry(dynamic, DT_HASH, append(file, words, (count + 4) * sizeof *words));
}

/* Returns where the dynamic entries lie. The whole file serves as their string table. */
static size_t append_tables(GByteArray *file, const small_library_t *library)
{
    g_autoptr(GArray) dynamic = g_array_new(FALSE, FALSE, sizeof(Elf64_Dyn));
    LIST_FOR_EACH (const char, name, library->needed) {
        add_entry(dynamic, DT_NEEDED, append_text(file, name));
    }
    if (library->soname != NULL) {
        add_entry(dynamic, DT_SONAME, append_text(file, library->soname));
    }
    if (library->rpath != NULL) {
        add_entry(dynamic, DT_RPATH, append_text(file, library->rpath));
    }
    append_symbols(file, library, dynamic);
    add_entry(dynamic, DT_STRTAB, 0);
    add_entry(dynamic, DT_RELA, AT(relocation));
    add_entry(dynamic, DT_RELASZ, sizeof(Elf64_Rela));
    add_entry(dynamic, DT_RELAENT, sizeof(Elf64_Rela));
    add_entry(dynamic, DT_NULL, 0);
    return append(file, dynamic->data, dynamic->len * sizeof(Elf64_Dyn));
}

GBytes *small_library_make(const small_library_t *library)
{
    GByteArray *file = g_byte_array_set_size(g_byte_array_new(), sizeof(head_t));
    size_t dynamic = append_tables(file, library);
    size_t tls = library->tls_bytes;
    size_t image = MAX(HOST_PAGE_BYTES, library->tls_alignment);
    Elf64_Word access = PF_R | (library->functions != NULL ? PF_X : PF_W);
    const head_t head = {
        .header = {{ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                   ET_DYN,
                   ELF_MACHINE,
                   EV_CURRENT,
                   .e_phoff = AT(segments),
                   .e_phentsize = sizeof(Elf64_Phdr),
                   .e_phnum = G_N_ELEMENTS(head.segments)},
        .segments = {{PT_LOAD, access, 0, 0, 0, file->len, tls > 0 ? image + tls : file->len,
                      HOST_PAGE_BYTES},
                     {PT_DYNAMIC, PF_R, dynamic, dynamic, 0, file->len - dynamic,
                      file->len - dynamic, 1},
                     {PT_TLS, PF_R, 0, image, image, tls, tls, MAX(library->tls_alignment, 1)},
                     {.p_type = PT_GNU_STACK, .p_flags = PF_R | PF_W}},
        .relocation = {AT(tls_offset), tls > 0 ? RELOCATION_TLS_STATIC : RELOCATION_NONE, 0}};
    memcpy(file->data, &head, sizeof head);
    return g_byte_array_free_to_bytes(file);
}

gboolean small_library_write(const small_library_t *library, const char *path, GError **error)
{
    g_autoptr(GBytes) file = small_library_make(library);
    return g_file_set_contents_full(path, g_bytes_get_data(file, NULL),
                                    (gssize)g_bytes_get_size(file), 0, 0700, error);
}

void *small_library_open(const small_library_t *library, const char *path, int flags)
{
    /* AddressSanitizer's dlopen() refuses deep binding, lest two allocators meet. */
    void *(*open_library)(const char *, int) = NULL;
    *(void **)&open_library = dlsym(dlopen(LIBC_SO, RTLD_NOW | RTLD_NOLOAD), "dlopen");
    small_library_write(library, path, NULL);
    void *handle = open_library(path, RTLD_NOW | flags);
    unlink(path);
    return handle;
}

ptrdiff_t small_library_tls_offset(void *handle)
{
    return ((const head_t *)(void *)library_base(handle))->tls_offset;
}

char *library_base(void *handle)
{
    struct link_map *map = NULL;
    dlinfo(handle, RTLD_DI_LINKMAP, &map);
    return (char *)map->l_addr; /* NOLINT(performance-no-int-to-ptr): it is only a number */
}
