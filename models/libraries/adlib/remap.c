/* Remap: one block-message step. In each dimension a rank intersects its own strips with those of
 * the other array's coordinates, and a peer's patch is the product of what they share.
 *
 * Building costs the sum of the dimensions' strips and the peers, whatever the number of elements.
 * Each copy of the destination reads its nearest copy of the source. */
#include "models/libraries/adlib/block_schedule.h"
#include "models/libraries/adlib/rules.h"

/* What the caller has in common with one coordinate of the other array, in one dimension. */
typedef struct share {
    int coordinate;
    GArray *strips;
} share_t;

typedef struct pairing {
    block_schedule_t *step;
    direction_t direction;
    const adlib_array_t *own, *other;
    adlib_group_t own_holders;
    GArray *shares[ADLIB_MOST_DIMENSIONS];
    int coordinates[ADLIB_MOST_DIMENSIONS];
    patch_t patch;
} pairing_t;

static void clear_share(void *share)
{
    g_array_unref(((share_t *)share)->strips);
}

/* The coordinates of the other range that can hold any of these indices. */
static void find_candidates(const GArray *strips, const adlib_range_t *other, int *least, int *most)
{
    *least = 0;
    *most = strips->len > 0 ? other->parts - 1 : -1;
    if (strips->len == 1 && range_is_in_one_block(other)) {
        const strip_t *strip = &g_array_index(strips, strip_t, 0);
        int first = range_owner(other, range_cell(other, strip->first));
        int last = range_owner(other, range_cell(other, strip_last(strip)));
        *least = MIN(first, last);
        *most = MAX(first, last);
    }
}

static GArray *list_shares(const adlib_range_t *own, const adlib_range_t *other)
{
    GArray *shares = g_array_new(FALSE, FALSE, sizeof(share_t));
    g_array_set_clear_func(shares, clear_share);
    g_autoptr(GArray) ours = g_array_new(FALSE, FALSE, sizeof(strip_t));
    g_autoptr(GArray) theirs = g_array_new(FALSE, FALSE, sizeof(strip_t));
    strips_list(own, own->coordinate, ours);
    int least = 0;
    int most = 0;
    find_candidates(ours, other, &least, &most);
    for (int coordinate = least; coordinate <= most; coordinate++) {
        share_t share = {coordinate, g_array_new(FALSE, FALSE, sizeof(strip_t))};
        strips_list(other, coordinate, theirs);
        long compared = strips_intersect(ours, theirs, share.strips);
        runtime_charge(COST_BLOCK, MAX(compared, theirs->len));
        if (share.strips->len > 0) {
            g_array_append_val(shares, share);
        } else {
            clear_share(&share);
        }
    }
    return shares;
}

static void add_for_peers(const pairing_t *pairing)
{
    int self = library_self()->rank;
    adlib_group_t peers = array_holders(pairing->other, pairing->coordinates);
    if (pairing->direction == INCOMING) {
        block_schedule_add(pairing->step, INCOMING, nearest_holder(&peers, self), &pairing->patch);
        return;
    }
    for (int copy = 0, copies = team_size(&peers); copy < copies; copy++) {
        int reader = team_rank(&peers, copy);
        if (nearest_holder(&pairing->own_holders, reader) == self) {
            block_schedule_add(pairing->step, OUTGOING, reader, &pairing->patch);
        }
    }
}

static void add_products(pairing_t *pairing, int dimension)
{
    if (dimension == pairing->own->rank) {
        add_for_peers(pairing);
        return;
    }
    g_assert(pairing->shares[dimension] != NULL);
    for (guint i = 0; i < pairing->shares[dimension]->len; i++) {
        const share_t *share = &g_array_index(pairing->shares[dimension], share_t, i);
        pairing->coordinates[dimension] = share->coordinate;
        pairing->patch.strips[dimension] = (const void *)share->strips->data;
        pairing->patch.counts[dimension] = share->strips->len;
        add_products(pairing, dimension + 1);
    }
}

static void add_one_direction(block_schedule_t *step, direction_t direction,
                              const adlib_array_t *own, const adlib_array_t *other)
{
    if (own->data == NULL) {
        return;
    }
    pairing_t pairing = {.step = step,
                         .direction = direction,
                         .own = own,
                         .other = other,
                         .own_holders = array_own_holders(own),
                         .patch = {.array = own}};
    for (int d = 0; d < own->rank; d++) {
        pairing.shares[d] = list_shares(&own->ranges[d], &other->ranges[d]);
    }
    add_products(&pairing, 0);
    for (int d = 0; d < own->rank; d++) {
        g_array_unref(pairing.shares[d]);
    }
}

void block_schedule_add_remap(block_schedule_t *step, const adlib_array_t *to,
                              const adlib_array_t *from)
{
    block_schedule_stagger(step);
    add_one_direction(step, INCOMING, to, from);
    add_one_direction(step, OUTGOING, from, to);
}

adlib_schedule_t *adlib_remap_schedule(adlib_array_t to, adlib_array_t from)
{
    ADLIB_ENTER();
    plan_t *plan = plan_begin("remap");
    plan_take_array(plan, &to, "to");
    plan_take_array(plan, &from, "from");
    demand_same_shape(&to, "to", &from, "from");
    demand_same_type(&to, "to", &from, "from");
    demand_apart(&to, "to", &from, "from");
    block_schedule_add_remap(block_schedule_new(plan, to.type), &to, &from);
    return plan_end(plan);
}

void adlib_remap(adlib_array_t to, adlib_array_t from)
{
    ADLIB_ENTER();
    plan_run_once(adlib_remap_schedule(to, from));
}
