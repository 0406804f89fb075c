#include "reports/plot/script.h"

#include "reports/plot/layout.h"
#include "support/arena.h"
#include "support/files.h"
#include "support/list.h"

#include <string.h>

/* Inside double quotes gnuplot runs `commands` and expands @macros; octal escapes stop both. */
const char *gnuplot_quote(const char *text)
{
    GString *quoted = g_string_new("\"");
    for (; *text != '\0'; text++) {
        if (*text == '"') {
            g_string_append(quoted, "\\\""); /* \042 would swallow a digit after it */
        } else if (strchr("\\`@", *text) != NULL) {
            g_string_append_printf(quoted, "\\%03o", (unsigned)*text);
        } else {
            g_string_append_c(quoted, g_ascii_iscntrl(*text) ? ' ' : *text);
        }
    }
    g_string_replace(quoted, "]]>", "]] >",
                     0); /* gnuplot would leave it in the SVG, which forbids it */
    return arena_take(g_string_free(g_string_append_c(quoted, '"'), FALSE));
}

const char *gnuplot_format_axis(const char *name, const axis_t *axis, guint stride)
{
    GPtrArray *ticks = arena_list();
    guint labels = 0;
    LIST_FOR_EACH (const tick_t, tick, axis->ticks) {
        bool is_major = *tick->label != '\0' && labels++ % stride == 0;
        g_autoptr(GString) label = g_string_new(is_major ? tick->label : "");
        g_string_replace(label, "%", "%%", 0); /* a tick's label is a format */
        list_add(ticks,
                 arena_printf("%s %.10g %d", gnuplot_quote(label->str), tick->value, !is_major));
    }
    return arena_printf(
        "set %srange [%.10g:%.10g]\n%s"
        "set %stics nomirror out scale 0.7,0.35 offset 0,%s textcolor rgb " INK " (%s)\n",
        name, axis->least, axis->most, axis->is_log ? arena_printf("set logscale %s\n", name) : "",
        name, *name == 'x' ? "0.3" : "0", names_join(ticks, ", "));
}

const char *gnuplot_format_output(const char *name, const char *format, int width, int height)
{
    const char *terminal = arena_printf(
        "pngcairo size %d,%d fontscale 1.5 linewidth 2 pointscale 3", 2 * width, 2 * height);
    if (strcmp(format, "svg") == 0) {
        terminal = arena_printf("svg size %d,%d dynamic fontscale 1", width, height);
    } else if (strcmp(format, "pdf") == 0) {
        terminal =
            arena_printf("pdfcairo size %gin,%gin fontscale 0.56 linewidth 0.8 pointscale 0.8",
                         width / 96.0, height / 96.0);
    }
    return arena_printf("\nset terminal %s noenhanced background \"white\" font \"Helvetica,13\"\n"
                        "set output \"%s.%s\"\n",
                        terminal, name, format);
}

const char *gnuplot_format_title(const char *title, int width, int height)
{
    int size = CLAMP(13 * (width - 2 * RIGHT) /
                         MAX(1, LAYOUT_LETTER_WIDTH * (int)g_utf8_strlen(title, -1)),
                     7, 16);
    return arena_printf("set label %s at screen 0.5,%.4f center font \",%d\"\n",
                        gnuplot_quote(title), 1 - TITLE_HEIGHT / 2.0 / height, size);
}

GString *gnuplot_start_script(const char *name)
{
    return g_string_new(arena_printf(
        "# %s.gp, made by Orrery. To restyle it, edit a copy and run: gnuplot -d FILE\n"
        "set encoding utf8\n",
        name));
}

bool gnuplot_save_script(GString *script, const char *folder, const char *name, GError **error)
{
    g_autofree char *text = g_string_free(script, FALSE);
    return file_write(path_join(folder, arena_printf("%s.gp", name)), text, error);
}

bool gnuplot_run(const char *folder, const GPtrArray *names, GError **error)
{
    GPtrArray *argv = NAMES("gnuplot", "-d");
    GPtrArray *scripts = arena_list();
    LIST_FOR_EACH (const char, name, names) {
        const char *script = arena_printf("%s.gp", name);
        list_add(scripts, script);
        list_add(argv, script);
        list_add(argv, "-e");
        list_add(argv, "reset session");
    }
    list_add(argv, NULL);
    g_autofree char *complaint = NULL;
    int status = 0;
    if (!g_spawn_sync(folder, (char **)argv->pdata, NULL,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                      &complaint, &status, NULL)) {
        return FAIL(error, "cannot start gnuplot; install gnuplot-nox, then use 'orrery report'");
    }
    return status == 0 || FAIL(error, "gnuplot failed on %s: %s", names_join(scripts, ", "),
                               g_strstrip(complaint));
}

int gnuplot_widest_tick(const axis_t *axis)
{
    int widest = 0;
    LIST_FOR_EACH (const tick_t, tick, axis->ticks) {
        widest = MAX(widest, LAYOUT_LETTER_WIDTH * (int)g_utf8_strlen(tick->label, -1));
    }
    return widest;
}
