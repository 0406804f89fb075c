#include "models/libraries/adlib/data_schedule.h"

#include "models/libraries/adlib/device.h"

#include <string.h>

/* The elements that pass between the caller and one peer, in one direction. */
typedef struct batch {
    int peer;
    GArray *offsets; /* in the caller's array */
    GArray *words;   /* as requests travel: each offset at the holder, and for a put its order */
    char *buffer;
} batch_t;

typedef struct placing {
    const char *value;
    long offset, order;
} placing_t;

struct data_schedule {
    adlib_array_t to, from;
    bool puts;
    adlib_operator_t op;
    GHashTable *requested; /* batches by peer, while building */
    GPtrArray *outgoing, *incoming;
    GArray *placings;
};

static size_t bytes_of(const data_schedule_t *step, const batch_t *batch)
{
    return batch->offsets->len * array_element_size(&step->to);
}

static void pick(const data_schedule_t *step, const batch_t *batch)
{
    size_t size = array_element_size(&step->from);
    for (guint i = 0; i < batch->offsets->len; i++) {
        long offset = g_array_index(batch->offsets, long, i);
        memcpy(batch->buffer + i * size, array_element(&step->from, offset), size);
    }
    plan_charge_packing(batch->offsets->len, size);
}

static void place_all(const data_schedule_t *step)
{
    adlib_type_t type = step->to.type;
    for (guint i = 0; i < step->placings->len; i++) {
        const placing_t *placing = &g_array_index(step->placings, placing_t, i);
        char *element = array_element(&step->to, placing->offset);
        if (step->op == OPERATOR_REPLACE) {
            memcpy(element, placing->value, element_size(type));
        } else {
            number_store(type, element,
                         number_combine(step->op, type, number_load(type, element),
                                        number_load(type, placing->value)));
        }
    }
    plan_charge_packing(step->placings->len, element_size(type));
    runtime_charge_arithmetic(step->op != OPERATOR_REPLACE ? step->placings->len : 0, 0);
}

static void run_step(void *part)
{
    const data_schedule_t *step = part;
    int self = library_self()->rank;
    char *own_buffer = NULL;
    for (guint i = 0; i < step->incoming->len; i++) {
        const batch_t *batch = step->incoming->pdata[i];
        if (batch->peer == self) {
            own_buffer = batch->buffer;
        } else {
            mpj_receive(batch->peer, batch->buffer, bytes_of(step, batch));
        }
    }
    for (guint i = 0; i < step->outgoing->len; i++) {
        const batch_t *batch = step->outgoing->pdata[i];
        pick(step, batch);
        if (batch->peer != self) {
            mpj_send(batch->peer, batch->buffer, bytes_of(step, batch));
        } else if (own_buffer != NULL) {
            memcpy(own_buffer, batch->buffer, bytes_of(step, batch));
        }
    }
    mpj_wait();
    place_all(step);
}

static batch_t *new_batch(int peer)
{
    batch_t *batch = g_new(batch_t, 1);
    *batch = (batch_t){peer, g_array_new(FALSE, FALSE, sizeof(long)),
                       g_array_new(FALSE, FALSE, sizeof(long)), NULL};
    return batch;
}

static void free_batch(void *data)
{
    batch_t *batch = data;
    g_array_unref(batch->offsets);
    g_clear_pointer(&batch->words, g_array_unref);
    g_free(batch->buffer);
    g_free(batch);
}

static void free_step(void *part)
{
    data_schedule_t *step = part;
    g_ptr_array_unref(step->outgoing);
    g_ptr_array_unref(step->incoming);
    g_array_unref(step->placings);
    g_free(step);
}

data_schedule_t *data_schedule_new(plan_t *plan, const adlib_array_t *to, const adlib_array_t *from,
                                   bool puts, adlib_operator_t op)
{
    data_schedule_t *step = g_new(data_schedule_t, 1);
    *step = (data_schedule_t){.to = *to,
                              .from = *from,
                              .puts = puts,
                              .op = op,
                              .requested = g_hash_table_new(NULL, NULL),
                              .outgoing = g_ptr_array_new_with_free_func(free_batch),
                              .incoming = g_ptr_array_new_with_free_func(free_batch),
                              .placings = g_array_new(FALSE, FALSE, sizeof(placing_t))};
    plan_add(plan, run_step, free_step, step);
    plan_sign_messages(plan);
    return step;
}

void data_schedule_request(data_schedule_t *step, int peer, long own_offset, long peer_offset,
                           long order)
{
    batch_t *batch = g_hash_table_lookup(step->requested, GINT_TO_POINTER(peer));
    if (batch == NULL) {
        batch = new_batch(peer);
        g_hash_table_insert(step->requested, GINT_TO_POINTER(peer), batch);
    }
    g_array_append_val(batch->offsets, own_offset);
    g_array_append_vals(batch->words, (long[]){peer_offset, order}, step->puts ? 2 : 1);
}

/* The members in turn from the caller's next, so that no peer gets all messages at once. */
static int peer_in_turn(const adlib_group_t *group, int turn)
{
    int first = team_member(group, library_self()->rank);
    first = first >= 0 ? first : library_self()->rank;
    return team_rank(group, (first + 1 + turn) % team_size(group));
}

static void send_requests(data_schedule_t *step, const adlib_group_t *holders)
{
    for (int turn = 0, size = team_size(holders); turn < size; turn++) {
        int peer = peer_in_turn(holders, turn);
        batch_t *batch = g_hash_table_lookup(step->requested, GINT_TO_POINTER(peer));
        if (batch != NULL) {
            runtime_charge(COST_REQUEST, batch->offsets->len);
            g_ptr_array_add(step->puts ? step->outgoing : step->incoming, batch);
        }
        if (peer != library_self()->rank) {
            mpj_send(peer, batch != NULL ? batch->words->data : NULL,
                     batch != NULL ? batch->words->len * sizeof(long) : 0);
        }
    }
}

/* The holder's side of a requester's batch, whose offsets are filled in once its words have come.
 */
static void expect_requests(data_schedule_t *step, int peer, GPtrArray *served)
{
    const batch_t *own = g_hash_table_lookup(step->requested, GINT_TO_POINTER(peer));
    batch_t *batch = new_batch(peer);
    if (peer != library_self()->rank) {
        size_t bytes = mpj_probe(peer);
        g_array_set_size(batch->words, (guint)(bytes / sizeof(long)));
        mpj_receive(peer, batch->words->data, bytes);
    } else if (own != NULL) {
        g_array_append_vals(batch->words, own->words->data, own->words->len);
    }
    if (batch->words->len > 0) {
        g_ptr_array_add(served, batch);
    } else {
        free_batch(batch);
    }
}

static int compare_orders(const void *a, const void *b)
{
    long gap = ((const placing_t *)a)->order - ((const placing_t *)b)->order;
    return (gap > 0) - (gap < 0);
}

static void prepare(data_schedule_t *step, batch_t *batch, bool is_incoming, bool is_served)
{
    const long *words = (const void *)batch->words->data;
    guint words_each = step->puts ? 2 : 1;
    for (guint i = 0; is_served && i < batch->words->len; i += words_each) {
        g_array_append_val(batch->offsets, words[i]);
    }
    runtime_charge(COST_REQUEST, is_served ? batch->offsets->len : 0);
    batch->buffer = g_malloc(bytes_of(step, batch));
    for (guint i = 0; is_incoming && i < batch->offsets->len; i++) {
        placing_t placing = {batch->buffer + i * array_element_size(&step->to),
                             g_array_index(batch->offsets, long, i),
                             step->puts ? words[2 * i + 1] : 0};
        g_array_append_val(step->placings, placing);
    }
    g_clear_pointer(&batch->words, g_array_unref);
}

void data_schedule_exchange(data_schedule_t *step)
{
    const adlib_array_t *requesting = step->puts ? &step->from : &step->to;
    const adlib_array_t *holding = step->puts ? &step->to : &step->from;
    if (requesting->data != NULL) {
        send_requests(step, &holding->group);
    }
    int requesters = holding->data != NULL ? team_size(&requesting->group) : 0;
    for (int turn = 0; turn < requesters; turn++) {
        expect_requests(step, peer_in_turn(&requesting->group, turn),
                        step->puts ? step->incoming : step->outgoing);
    }
    mpj_wait();
    g_clear_pointer(&step->requested, g_hash_table_unref);
    for (guint i = 0; i < step->outgoing->len; i++) {
        prepare(step, step->outgoing->pdata[i], false, !step->puts);
    }
    for (guint i = 0; i < step->incoming->len; i++) {
        prepare(step, step->incoming->pdata[i], true, step->puts);
    }
    if (step->puts) {
        g_array_sort(step->placings, compare_orders);
    }
}
