#include "runtime/supervisor/overlay.h"

#include "support/arena.h"
#include "support/files.h"
#include "support/list.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FILES "/files"
#define LISTINGS "/listings/"
#define CLAIMS "claims"

overlay_t *overlay_open(const char *folder, const overlay_t *below)
{
    overlay_t *overlay =
        ARENA_MAKE(overlay_t, folder, g_hash_table_new(g_str_hash, g_str_equal), below);
    LIST_FOR_EACH (const char, path, file_read_list(path_join(folder, CLAIMS))) {
        g_hash_table_add(overlay->claimed, (void *)path);
    }
    return overlay;
}

bool overlay_save(const overlay_t *overlay, GError **error)
{
    g_autofree const char **paths =
        (const char **)g_hash_table_get_keys_as_array(overlay->claimed, NULL);
    return file_write_list(path_join(overlay->folder, CLAIMS), names_from(paths), error);
}

/* Whether the path, or a folder that it is in, has been claimed. */
static bool covers(const overlay_t *overlay, const char *path)
{
    g_autofree char *part = g_strdup(path);
    for (char *end = part + strlen(part); end != NULL; end = strrchr(part, '/')) {
        *end = '\0';
        if (g_hash_table_contains(overlay->claimed, part)) {
            return true;
        }
    }
    return false;
}

char *overlay_locate(const overlay_t *overlay, const char *path)
{
    while (overlay != NULL && !covers(overlay, path)) {
        overlay = overlay->below;
    }
    return overlay != NULL ? g_strconcat(overlay->folder, FILES, path, NULL) : g_strdup(path);
}

const char *overlay_path_of(const overlay_t *overlay, const char *location)
{
    for (; overlay != NULL; overlay = overlay->below) {
        g_autofree char *root = g_strconcat(overlay->folder, FILES "/", NULL);
        g_autofree char *listings = g_strconcat(overlay->folder, LISTINGS, NULL);
        if (g_str_has_prefix(location, listings)) {
            return strchrnul(location + strlen(listings), '/');
        }
        if (g_str_has_prefix(location, root)) {
            return location + strlen(root) - 1;
        }
    }
    return location;
}

/* A pipe becomes a plain file, so that its reader gets nothing. */
static bool copy_entry(const char *from, const char *to, const struct stat *status,
                       bool keeps_bytes, GError **error)
{
    g_autofree char *target = S_ISLNK(status->st_mode) ? g_file_read_link(from, NULL) : NULL;
    bool is_copied = false;
    if (target != NULL) {
        is_copied = symlink(target, to) == 0;
    } else if (keeps_bytes && S_ISREG(status->st_mode) && access(from, R_OK) == 0) {
        return tree_copy(from, to, error);
    } else {
        is_copied = mknod(to, S_IFREG | S_IWUSR | (status->st_mode & 0777), 0) == 0 &&
                    truncate(to, status->st_size) == 0;
    }
    return is_copied || FAIL(error, "cannot create '%s': %s", to, g_strerror(errno));
}

static bool copy_folder(overlay_t *overlay, const char *path, const char *from, const char *to,
                        GError **error)
{
    LIST_FOR_EACH (const char, name, folder_list(from, "")) {
        if (!overlay_claim(overlay, path_join(path, name), true, error)) {
            return false;
        }
    }
    return folder_create(to, error);
}

bool overlay_claim(overlay_t *overlay, const char *path, bool keeps_bytes, GError **error)
{
    if (covers(overlay, path)) {
        return true;
    }
    g_autofree char *from = overlay_locate(overlay->below, path);
    g_autofree char *to = g_strconcat(overlay->folder, FILES, path, NULL);
    g_autofree char *parent = g_path_get_dirname(to);
    struct stat status;
    bool is_copied = folder_create(parent, error);
    if (is_copied && lstat(from, &status) == 0) {
        is_copied = S_ISDIR(status.st_mode) ? copy_folder(overlay, path, from, to, error)
                                            : copy_entry(from, to, &status, keeps_bytes, error);
        utimensat(AT_FDCWD, to, (struct timespec[]){status.st_atim, status.st_mtim},
                  AT_SYMLINK_NOFOLLOW);
    }
    if (is_copied) {
        g_hash_table_add(overlay->claimed, (void *)arena_text(path));
    }
    return is_copied;
}

/* The folders that hold copies of what is in this one. */
static GPtrArray *list_layers(const overlay_t *overlay, const char *path)
{
    GPtrArray *folders = arena_list();
    for (; overlay != NULL; overlay = overlay->below) {
        const char *copies = arena_printf("%s" FILES "%s", overlay->folder, path);
        if (g_file_test(copies, G_FILE_TEST_IS_DIR)) {
            list_add(folders, copies);
        }
    }
    return folders;
}

/* An empty file of the same kind, if the path exists. */
static bool add_placeholder(const overlay_t *overlay, const char *path, const char *listing)
{
    g_autofree char *location = overlay_locate(overlay, path);
    g_autofree char *to = g_strconcat(listing, strrchr(path, '/'), NULL);
    struct stat status;
    if (lstat(location, &status) != 0 || lstat(to, &(struct stat){0}) == 0) {
        return true;
    }
    if (S_ISDIR(status.st_mode)) {
        return mkdir(to, 0700) == 0;
    }
    return (S_ISLNK(status.st_mode) ? symlink(".", to) : mknod(to, S_IFREG | 0600, 0)) == 0;
}

bool overlay_list(const overlay_t *overlay, const char *path, char **listing, GError **error)
{
    static int count;
    g_autofree char *location = overlay_locate(overlay, path);
    if (covers(overlay, path) || !g_file_test(location, G_FILE_TEST_IS_DIR)) {
        return true;
    }
    GPtrArray *folders = list_layers(overlay, path);
    if (folders->len == 0) {
        return true;
    }
    list_add(folders, location);
    const char *merged = arena_printf("%s" LISTINGS "%d%s", overlay->folder, ++count, path);
    if (!folder_create(merged, error)) {
        return false;
    }
    LIST_FOR_EACH (const char, folder, folders) {
        LIST_FOR_EACH (const char, name, folder_list(folder, "")) {
            if (!add_placeholder(overlay, path_join(path, name), merged)) {
                return FAIL(error, "cannot write to '%s': %s", merged, g_strerror(errno));
            }
        }
    }
    *listing = g_strdup(merged);
    return true;
}
