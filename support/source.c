#include "support/source.h"

#include "support/arena.h"
#include "support/files.h"
#include "support/install.h"
#include "support/list.h"
#include "support/pattern.h"

#include <errno.h>
#include <magic.h>
#include <stdio.h>
#include <string.h>

#define SHIPPED_FOLDER "share/orrery/"
#define SHIPPED_PREFIX "orrery:"

static json_t *known_texts(void)
{
    static json_t *texts;
    if (texts == NULL) {
        texts = json_object();
    }
    return texts;
}

const char *source_key(const char *path)
{
    const char *absolute = path_absolute(path);
    const char *shipped = install_path(SHIPPED_FOLDER);
    if (g_str_has_prefix(absolute, shipped)) {
        absolute = arena_printf(SHIPPED_PREFIX "%s", absolute + strlen(shipped));
    }
    return text_valid(absolute);
}

const char *source_path_of_key(const char *key)
{
    return g_str_has_prefix(key, SHIPPED_PREFIX)
               ? path_join(install_path(SHIPPED_FOLDER), key + strlen(SHIPPED_PREFIX))
               : key;
}

/* NULL if the bytes are not text. */
static const char *decode(const char *bytes, size_t size)
{
    magic_t magic = magic_open(MAGIC_MIME_ENCODING);
    magic_load(magic, "/dev/null"); /* encodings need no database */
    magic_setparam(magic, MAGIC_PARAM_ENCODING_MAX, &size);
    const char *encoding =
        pattern_replace("unknown-8bit", magic_buffer(magic, bytes, size), "windows-1252");
    char *text = g_convert(bytes, (gssize)size, "UTF-8", encoding, NULL, NULL, NULL);
    magic_close(magic);
    return text != NULL ? arena_take(text) : NULL;
}

/* Text that was copied from a README brings its fence along. The lines keep their numbers. */
static const char *make_plain(const char *text)
{
    text = pattern_replace("\\r\\n?", pattern_replace("^\\x{feff}", text, ""), "\n");
    return g_str_has_prefix(text, "```") ? pattern_replace("(?m)^```\\w*$", text, "") : text;
}

/* Up to one byte more than the limit. Returns 0 or an errno value. */
static int read_bytes(const char *path, char *bytes, size_t *size)
{
    FILE *file = fopen(path, "rbe");
    if (file == NULL) {
        return errno;
    }
    *size = fread(bytes, 1, SOURCE_MOST_BYTES + 1, file);
    int problem = ferror(file) ? errno : 0;
    fclose(file);
    return problem;
}

const char *source_read(const char *path, place_t asked_at, GError **error)
{
    const char *known = json_string_value(json_object_get(known_texts(), source_key(path)));
    if (known != NULL) {
        return known;
    }
    g_autofree char *bytes = g_malloc(SOURCE_MOST_BYTES + 1);
    size_t size = 0;
    int problem = read_bytes(path, bytes, &size);
    if (problem == ENOENT) {
        return FAIL_NULL(error, asked_at, "%s", source_describe_missing(path));
    }
    if (problem != 0) {
        return FAIL_NULL(error, asked_at, "cannot read '%s': %s", path, g_strerror(problem));
    }
    if (size > SOURCE_MOST_BYTES) {
        return FAIL_NULL(error, asked_at,
                         "'%s' is over the limit of %zu MiB for an input file; check the path",
                         path, SOURCE_MOST_BYTES >> 20);
    }
    const char *text = size > 0 ? decode(bytes, size) : "";
    if (text == NULL) {
        return FAIL_NULL(error, asked_at,
                         "'%s' is not a text file; save it as UTF-8 text, or a spreadsheet as CSV",
                         path);
    }
    json_t *stored = json_string(make_plain(text));
    json_object_set_new(known_texts(), source_key(path), stored);
    return json_string_value(stored);
}

void source_forget(const char *path)
{
    json_object_del(known_texts(), source_key(path));
}

bool source_exists(const char *path)
{
    return json_object_get(known_texts(), source_key(path)) != NULL ||
           g_file_test(path, G_FILE_TEST_EXISTS);
}

const char *source_path_beside(const char *base, const char *path)
{
    if (base == NULL || g_path_is_absolute(path) || strchr(base, '/') == NULL) {
        return arena_text(path);
    }
    return path_join(path_folder(base), path + (g_str_has_prefix(path, "./") ? 2 : 0));
}

const char *source_describe_missing(const char *path)
{
    const char *name = path_name(path);
    const char *nearest = names_nearest(folder_list(path_folder(path), ""), name);
    if (nearest != NULL && strcmp(nearest, name) != 0) {
        return arena_printf("no such file '%s'; did you mean '%s'?", path,
                            source_path_beside(path, nearest));
    }
    return arena_printf("no such file '%s'; check the path", path);
}

json_t *source_export(void)
{
    return json_copy(known_texts());
}

void source_import(json_t *sources)
{
    json_object_update_missing(known_texts(), sources);
}
