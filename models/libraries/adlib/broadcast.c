/* Broadcast: down a tree over the active group, from the first holder of the element. */
#include "models/libraries/adlib/plan.h"
#include "models/libraries/adlib/tree_schedule.h"

#include <string.h>

typedef struct broadcast {
    tree_schedule_t tree;
    const void *element;
    void *value;
} broadcast_t;

static void run_broadcast(void *part)
{
    const broadcast_t *broadcast = part;
    if (broadcast->tree.parent < 0) {
        memmove(broadcast->value, broadcast->element, broadcast->tree.element_bytes);
    }
    tree_schedule_broadcast(&broadcast->tree, broadcast->value);
}

adlib_schedule_t *adlib_broadcast_schedule(void *value, adlib_array_t from)
{
    ADLIB_ENTER();
    plan_t *plan = plan_begin("broadcast");
    DEMAND_POINTER(value);
    plan_take_array(plan, &from, "from");
    while (from.rank > 0) {
        DEMAND(from.ranges[from.rank - 1].extent == 1,
               "from has an extent of %ld in dimension %d; take a section of one element, or remap "
               "to a replicated array",
               from.ranges[from.rank - 1].extent, from.rank - 1);
        from = array_pin(&from, from.rank - 1, 0);
    }
    const adlib_group_t *active = &library_self()->active;
    int root = team_member(active, team_rank(&from.group, 0));
    broadcast_t broadcast = {tree_schedule_over(active, root, 1, array_element_size(&from)),
                             from.data, value};
    plan_add(plan, run_broadcast, g_free, g_memdup2(&broadcast, sizeof broadcast));
    return plan_end(plan);
}

void adlib_broadcast(void *value, adlib_array_t from)
{
    ADLIB_ENTER();
    plan_run_once(adlib_broadcast_schedule(value, from));
}
