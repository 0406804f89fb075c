#include "tools/orrery/mpiexec/hosts.h"

#include "config/params/setting.h"
#include "support/arena.h"
#include "support/list.h"
#include "support/source.h"

#include <string.h>

bool hosts_parse_count(const char *text, place_t place, const char *subject, int *count,
                       GError **error)
{
    static const setting_t setting = {"count", SETTING_COUNT(1, SHAPE_MOST_NODES), NULL, NULL};
    setting_value_t value;
    if (!setting_parse(&setting, text, false, &value, error)) {
        return FAIL_WITHIN(error, place, subject);
    }
    *count = (int)value.number;
    return true;
}

/* NAME or NAME:SLOTS. NULL on error. */
static host_t *read_host(const char *word, place_t place, GError **error)
{
    if (!g_regex_match_simple("^\\w[\\w.@-]*(:[^:]*)?$", word, G_REGEX_RAW, 0)) {
        return FAIL_NULL(
            error, place,
            "'%s' is not NAME or NAME:SLOTS; name each host in full, as 'scontrol show "
            "hostnames' does",
            word);
    }
    const char *colon = strchr(word, ':');
    host_t *host = ARENA_MAKE(host_t, .name = arena_take(g_strndup(word, strcspn(word, ":"))));
    if (colon != NULL && !hosts_parse_count(colon + 1, place, "slots", &host->slots, error)) {
        return NULL;
    }
    return host;
}

bool hosts_read_list(const char *list, const char *option, GPtrArray *hosts, GError **error)
{
    g_auto(GStrv) words = g_strsplit(list, ",", -1);
    guint before = hosts->len;
    for (char **word = words; *word != NULL; word++) {
        /* A list that a script has joined often ends with a comma. */
        if (*g_strstrip(*word) == '\0') {
            continue;
        }
        host_t *host = read_host(*word, (place_t){option, 0}, error);
        if (host == NULL) {
            return false;
        }
        host->slots = MAX(host->slots, 1);
        list_add(hosts, host);
    }
    if (hosts->len == before) {
        return FAIL(error, "%s names no host; give a list such as a:4,b:4", option);
    }
    return true;
}

/* What may follow a host's name. */
static bool read_attribute(const char *word, place_t place, host_t *host, GError **error)
{
    bool is_limit = g_regex_match_simple("^max[-_]slots=", word, 0, 0);
    if (g_regex_match_simple("^(slots|cpu|count)=", word, 0, 0) || (is_limit && host->slots == 0)) {
        return hosts_parse_count(strchr(word, '=') + 1, place, "slots", &host->slots, error);
    }
    if (is_limit || g_regex_match_simple("^(binding|ifhn|user|username|port)=", word, 0, 0)) {
        return true;
    }
    return FAIL_AT(error, place,
                   "cannot read '%s'; write one host on each line, as NAME, NAME:4 or NAME slots=4",
                   word);
}

bool hosts_read_file(const char *path, const char *option, GPtrArray *hosts, GError **error)
{
    const char *text = source_read(path, (place_t){option, 0}, error);
    if (text == NULL) {
        return false;
    }
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    guint before = hosts->len;
    for (int i = 0; lines[i] != NULL; i++) {
        place_t place = {path, i + 1};
        lines[i][strcspn(lines[i], "#")] = '\0';
        if (*g_strstrip(lines[i]) == '\0') {
            continue;
        }
        /* Spaces round '=' do not part words. */
        g_auto(GStrv) words = g_regex_split_simple("(?<![=\\s])\\s++(?!=)", lines[i], 0, 0);
        host_t *host = read_host(words[0], place, error);
        if (host == NULL) {
            return false;
        }
        for (char **word = words + 1; *word != NULL; word++) {
            g_auto(GStrv) sides = g_regex_split_simple("\\s*=\\s*", *word, 0, 0);
            if (!read_attribute(arena_take(g_strjoinv("=", sides)), place, host, error)) {
                return false;
            }
        }
        list_add(hosts, host);
    }
    if (hosts->len == before) {
        return FAIL_AT(error, ((place_t){path, 0}), "this names no host; write one on each line");
    }
    return true;
}
