/* writeHalo. With corners it takes a block-message step for each dimension, whose faces include the
 * ghost cells that the steps before have filled. Without them all faces go in one step.
 *
 * A halo that is wider than the next block also takes from those beyond it, nearest first. */
#include "models/libraries/adlib/block_schedule.h"
#include "models/libraries/adlib/rules.h"

enum {
    DOWN = -1,
    UP = 1
};

typedef struct face {
    block_schedule_t *step;
    patch_t patch;
    const adlib_range_t *range;
    int dimension;
    bool wraps;
    long start, length; /* of the caller's block */
} face_t;

static int rank_at(const adlib_range_t *range, int coordinate)
{
    if (range->dimension == COLLAPSED) {
        return library_self()->rank;
    }
    adlib_group_t line = team_along(range->grid, range->dimension);
    return team_rank(&line, coordinate);
}

static void add_slots(face_t *face, direction_t direction, int coordinate, long first, long count)
{
    patch_t patch = face->patch;
    patch.strips[face->dimension] = &(strip_t){.count = count, .slot = first, .slot_step = 1};
    patch.counts[face->dimension] = 1;
    block_schedule_add(face->step, direction, rank_at(face->range, coordinate), &patch);
}

/* For the ghost cells on one side of every block: the caller's come from the blocks on that side,
 * and its elements go to the blocks on the other. */
static void add_side(face_t *face, direction_t direction, int side, long width)
{
    const adlib_range_t *range = face->range;
    int heading = direction == INCOMING ? side : -side;
    for (long gap = 0; gap < width;) {
        long cell = heading == UP ? face->start + face->length + gap : face->start - 1 - gap;
        if (!face->wraps && (cell < 0 || cell >= range->whole)) {
            return;
        }
        int other = range_owner(range, modulo(cell, range->whole));
        long other_length = range_start(range, other + 1) - range_start(range, other);
        long count = MIN(width - gap, direction == INCOMING ? other_length : face->length);
        if (direction == INCOMING) {
            add_slots(face, direction, other, side == UP ? face->length + gap : -gap - count,
                      count);
        } else {
            add_slots(face, direction, other, side == UP ? 0 : face->length - count, count);
        }
        gap += other_length;
    }
}

/* Returns the slots that now hold values: the block's, and those of the ghost cells. */
static strip_t add_faces(face_t *face, const adlib_halo_t *halo)
{
    const adlib_range_t *range = face->range;
    long low = halo->low[face->dimension];
    long high = halo->high[face->dimension];
    face->wraps = halo->modes[face->dimension] == ADLIB_CYCL;
    face->start = range_start(range, range->coordinate);
    face->length = range_start(range, range->coordinate + 1) - face->start;
    for (direction_t direction = OUTGOING; direction <= INCOMING; direction++) {
        add_side(face, direction, DOWN, low);
        add_side(face, direction, UP, high);
    }
    if (!face->wraps) {
        low = MIN(low, face->start);
        high = MIN(high, range->whole - face->start - face->length);
    }
    return (strip_t){.count = low + face->length + high, .slot = -low, .slot_step = 1};
}

static void add_steps(plan_t *plan, const adlib_array_t *array, const adlib_halo_t *halo)
{
    GArray *held[ADLIB_MOST_DIMENSIONS] = {0};
    strip_t filled[ADLIB_MOST_DIMENSIONS];
    face_t face = {.patch = {.array = array}};
    bool holds_any = array->data != NULL;
    for (int d = 0; d < array->rank; d++) {
        held[d] = g_array_new(FALSE, FALSE, sizeof(strip_t));
        strips_list(&array->ranges[d], array->ranges[d].coordinate, held[d]);
        face.patch.strips[d] = (const void *)held[d]->data;
        face.patch.counts[d] = held[d]->len;
        holds_any &= held[d]->len > 0;
    }
    for (int d = 0; holds_any && d < array->rank; d++) {
        if (halo->modes[d] == ADLIB_NONE || (halo->low[d] == 0 && halo->high[d] == 0)) {
            continue;
        }
        if (face.step == NULL || halo->corners) {
            face.step = block_schedule_new(plan, array->type);
        }
        face.range = &array->ranges[d];
        face.dimension = d;
        filled[d] = add_faces(&face, halo);
        face.patch.strips[d] = halo->corners ? &filled[d] : face.patch.strips[d];
    }
    for (int d = 0; d < array->rank; d++) {
        g_array_unref(held[d]);
    }
}

adlib_halo_t adlib_halo_of(adlib_array_t array)
{
    ADLIB_ENTER();
    array_check(&array, "array");
    adlib_halo_t halo = {.corners = true};
    for (int d = 0; d < ADLIB_MOST_DIMENSIONS; d++) {
        bool has_ghosts = d < array.rank && range_is_whole(&array.ranges[d]);
        halo.low[d] = has_ghosts ? array.ranges[d].low_ghosts : 0;
        halo.high[d] = has_ghosts ? array.ranges[d].high_ghosts : 0;
        halo.modes[d] = ADLIB_EDGE;
    }
    return halo;
}

static void take_halo(plan_t *plan, const adlib_array_t *array, const adlib_halo_t *halo)
{
    adlib_halo_t most = adlib_halo_of(*array);
    plan_take_number(plan, halo->corners);
    for (int d = 0; d < array->rank; d++) {
        char name[sizeof "halo->modes[-2147483648]"];
        g_snprintf(name, sizeof name, "halo->modes[%d]", d);
        demand_mode(halo->modes[d], name);
        DEMAND(halo->low[d] >= 0 && halo->low[d] <= most.low[d] && halo->high[d] >= 0 &&
                   halo->high[d] <= most.high[d],
               "halo has widths %d and %d in dimension %d, but array has %d and %d ghost cells "
               "there%s",
               halo->low[d], halo->high[d], d, most.low[d], most.high[d],
               range_is_whole(&array->ranges[d]) ? "" : ", being a subrange");
        plan_take_number(plan, halo->modes[d]);
        plan_take_number(plan, halo->low[d]);
        plan_take_number(plan, halo->high[d]);
    }
}

adlib_schedule_t *adlib_write_halo_schedule(adlib_array_t array, const adlib_halo_t *halo)
{
    ADLIB_ENTER();
    plan_t *plan = plan_begin("halo");
    plan_take_array(plan, &array, "array");
    adlib_halo_t chosen = halo != NULL ? *halo : adlib_halo_of(array);
    take_halo(plan, &array, &chosen);
    add_steps(plan, &array, &chosen);
    return plan_end(plan);
}

void adlib_write_halo(adlib_array_t array, const adlib_halo_t *halo)
{
    ADLIB_ENTER();
    plan_run_once(adlib_write_halo_schedule(array, halo));
}
