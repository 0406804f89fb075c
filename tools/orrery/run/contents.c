#include "tools/orrery/run/contents.h"

#include "support/arena.h"
#include "support/elf_image.h"
#include "support/files.h"
#include "support/list.h"
#include "tools/orrery/run/libraries.h"

#include <string.h>
#include <sys/stat.h>

void contents_add_text(GChecksum *sum, const char *text)
{
    g_checksum_update(sum, (const guchar *)text, (gssize)strlen(text) + 1);
}

static const char *read_digest(const char *path, bool trusts_build_id)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (file == NULL) {
        return "unreadable";
    }
    elf_image_t image = {(unsigned char *)g_mapped_file_get_contents(file),
                         g_mapped_file_get_length(file)};
    size_t size = 0;
    const void *id =
        trusts_build_id ? elf_image_section(&image, ".note.gnu.build-id", &size) : NULL;
    return arena_take(g_compute_checksum_for_data(G_CHECKSUM_SHA256, id != NULL ? id : image.bytes,
                                                  id != NULL ? size : image.size));
}

static const char *digest_of(const char *path, bool trusts_build_id)
{
    static GHashTable *known;
    known = known != NULL ? known : g_hash_table_new(g_str_hash, g_str_equal);
    struct stat status;
    if (stat(path, &status) != 0 || strcmp(path, "/dev/null") == 0) {
        return "none";
    }
    bool is_file = S_ISREG(status.st_mode);
    const char *version =
        is_file ? arena_printf("%s %lu %ld %ld.%ld", path, status.st_ino, status.st_size,
                               status.st_ctim.tv_sec, status.st_ctim.tv_nsec)
                : arena_text(path);
    const char *digest = g_hash_table_lookup(known, version);
    if (digest == NULL) {
        /* What a pipe will give cannot be known, so its runs match those of no other command. */
        digest = is_file ? read_digest(path, trusts_build_id) : arena_take(g_uuid_string_random());
        g_hash_table_insert(known, (void *)version, (void *)digest);
    }
    return digest;
}

const char *contents_of_file(const char *path)
{
    return digest_of(path, false);
}

void contents_add_tree(GChecksum *sum, const char *path)
{
    struct stat status = {0};
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        contents_add_text(sum, arena_printf("%o %s", status.st_mode, digest_of(path, false)));
        return;
    }
    LIST_FOR_EACH (const char, name, folder_list(path, "")) {
        contents_add_text(sum, name);
        contents_add_tree(sum, path_join(path, name));
    }
    contents_add_text(sum, "/");
}

void contents_add_code(GChecksum *sum, const char *path)
{
    LIST_FOR_EACH (const char, file, libraries_list_code(path)) {
        contents_add_text(sum, contents_of_file(file));
    }
}

void contents_add_build(GChecksum *sum, const char *path)
{
    contents_add_text(sum, digest_of(path, true));
}
