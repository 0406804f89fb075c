#include "tools/orrery/run/accesses.h"

#include "runtime/libc/common/variables.h"
#include "support/arena.h"
#include "support/elf_image.h"
#include "support/files.h"
#include "support/list.h"
#include "support/pattern.h"
#include "tools/orrery/run/contents.h"
#include "tools/orrery/run/fingerprint.h"
#include "tools/orrery/run/libraries.h"
#include "tools/orrery/run/plugin.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ACCESS_LISTED "listed"
#define ENVIRONMENT "environment"

/* These tell one shell or batch job from the next, and count only if they are read by name. */
#define SESSION_VARIABLES                                                                          \
    "^(_|(OLD)?PWD|SHLVL|HOSTNAME|TMPDIR|DISPLAY|WINDOW(ID)?|STY|"                                 \
    "(SSH_|XDG_SESSION_|DBUS_|TMUX|TERM|SLURM|SBATCH_)\\w*)$"

/* The C library reads these variables without getenv(), for a program that uses such a symbol. */
static const struct {
    const char *symbols, *variables;
} read_unseen[] = {
    {"^(_*environ|wordexp)$", EVERY_VARIABLE},
    {"^__libc_start_main$", "LD_PRELOAD"},
    {"^dlm?open$", "LD_LIBRARY_PATH"},
    {"^(set|new)locale$",
     "LANG LANGUAGE LC_ALL LC_COLLATE LC_CTYPE LC_MESSAGES LC_MONETARY LC_NUMERIC LC_TIME"},
    {"^(localtime(_r)?|ctime(_r)?|mktime|timelocal|strftime|tzset|getdate(_r)?)$", "TZ TZDIR"},
    {"^(getopt(_long(_only)?)?|argp_parse|fnmatch)$", "POSIXLY_CORRECT"},
    {"^glob(64)?$", "HOME"},
    {"^tempnam$", "TMPDIR"}};

/* JSON has only UTF-8, and a path may have any bytes. */
static const char *key_of(const char *name)
{
    return arena_take(g_uri_escape_string(name, "/ " EVERY_VARIABLE, TRUE));
}

const char *accesses_path(const char *key)
{
    char *path = g_uri_unescape_string(key, NULL);
    return path != NULL ? arena_take(path) : key;
}

static const char *digest_of_file(const char *kind, const char *path)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *target = g_file_read_link(path, NULL);
    struct stat status = {0};
    lstat(path, &status);
    contents_add_text(sum, arena_printf("%o %u %u %ld %s", status.st_mode, status.st_uid,
                                        status.st_gid, S_ISREG(status.st_mode) ? status.st_size : 0,
                                        target != NULL ? target : ""));
    if (strcmp(kind, ACCESS_READ) == 0) {
        contents_add_text(sum, contents_of_file(path));
    } else if (strcmp(kind, ACCESS_LISTED) == 0) {
        contents_add_text(sum, names_join(folder_list(path, ""), "/"));
    }
    return fingerprint_finish(sum);
}

static const char *digest_of_variables(json_t *variables)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    bool takes_all = json_object_get(variables, EVERY_VARIABLE) != NULL;
    LIST_FOR_EACH (const char, entry, names_sort(names_from((const char *const *)environ))) {
        g_autofree char *name = g_strndup(entry, strcspn(entry, "="));
        g_autofree char *key = g_uri_escape_string(name, "/ ", TRUE);
        if (json_object_get(variables, key) != NULL ||
            (takes_all && !pattern_matches(SESSION_VARIABLES, name))) {
            contents_add_text(sum, entry);
        }
    }
    return fingerprint_finish(sum);
}

static void note_import(const char *symbol, void *variables)
{
    for (size_t i = 0; i < G_N_ELEMENTS(read_unseen); i++) {
        if (pattern_matches(read_unseen[i].symbols, symbol)) {
            LIST_FOR_EACH (const char, name, names_split(read_unseen[i].variables, " ")) {
                json_object_set_new(variables, name, json_null());
            }
        }
    }
}

static void add_unseen_variables(json_t *variables, const char *code)
{
    LIST_FOR_EACH (const char, path, libraries_list_code(code)) {
        g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
        if (file != NULL) {
            elf_image_t image = {(unsigned char *)g_mapped_file_get_contents(file),
                                 g_mapped_file_get_length(file)};
            elf_image_visit_imports(&image, note_import, variables);
        }
    }
}

static void add_row(json_t *accesses, const char *kind, const char *name, const char *version)
{
    json_t *value = json_null();
    if (*version != '\0') {
        g_autofree char *now = file_version(name);
        if (strcmp(kind, ACCESS_READ) == 0 && g_file_test(name, G_FILE_TEST_IS_DIR)) {
            kind = ACCESS_LISTED;
        }
        value =
            json_string(strcmp(version, now) == 0 ? digest_of_file(kind, name) : ACCESS_CHANGED);
    }
    json_object_set_new(json_object_get(accesses, kind), key_of(name), value);
}

json_t *accesses_collect(const run_t *run, const launch_t *launch)
{
    if (launch->files == FILES_UNWATCHED) {
        return json_object();
    }
    json_t *accesses = json_pack("{s{} s{} s{} s{} s{}}", ACCESS_READ, ACCESS_LISTED,
                                 ACCESS_LOOKED_AT, ACCESS_WROTE, ACCESS_VARIABLE);
    GPtrArray *rows = file_read_list(path_join(launch->scratch_folder, LAUNCH_ACCESSES_NAME));
    for (guint i = 0; i + 2 < rows->len; i += 3) {
        add_row(accesses, rows->pdata[i], rows->pdata[i + 1], rows->pdata[i + 2]);
    }
    json_t *variables = json_object_get(accesses, ACCESS_VARIABLE);
    LIST_FOR_EACH (const part_t, part, run->parts) {
        add_unseen_variables(variables, part->program->path);
    }
    if (run->stack->plugin != NULL) {
        add_unseen_variables(variables, run->stack->plugin->path);
    }
    if (run->threads.given > 0) {
        json_object_del(variables, THREADS_VARIABLE); /* it read the run's own value */
    }
    /* SimGrid binds a program straight to the C library's getenv. */
    if (stack_is_smpi(run->stack)) {
        json_object_set_new(variables, EVERY_VARIABLE, json_null());
    }
    json_object_set_new(accesses, ENVIRONMENT, json_string(digest_of_variables(variables)));
    return accesses;
}

bool accesses_hold(json_t *accesses)
{
    static const char *const kinds[] = {ACCESS_LOOKED_AT, ACCESS_LISTED, ACCESS_READ};
    if (accesses == NULL) {
        return true;
    }
    if (g_strcmp0(json_string_value(json_object_get(accesses, ENVIRONMENT)),
                  digest_of_variables(json_object_get(accesses, ACCESS_VARIABLE))) != 0) {
        return false;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const char *key = NULL;
        json_t *digest = NULL;
        json_object_foreach (json_object_get(accesses, kinds[i]), key, digest) {
            if (g_strcmp0(json_string_value(digest),
                          digest_of_file(kinds[i], accesses_path(key))) != 0) {
                return false;
            }
        }
    }
    return true;
}
