#include "support/source.h"
#include "support/pattern.h"

#include "support/arena.h"
#include "support/files.h"
#include "support/install.h"
#include "support/list.h"

#include <errno.h>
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
    return arena_take(g_utf8_make_valid(absolute, -1));
}

const char *source_path_of_key(const char *key)
{
    return g_str_has_prefix(key, SHIPPED_PREFIX)
               ? path_join(install_path(SHIPPED_FOLDER), key + strlen(SHIPPED_PREFIX))
               : key;
}

static const char *utf16_encoding(const GString *bytes)
{
    const unsigned char *start = (const unsigned char *)bytes->str;
    if (bytes->len < 2) {
        return NULL;
    }
    if ((start[0] == 0xff && start[1] == 0xfe) || (start[0] != 0 && start[1] == 0)) {
        return "UTF-16LE";
    }
    if ((start[0] == 0xfe && start[1] == 0xff) || (start[0] == 0 && start[1] != 0)) {
        return "UTF-16BE";
    }
    return NULL;
}

/* NULL if the bytes are not text. */
static char *decode(const GString *bytes)
{
    const char *encoding = utf16_encoding(bytes);
    if (encoding == NULL) {
        encoding = g_utf8_validate_len(bytes->str, bytes->len, NULL) ? "UTF-8" : "WINDOWS-1252";
    }
    gsize length = 0;
    g_autofree char *text =
        g_convert(bytes->str, (gssize)bytes->len, "UTF-8", encoding, NULL, &length, NULL);
    if (text == NULL || strlen(text) != length) {
        return NULL;
    }
    GString *plain = g_string_sized_new(length);
    for (const char *at = g_str_has_prefix(text, "\xef\xbb\xbf") ? text + 3 : text; *at; at++) {
        if (at[0] != '\r' || at[1] != '\n') {
            g_string_append_c(plain, *at == '\r' ? '\n' : *at);
        }
    }
    return g_string_free(plain, FALSE);
}

/* Text that was copied from a README brings its fence along. The lines keep their numbers. */
static const char *without_fence(const char *text)
{
    return g_str_has_prefix(text, "```") ? pattern_replace("(?m)^```\\w*$", text, "") : text;
}

/* Returns 0 or an errno value. */
static int read_bytes(const char *path, GString *bytes)
{
    FILE *file = fopen(path, "rbe");
    if (file == NULL) {
        return errno;
    }
    char block[BUFSIZ];
    size_t length = 0;
    while (bytes->len <= SOURCE_MOST_BYTES && (length = fread(block, 1, sizeof block, file)) > 0) {
        g_string_append_len(bytes, block, (gssize)length);
    }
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
    g_autoptr(GString) bytes = g_string_new("");
    int problem = read_bytes(path, bytes);
    if (problem == ENOENT) {
        error_set(error, asked_at, "%s", source_describe_missing(path));
        return NULL;
    }
    if (problem != 0) {
        error_set(error, asked_at, "cannot read '%s': %s", path, g_strerror(problem));
        return NULL;
    }
    if (bytes->len > SOURCE_MOST_BYTES) {
        error_set(error, asked_at,
                  "'%s' is over the limit of %zu MiB for an input file; check the path", path,
                  SOURCE_MOST_BYTES >> 20);
        return NULL;
    }
    g_autofree char *text = decode(bytes);
    if (text == NULL) {
        error_set(error, asked_at,
                  "'%s' is not a text file; save it as UTF-8 text, or a spreadsheet as CSV", path);
        return NULL;
    }
    json_t *stored = json_string(without_fence(text));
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
    g_autofree char *folder = g_path_get_dirname(base);
    return arena_take(
        g_build_filename(folder, path + (g_str_has_prefix(path, "./") ? 2 : 0), NULL));
}

const char *source_describe_missing(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    GPtrArray *neighbours = arena_list();
    for (const char *entry; listing != NULL && (entry = g_dir_read_name(listing)) != NULL;) {
        list_add(neighbours, arena_text(entry));
    }
    const char *nearest = names_nearest(neighbours, name);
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
