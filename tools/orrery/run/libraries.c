#include "tools/orrery/run/libraries.h"

#include "runtime/binary/listing.h"
#include "runtime/binary/mpi_abi.h"
#include "runtime/binary/obstacle.h"
#include "support/arena.h"
#include "support/list.h"
#include "support/pattern.h"

#include <gnu/lib-names.h>
#include <string.h>

typedef struct listed {
    GPtrArray *libraries; /* NULL on error */
    GError *error;
    GPtrArray *code; /* NULL until it is asked for */
} listed_t;

static listed_t *list_once(const char *path)
{
    static GHashTable *known;
    known = known != NULL ? known : g_hash_table_new(g_str_hash, g_str_equal);
    listed_t *listed = g_hash_table_lookup(known, path);
    if (listed == NULL) {
        listed = ARENA_NEW(listed_t);
        listed->libraries = listing_make(path, &listed->error);
        g_hash_table_insert(known, (void *)arena_text(path), listed);
    }
    return listed;
}

/* The image is empty if the file cannot be read. */
static GMappedFile *map_library(const listed_library_t *library, elf_image_t *image)
{
    GMappedFile *file =
        library->path != NULL ? g_mapped_file_new(library->path, FALSE, NULL) : NULL;
    *image = (elf_image_t){0};
    if (file != NULL) {
        *image = (elf_image_t){(unsigned char *)g_mapped_file_get_contents(file),
                               g_mapped_file_get_length(file)};
    }
    return file;
}

/* An executable reaches even its libraries' variables at fixed offsets. */
static bool imports_tls(const elf_image_t *image)
{
    elf_table_t table = elf_image_symbols(image);
    const Elf64_Sym *symbols = table.entries;
    bool has_any = false;
    for (size_t i = 0; i < table.count; i++) {
        has_any |= ELF64_ST_TYPE(symbols[i].st_info) == STT_TLS && symbols[i].st_shndx == SHN_UNDEF;
    }
    return has_any;
}

static bool has_static_tls_flag(const elf_image_t *image)
{
    return (elf_image_dynamic_value(image, DT_FLAGS, 0) & DF_STATIC_TLS) != 0;
}

/* Returns how many of its bytes are static TLS. */
static size_t add_file(needs_t *needs, const elf_image_t *image, bool is_all_static)
{
    const Elf64_Phdr *tls = elf_image_tls(image);
    size_t bytes = tls != NULL ? tls->p_memsz + tls->p_align : 0;
    needs->links_mpi |= mpi_abi_is_needed_by(image);
    needs->tls_bytes += bytes;
    needs->tls_alignment = MAX(needs->tls_alignment, tls != NULL ? tls->p_align : 1);
    return is_all_static || has_static_tls_flag(image) ? bytes : 0;
}

needs_t libraries_inspect(const char *path, const elf_image_t *image)
{
    const char *obstacle = obstacle_find(image);
    if (obstacle != NULL) {
        return (needs_t){.obstacle = arena_printf("'%s' %s", path, obstacle)};
    }
    const listed_t *listed = list_once(path);
    needs_t needs = {.obstacle = listed->error != NULL ? listed->error->message : NULL};
    bool is_executable = elf_image_is_executable(image);
    bool is_all_static = (is_executable || has_static_tls_flag(image)) && imports_tls(image);
    size_t static_bytes = add_file(&needs, image, false);
    const char *missing = NULL;
    LIST_FOR_EACH (const listed_library_t, library, listed->libraries) {
        elf_image_t own;
        G_GNUC_UNUSED g_autoptr(GMappedFile) file = map_library(library, &own);
        needs.links_interpreter |=
            pattern_matches("^lib(python|pypy|julia|perl|ruby|lua|tcl|R\\.)", library->name);
        if (library->path == NULL) {
            missing = missing != NULL ? missing : library->name;
        } else if (needs.obstacle == NULL && (obstacle = obstacle_find(&own)) != NULL) {
            needs.obstacle = arena_printf("'%s' needs %s, which %s", path, library->path, obstacle);
        } else if (strcmp(library->name, LIBC_SO) != 0) {
            static_bytes += add_file(&needs, &own, is_all_static);
        }
    }
    if (needs.obstacle == NULL && missing != NULL) {
        needs.obstacle = arena_printf("'%s' needs %s, which was not found; install it, or add its "
                                      "folder to LD_LIBRARY_PATH",
                                      path, missing);
    }
    needs.needs_tls_room =
        (is_executable && elf_image_tls(image) != NULL) || static_bytes > STATIC_TLS_BYTES_PER_RANK;
    return needs;
}

/* The system's libraries may differ from node to node of a cluster, so of those only the ones that
 * use MPI count. They are a part of the parallel program. */
static bool matters(const listed_library_t *library)
{
    elf_image_t image;
    g_autoptr(GMappedFile) file = map_library(library, &image);
    return file != NULL &&
           (!pattern_matches("^(/usr)?/lib(64)?/", library->path) || mpi_abi_is_needed_by(&image));
}

const GPtrArray *libraries_list_code(const char *path)
{
    listed_t *listed = list_once(path);
    if (listed->code == NULL) {
        listed->code = NAMES(arena_text(path));
        LIST_FOR_EACH (const listed_library_t, library, listed->libraries) {
            if (matters(library)) {
                list_add(listed->code, library->path);
            }
        }
    }
    return listed->code;
}
