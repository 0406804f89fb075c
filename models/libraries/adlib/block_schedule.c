#include "models/libraries/adlib/block_schedule.h"

#include "models/libraries/adlib/device.h"

#include <string.h>

/* A strip, in bytes of memory. */
typedef struct run {
    long offset, step, count;
} run_t;

/* A patch, as runs from `firsts[d]` up to `firsts[d + 1]` for each dimension. */
typedef struct stored_patch {
    char *data;
    int rank;
    guint firsts[ADLIB_MOST_DIMENSIONS + 1];
} stored_patch_t;

typedef struct message {
    int peer;
    GArray *patches;
    long elements;
    char *in_place; /* where all of it lies in the array, in order; or NULL */
    char *buffer;
} message_t;

struct block_schedule {
    size_t size;                    /* of an element */
    GHashTable *message_of_peer[2]; /* for each direction */
    GPtrArray *messages[2];         /* those of them that are for other ranks, in their turn */
    bool needs_staggering;
    GArray *runs;
};

static char *copy_run(const run_t *run, size_t size, direction_t direction, char *data,
                      char *buffer)
{
    bool is_dense = run->step == (long)size;
    size_t bytes = is_dense ? (size_t)run->count * size : size;
    for (long k = 0; k < (is_dense ? 1 : run->count); k++, buffer += bytes) {
        char *element = data + run->offset + k * run->step;
        memcpy(direction == OUTGOING ? buffer : element, direction == OUTGOING ? element : buffer,
               bytes);
    }
    return buffer;
}

/* Returns the end of what it has copied in the buffer. */
static char *copy_patch(const block_schedule_t *step, const stored_patch_t *patch, int dimension,
                        direction_t direction, char *data, char *buffer)
{
    for (guint i = patch->firsts[dimension]; i < patch->firsts[dimension + 1]; i++) {
        const run_t *run = &g_array_index(step->runs, run_t, i);
        if (dimension == patch->rank - 1) {
            buffer = copy_run(run, step->size, direction, data, buffer);
            continue;
        }
        for (long k = 0; k < run->count; k++) {
            char *inner = data + run->offset + k * run->step;
            buffer = copy_patch(step, patch, dimension + 1, direction, inner, buffer);
        }
    }
    return buffer;
}

static void copy_message(const block_schedule_t *step, const message_t *message,
                         direction_t direction, char *buffer)
{
    for (guint i = 0; i < message->patches->len; i++) {
        const stored_patch_t *patch = &g_array_index(message->patches, stored_patch_t, i);
        buffer = copy_patch(step, patch, 0, direction, patch->data, buffer);
    }
}

static size_t bytes_of(const block_schedule_t *step, const message_t *message)
{
    return (size_t)message->elements * step->size;
}

static char *memory_of(const block_schedule_t *step, message_t *message)
{
    if (message->in_place == NULL && message->buffer == NULL) {
        message->buffer = g_malloc(bytes_of(step, message));
    }
    return message->in_place != NULL ? message->in_place : message->buffer;
}

static message_t *message_for(const block_schedule_t *step, direction_t direction, int peer)
{
    return g_hash_table_lookup(step->message_of_peer[direction], GINT_TO_POINTER(peer));
}

/* Each rank sends to the next first, and so hears first from the one before. */
static int compare_turns(const void *a, const void *b, void *direction)
{
    const adlib_state_t *self = library_self();
    int sign = *(const direction_t *)direction == OUTGOING ? 1 : -1;
    int first = sign * ((*(message_t *const *)a)->peer - self->rank) + self->ranks;
    int second = sign * ((*(message_t *const *)b)->peer - self->rank) + self->ranks;
    return first % self->ranks - second % self->ranks;
}

static char *pack(const block_schedule_t *step, message_t *message)
{
    char *memory = memory_of(step, message);
    if (message->in_place == NULL) {
        copy_message(step, message, OUTGOING, memory);
    }
    return memory;
}

static void charge_unless_in_place(const block_schedule_t *step, const message_t *message)
{
    plan_charge_packing(message->in_place == NULL ? message->elements : 0, step->size);
}

static void run_step(void *part)
{
    block_schedule_t *step = part;
    for (direction_t direction = OUTGOING; step->needs_staggering && direction <= INCOMING;
         direction++) {
        g_ptr_array_sort_with_data(step->messages[direction], compare_turns, &direction);
    }
    step->needs_staggering = false;
    const GPtrArray *incoming = step->messages[INCOMING];
    for (guint i = 0; i < incoming->len; i++) {
        message_t *message = incoming->pdata[i];
        mpj_receive(message->peer, memory_of(step, message), bytes_of(step, message));
    }
    for (guint i = 0; i < step->messages[OUTGOING]->len; i++) {
        message_t *message = step->messages[OUTGOING]->pdata[i];
        charge_unless_in_place(step, message);
        mpj_send(message->peer, pack(step, message), bytes_of(step, message));
    }
    message_t *staying = message_for(step, OUTGOING, library_self()->rank);
    if (staying != NULL) {
        copy_message(step, message_for(step, INCOMING, staying->peer), INCOMING,
                     pack(step, staying));
        plan_charge_packing(staying->elements, step->size); /* a real library copies it once */
    }
    for (guint i = 0; i < incoming->len; i++) {
        const message_t *message = incoming->pdata[i];
        mpj_wait_oldest();
        charge_unless_in_place(step, message);
        if (message->in_place == NULL) {
            copy_message(step, message, INCOMING, message->buffer);
        }
    }
    mpj_wait();
}

static void free_message(void *value)
{
    message_t *message = value;
    g_array_unref(message->patches);
    g_free(message->buffer);
    g_free(message);
}

static void free_step(void *part)
{
    block_schedule_t *step = part;
    for (direction_t direction = OUTGOING; direction <= INCOMING; direction++) {
        g_hash_table_unref(step->message_of_peer[direction]);
        g_ptr_array_unref(step->messages[direction]);
    }
    g_array_unref(step->runs);
    g_free(step);
}

block_schedule_t *block_schedule_new(plan_t *plan, adlib_type_t type)
{
    block_schedule_t *step = g_new0(block_schedule_t, 1);
    step->size = element_size(type);
    step->runs = g_array_new(FALSE, FALSE, sizeof(run_t));
    for (direction_t direction = OUTGOING; direction <= INCOMING; direction++) {
        step->message_of_peer[direction] = g_hash_table_new_full(NULL, NULL, NULL, free_message);
        step->messages[direction] = g_ptr_array_new();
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
    stored_patch_t stored = {array->data, MAX(array->rank, 1), {step->runs->len}};
    if (array->rank == 0) {
        g_array_append_val(step->runs, ((run_t){.count = 1}));
    }
    for (int d = 0; d < stored.rank; d++) {
        long stride = array->strides[d] * (long)step->size;
        for (guint i = 0; d < array->rank && i < patch->counts[d]; i++) {
            const strip_t *strip = &patch->strips[d][i];
            run_t run = {strip->slot * stride, strip->slot_step * stride, strip->count};
            g_array_append_val(step->runs, run);
        }
        stored.firsts[d + 1] = step->runs->len;
    }
    runtime_charge(COST_BLOCK, step->runs->len - stored.firsts[0]);
    return stored;
}

void block_schedule_add(block_schedule_t *step, direction_t direction, int peer,
                        const patch_t *patch)
{
    long elements = elements_of(patch);
    if (elements == 0) {
        return;
    }
    message_t *message = message_for(step, direction, peer);
    if (message == NULL) {
        message = g_new(message_t, 1);
        *message =
            (message_t){.peer = peer, .patches = g_array_new(FALSE, FALSE, sizeof(stored_patch_t))};
        g_hash_table_insert(step->message_of_peer[direction], GINT_TO_POINTER(peer), message);
        if (peer != library_self()->rank) {
            g_ptr_array_add(step->messages[direction], message);
        }
    }
    bool may_stay_in_place = message->elements == 0 && runtime_sends_in_place();
    message->in_place = may_stay_in_place ? contiguous_start(patch) : NULL;
    message->elements += elements;
    stored_patch_t stored = store(step, patch);
    g_array_append_val(message->patches, stored);
}
