#include "models/libraries/adlib/block_schedule.h"

#include "models/libraries/adlib/device.h"

#include <string.h>

/* A strip, in bytes of memory. */
typedef struct stretch {
    long offset, step, count;
} stretch_t;

/* A patch, as stretches from `firsts[d]` up to `firsts[d + 1]` for each dimension. */
typedef struct stored_patch {
    char *data;
    int rank;
    guint firsts[ADLIB_MOST_DIMENSIONS + 1];
} stored_patch_t;

typedef struct parcel {
    int peer;
    GArray *patches;
    long elements;
    char *in_place; /* where all of it lies in the array, in order; or NULL */
    char *buffer;
} parcel_t;

struct block_schedule {
    size_t size;                   /* of an element */
    GHashTable *parcel_of_peer[2]; /* for each way */
    GPtrArray *messages[2];        /* those of them that are for other ranks, in their turn */
    bool needs_staggering;
    GArray *stretches;
};

static char *copy_stretch(const stretch_t *stretch, size_t size, way_t way, char *data,
                          char *buffer)
{
    bool is_dense = stretch->step == (long)size;
    size_t bytes = is_dense ? (size_t)stretch->count * size : size;
    for (long k = 0; k < (is_dense ? 1 : stretch->count); k++, buffer += bytes) {
        char *element = data + stretch->offset + k * stretch->step;
        memcpy(way == WAY_OUT ? buffer : element, way == WAY_OUT ? element : buffer, bytes);
    }
    return buffer;
}

/* Returns the end of what it has copied in the buffer. */
static char *copy_patch(const block_schedule_t *step, const stored_patch_t *patch, int dimension,
                        way_t way, char *data, char *buffer)
{
    for (guint i = patch->firsts[dimension]; i < patch->firsts[dimension + 1]; i++) {
        const stretch_t *stretch = &g_array_index(step->stretches, stretch_t, i);
        if (dimension == patch->rank - 1) {
            buffer = copy_stretch(stretch, step->size, way, data, buffer);
            continue;
        }
        for (long k = 0; k < stretch->count; k++) {
            char *inner = data + stretch->offset + k * stretch->step;
            buffer = copy_patch(step, patch, dimension + 1, way, inner, buffer);
        }
    }
    return buffer;
}

static void copy_parcel(const block_schedule_t *step, const parcel_t *parcel, way_t way,
                        char *buffer)
{
    for (guint i = 0; i < parcel->patches->len; i++) {
        const stored_patch_t *patch = &g_array_index(parcel->patches, stored_patch_t, i);
        buffer = copy_patch(step, patch, 0, way, patch->data, buffer);
    }
}

static size_t bytes_of(const block_schedule_t *step, const parcel_t *parcel)
{
    return (size_t)parcel->elements * step->size;
}

static char *memory_of(const block_schedule_t *step, parcel_t *parcel)
{
    if (parcel->in_place == NULL && parcel->buffer == NULL) {
        parcel->buffer = g_malloc(bytes_of(step, parcel));
    }
    return parcel->in_place != NULL ? parcel->in_place : parcel->buffer;
}

static parcel_t *parcel_for(const block_schedule_t *step, way_t way, int peer)
{
    return g_hash_table_lookup(step->parcel_of_peer[way], GINT_TO_POINTER(peer));
}

/* Each rank sends to the next first, and so hears first from the one before. */
static int compare_turns(const void *a, const void *b, void *way)
{
    const adlib_state_t *self = library_self();
    int sign = *(const way_t *)way == WAY_OUT ? 1 : -1;
    int first = sign * ((*(parcel_t *const *)a)->peer - self->rank) + self->ranks;
    int second = sign * ((*(parcel_t *const *)b)->peer - self->rank) + self->ranks;
    return first % self->ranks - second % self->ranks;
}

static char *pack(const block_schedule_t *step, parcel_t *parcel)
{
    char *memory = memory_of(step, parcel);
    if (parcel->in_place == NULL) {
        copy_parcel(step, parcel, WAY_OUT, memory);
    }
    return memory;
}

static void charge_unless_in_place(const block_schedule_t *step, const parcel_t *parcel)
{
    plan_charge_packing(parcel->in_place == NULL ? parcel->elements : 0, step->size);
}

static void run_step(void *part)
{
    block_schedule_t *step = part;
    for (way_t way = WAY_OUT; step->needs_staggering && way <= WAY_IN; way++) {
        g_ptr_array_sort_with_data(step->messages[way], compare_turns, &way);
    }
    step->needs_staggering = false;
    const GPtrArray *incoming = step->messages[WAY_IN];
    for (guint i = 0; i < incoming->len; i++) {
        parcel_t *parcel = incoming->pdata[i];
        mpj_receive(parcel->peer, memory_of(step, parcel), bytes_of(step, parcel));
    }
    for (guint i = 0; i < step->messages[WAY_OUT]->len; i++) {
        parcel_t *parcel = step->messages[WAY_OUT]->pdata[i];
        charge_unless_in_place(step, parcel);
        mpj_send(parcel->peer, pack(step, parcel), bytes_of(step, parcel));
    }
    parcel_t *staying = parcel_for(step, WAY_OUT, library_self()->rank);
    if (staying != NULL) {
        copy_parcel(step, parcel_for(step, WAY_IN, staying->peer), WAY_IN, pack(step, staying));
        plan_charge_packing(staying->elements, step->size); /* a real library copies it once */
    }
    for (guint i = 0; i < incoming->len; i++) {
        const parcel_t *parcel = incoming->pdata[i];
        mpj_wait_oldest();
        charge_unless_in_place(step, parcel);
        if (parcel->in_place == NULL) {
            copy_parcel(step, parcel, WAY_IN, parcel->buffer);
        }
    }
    mpj_wait();
}

static void free_parcel(void *value)
{
    parcel_t *parcel = value;
    g_array_unref(parcel->patches);
    g_free(parcel->buffer);
    g_free(parcel);
}

static void free_step(void *part)
{
    block_schedule_t *step = part;
    for (way_t way = WAY_OUT; way <= WAY_IN; way++) {
        g_hash_table_unref(step->parcel_of_peer[way]);
        g_ptr_array_unref(step->messages[way]);
    }
    g_array_unref(step->stretches);
    g_free(step);
}

block_schedule_t *block_schedule_new(plan_t *plan, adlib_type_t type)
{
    block_schedule_t *step = g_new0(block_schedule_t, 1);
    step->size = element_size(type);
    step->stretches = g_array_new(FALSE, FALSE, sizeof(stretch_t));
    for (way_t way = WAY_OUT; way <= WAY_IN; way++) {
        step->parcel_of_peer[way] = g_hash_table_new_full(NULL, NULL, NULL, free_parcel);
        step->messages[way] = g_ptr_array_new();
    }
    plan_add(plan, run_step, free_step, step);
    return step;
}

void block_schedule_stagger(block_schedule_t *step)
{
    step->needs_staggering = true;
}

static long elements_of(const patch_t *patch)
{
    long elements = 1;
    for (int d = 0; d < patch->array->rank; d++) {
        long count = 0;
        for (guint i = 0; i < patch->counts[d]; i++) {
            count += patch->strips[d][i].count;
        }
        elements *= count;
    }
    return elements;
}

/* NULL unless the patch is one run of memory. */
static char *contiguous_start(const patch_t *patch)
{
    long offset = 0;
    long elements = 1;
    for (int d = patch->array->rank - 1; d >= 0; d--) {
        const strip_t *strip = patch->strips[d];
        long stride = patch->array->strides[d];
        if (patch->counts[d] > 1 || (strip->count > 1 && strip->slot_step * stride != elements)) {
            return NULL;
        }
        offset += strip->slot * stride;
        elements *= strip->count;
    }
    return array_element(patch->array, offset);
}

static stored_patch_t store(block_schedule_t *step, const patch_t *patch)
{
    const adlib_array_t *array = patch->array;
    stored_patch_t stored = {array->data, MAX(array->rank, 1), {step->stretches->len}};
    if (array->rank == 0) {
        g_array_append_val(step->stretches, ((stretch_t){.count = 1}));
    }
    for (int d = 0; d < stored.rank; d++) {
        long stride = array->strides[d] * (long)step->size;
        for (guint i = 0; d < array->rank && i < patch->counts[d]; i++) {
            const strip_t *strip = &patch->strips[d][i];
            stretch_t stretch = {strip->slot * stride, strip->slot_step * stride, strip->count};
            g_array_append_val(step->stretches, stretch);
        }
        stored.firsts[d + 1] = step->stretches->len;
    }
    runtime_charge(COST_BLOCK, step->stretches->len - stored.firsts[0]);
    return stored;
}

void block_schedule_add(block_schedule_t *step, way_t way, int peer, const patch_t *patch)
{
    long elements = elements_of(patch);
    if (elements == 0) {
        return;
    }
    parcel_t *parcel = parcel_for(step, way, peer);
    if (parcel == NULL) {
        parcel = g_new(parcel_t, 1);
        *parcel =
            (parcel_t){.peer = peer, .patches = g_array_new(FALSE, FALSE, sizeof(stored_patch_t))};
        g_hash_table_insert(step->parcel_of_peer[way], GINT_TO_POINTER(peer), parcel);
        if (peer != library_self()->rank) {
            g_ptr_array_add(step->messages[way], parcel);
        }
    }
    bool may_stay_in_place = parcel->elements == 0 && runtime_sends_in_place();
    parcel->in_place = may_stay_in_place ? contiguous_start(patch) : NULL;
    parcel->elements += elements;
    stored_patch_t stored = store(step, patch);
    g_array_append_val(parcel->patches, stored);
}
