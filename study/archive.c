#include "study/archive.h"

#include "study/store.h"
#include "support/arena.h"
#include "support/files.h"
#include "support/grid.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* An object of checksums, by path within the folder. */
#define WRITTEN_NAME ".orrery-written.json"

/* A command writes to one folder. */
static const char *archive;
static json_t *written;

static const char *within(const char *folder, const char *path)
{
    const char *rest = path_absolute(path) + strlen(path_absolute(folder));
    return rest + strspn(rest, "/");
}

bool archive_move(const char *folder, const char *path, GError **error)
{
    struct stat status;
    if (lstat(path, &status) != 0) {
        return true;
    }
    if (archive == NULL) {
        g_autoptr(GDateTime) now = g_date_time_new_now_local();
        archive = path_join(path_join(folder, KEPT_NAME),
                            arena_take(g_date_time_format(now, "%F_%H.%M.%S.%f")));
        fprintf(stderr, "orrery: moving earlier results, or files that were in the way, to %s\n",
                text_printable(archive));
    }
    const char *place = path_join(archive, within(folder, path));
    if (!folder_create(path_folder(place), error)) {
        return false;
    }
    /* Another shard may have just moved it. */
    return rename(path, place) == 0 || errno == ENOENT ||
           FAIL(error, "cannot move '%s' to '%s': %s", path, place, g_strerror(errno));
}

static json_t *load_written(const char *folder)
{
    if (written == NULL) {
        written = json_load_file(path_join(folder, WRITTEN_NAME), 0, NULL);
    }
    if (!json_is_object(written)) {
        written = json_object();
    }
    return written;
}

/* NULL if it is no plain file. */
static const char *checksum_of(const char *path)
{
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_mapped_file_new(path, FALSE, NULL);
    g_autoptr(GBytes) bytes = file != NULL ? g_mapped_file_get_bytes(file) : NULL;
    return bytes != NULL ? arena_take(g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes))
                         : NULL;
}

static bool is_as_written(const char *folder, const char *name)
{
    const char *noted = json_string_value(json_object_get(load_written(folder), name));
    return noted != NULL && g_strcmp0(noted, checksum_of(path_join(folder, name))) == 0;
}

bool archive_if_foreign(const char *folder, const char *path, GError **error)
{
    const char *name = within(folder, path);
    bool is_clear = is_as_written(folder, name) || archive_move(folder, path, error);
    json_object_set_new(written, name, json_null());
    return is_clear;
}

bool archive_note_written(const char *folder, GError **error)
{
    json_auto_t *present = json_object();
    const char *name = NULL;
    json_t *checksum = NULL;
    json_object_foreach (load_written(folder), name, checksum) {
        const char *text = json_is_null(checksum) ? checksum_of(path_join(folder, name))
                                                  : json_string_value(checksum);
        if (text != NULL) {
            json_object_set_new(present, name, json_string(text));
        }
    }
    return file_write_json(path_join(folder, WRITTEN_NAME), present, error);
}

bool archive_remove_written(const char *folder, GError **error)
{
    const char *name = NULL;
    json_t *checksum = NULL;
    json_object_foreach (load_written(folder), name, checksum) {
        bool is_inside = !g_str_has_prefix(name, "../") && strstr(name, "/../") == NULL;
        if (is_inside && is_as_written(folder, name) &&
            !tree_remove(path_join(folder, name), error)) {
            return false;
        }
    }
    json_object_clear(written);
    return true;
}
