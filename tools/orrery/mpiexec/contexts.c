#include "tools/orrery/mpiexec/contexts.h"

#include "support/arena.h"
#include "support/list.h"
#include "tools/orrery/mpiexec/hosts.h"

#include <string.h>

/* What concerns the only program concerns the whole run. */
static void share_only_context(command_line_t *line)
{
    context_t *only = line->contexts->pdata[0];
    list_extend(line->global, g_steal_pointer(&only->variables));
    line->folder = only->folder != NULL ? g_steal_pointer(&only->folder) : line->folder;
    line->request.ranks = only->ranks;
    line->request.hosts = only->hosts;
}

/* One dynamic linker serves all programs, so it gets what they all ask for. Scripts for Open MPI
 * often say that only for the first. */
static void share_linker_variables(command_line_t *line)
{
    LIST_FOR_EACH (context_t, context, line->contexts) {
        GPtrArray *own = arena_list();
        LIST_FOR_EACH (const char, pair, context->variables) {
            bool is_shared = g_str_has_prefix(pair, "LD_");
            LIST_FOR_EACH (const char, other, line->global) {
                is_shared = is_shared && (strncmp(pair, other, strcspn(pair, "=") + 1) != 0 ||
                                          strcmp(pair, other) == 0);
            }
            list_add(is_shared ? line->global : own, pair);
        }
        context->variables = own;
    }
}

/* Its ranks take the slots of its own hosts in turn. */
static void add_own_hosts(const context_t *context, int per_node, GPtrArray *hosts)
{
    for (int left = context->ranks, i = 0; left > 0; i++) {
        host_t *host = ARENA_COPY(host_t, context->hosts->pdata[(guint)i % context->hosts->len]);
        int slots = per_node > 0 ? per_node : MAX(host->slots, 1);
        host->slots = context->hosts->len == 1 ? left : MIN(slots, left);
        left -= host->slots;
        list_add(hosts, host);
    }
}

/* The hosts are the whole run's if only the first program names any. */
static bool join_several(command_line_t *line, GError **error)
{
    layout_request_t *request = &line->request;
    const context_t *first = line->contexts->pdata[0];
    guint with_hosts = 0;
    LIST_FOR_EACH (const context_t, context, line->contexts) {
        with_hosts += context->hosts->len > 0;
    }
    bool has_own_hosts = with_hosts == line->contexts->len;
    if (!has_own_hosts && with_hosts > (first->hosts->len > 0)) {
        return FAIL(error, "only some programs name their hosts; name them for each, or once at "
                           "the start for all");
    }
    request->hosts = has_own_hosts ? arena_list() : first->hosts;
    LIST_FOR_EACH (context_t, context, line->contexts) {
        int slots = 0;
        LIST_FOR_EACH (const host_t, host, has_own_hosts ? context->hosts : NULL) {
            slots = MIN(slots + MAX(host->slots, 1), SHAPE_MOST_NODES);
        }
        context->ranks = context->ranks > 0 ? context->ranks : MAX(slots, 1);
        request->ranks += context->ranks;
        if (request->ranks > SHAPE_MOST_NODES) {
            return FAIL(error, "the programs have over %d ranks in all; use fewer",
                        SHAPE_MOST_NODES);
        }
        if (has_own_hosts) {
            add_own_hosts(context, request->per_node, request->hosts);
        }
    }
    share_linker_variables(line);
    return true;
}

bool contexts_join(command_line_t *line, GError **error)
{
    if (line->contexts->len > 1) {
        return join_several(line, error);
    }
    share_only_context(line);
    return true;
}
