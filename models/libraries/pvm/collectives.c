/* PVM's collectives are linear. The root deals with the other members one after another, in
 * messages that carry the program's tag, and nobody waits for the end.
 *
 *   each caller:     one round trip to the server, unless the group is frozen
 *   bcast:           root  ------>  each of the others; they call a receive
 *   scatter:         root packs a block  ------>  its member unpacks it, for each in turn
 *   gather, reduce:  each of the others packs  ------>  root unpacks, and combines, by instance
 *
 * With p members, the root pays p - 1 times for its side of a message, and a scatter or gather
 * copies the root's own block too. Blocks travel in the default encoding, but longs travel raw,
 * since XDR would refuse the large ones. */
#include "models/libraries/pvm/groups.h"
#include "models/libraries/pvm/receive.h"
#include "models/libraries/pvm/send.h"
#include "models/libraries/pvm/wire.h"

typedef struct collective {
    pvm_members_t *members;
    pvm_occasion_t occasion;
    int instance, root, tag;
    int count, type;
} collective_t;

static void clear_collective(collective_t *collective)
{
    g_clear_pointer(&collective->members, g_rc_box_release);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(collective_t, clear_collective)

/* PVM passes over a member that gave its block and left before the root came. The result is then
 * wrong with no error, so the user is told. */
static void note_deserters(const collective_t *collective)
{
    for (const GList *link = pvm_self()->arrived.head; link != NULL; link = link->next) {
        const pvm_buffer_t *message = link->data;
        if (message->occasion.group == collective->occasion.group &&
            message->occasion.size > collective->occasion.size && message->tag == collective->tag &&
            pvm_members_instance(collective->members, message->source) < 0) {
            pvm_note("t%x left the group '%s' before the root came, so its block is not counted; "
                     "freeze the group, or call pvm_barrier before leaving",
                     (unsigned)message->source, g_quark_to_string(message->occasion.group));
            return;
        }
    }
}

/* `own` is the block that every member has. */
static int begin(collective_t *collective, const void *own, const char *group)
{
    if (collective->count < 1 || collective->tag < 0 ||
        !pvm_items_are_valid(pvm_array(own, collective->count, collective->type))) {
        return PvmBadParam;
    }
    int result = pvm_group_look_up(group, collective->root, &collective->members);
    if (result < 0) {
        return result;
    }
    collective->instance = pvm_members_instance(collective->members, pvm_self()->tid);
    collective->occasion = (pvm_occasion_t){g_quark_from_string(group), result};
    if (collective->instance == collective->root && !collective->members->is_frozen) {
        note_deserters(collective);
    }
    if (collective->instance < 0) {
        return PvmNotInGroup;
    }
    return pvm_members_tid(collective->members, collective->root) > 0 ? PvmOk : PvmNoInst;
}

/* The root of a scatter or gather needs an array, and a member for each of its blocks. */
static int check_root(const collective_t *collective, const void *array)
{
    if (array == NULL) {
        return PvmBadParam;
    }
    return collective->members->size == collective->members->length ? PvmOk : PvmNoInst;
}

static size_t block_bytes(const collective_t *collective)
{
    return (size_t)collective->count * pvm_type_bytes(collective->type);
}

static int send_block(const collective_t *collective, const void *block, int instance)
{
    bool is_long = collective->type == PVM_LONG || collective->type == PVM_ULONG;
    g_autoptr(pvm_buffer_t) buffer =
        pvm_buffer_new(is_long ? PvmDataRaw : PvmDataDefault, pvm_self()->tid);
    buffer->occasion = collective->occasion;
    pvm_buffer_charge_call(buffer, true);
    int result =
        pvm_buffer_pack(buffer, pvm_array(block, collective->count, collective->type), false);
    if (result == PvmOk) {
        pvm_wire_send(buffer, &collective->members->tids[instance], 1, collective->tag);
    }
    return result;
}

static int receive_block(const collective_t *collective, void *block, int instance)
{
    g_autoptr(pvm_buffer_t) message =
        pvm_receive_block(collective->members->tids[instance], collective->tag);
    pvm_buffer_charge_call(message, false);
    return pvm_buffer_unpack(message, pvm_array(block, collective->count, collective->type));
}

int pvm_bcast(const char *group, int tag)
{
    PVM_ENTER();
    g_autoptr(pvm_members_t) members = NULL;
    int result = pvm_group_look_up(group, PVM_LIST_FOR_ANYBODY, &members);
    return result < 0 ? pvm_quiet_result(result)
                      : pvm_result(pvm_multicast(members->tids, members->length, tag));
}

int pvm_scatter(void *result, const void *data, int count, int type, int tag, const char *group,
                int root)
{
    PVM_ENTER();
    g_auto(collective_t) scatter = {.root = root, .tag = tag, .count = count, .type = type};
    int code = begin(&scatter, result, group);
    if (code < 0 || scatter.instance != root) {
        return pvm_result(code < 0 ? code : receive_block(&scatter, result, root));
    }
    code = check_root(&scatter, data);
    size_t bytes = block_bytes(&scatter);
    for (int i = 0; code == PvmOk && i < scatter.members->length; i++) {
        code = i != root ? send_block(&scatter, (const char *)data + (size_t)i * bytes, i) : PvmOk;
    }
    if (code == PvmOk) { /* last, since the result may lie over the data */
        memory_copy(result, (const char *)data + (size_t)root * bytes, bytes);
    }
    return pvm_result(code);
}

int pvm_gather(void *result, const void *data, int count, int type, int tag, const char *group,
               int root)
{
    PVM_ENTER();
    g_auto(collective_t) gather = {.root = root, .tag = tag, .count = count, .type = type};
    int code = begin(&gather, data, group);
    if (code < 0 || gather.instance != root) {
        return pvm_result(code < 0 ? code : send_block(&gather, data, root));
    }
    code = check_root(&gather, result);
    size_t bytes = block_bytes(&gather);
    if (code == PvmOk) {
        memory_copy((char *)result + (size_t)root * bytes, data, bytes);
    }
    for (int i = 0; code == PvmOk && i < gather.members->length; i++) {
        code = i != root ? receive_block(&gather, (char *)result + (size_t)i * bytes, i) : PvmOk;
    }
    return pvm_result(code);
}

typedef void reduction_t(int *type, void *x, void *y, int *count, int *info);

/* The function is the program's code, and is charged as such. */
static int combine(const collective_t *reduce, reduction_t *function, void *data, void *other)
{
    int type = reduce->type, count = reduce->count, info = PvmOk;
    cpu_resume(true);
    function(&type, data, other, &count, &info);
    cpu_pause();
    return MIN(info, PvmOk);
}

int pvm_reduce(reduction_t *function, void *data, int count, int type, int tag, const char *group,
               int root)
{
    PVM_ENTER();
    g_auto(collective_t) reduce = {.root = root, .tag = tag, .count = count, .type = type};
    int code = function != NULL ? begin(&reduce, data, group) : PvmBadParam;
    if (code < 0 || reduce.instance != root) {
        return pvm_result(code < 0 ? code : send_block(&reduce, data, root));
    }
    g_autofree void *other = g_malloc(block_bytes(&reduce));
    /* Even after an error it takes every block, so that none is left for a later receive. */
    for (int i = 0; i < reduce.members->length; i++) {
        if (i != root && reduce.members->tids[i] != 0) {
            int received = receive_block(&reduce, other, i);
            code = code < 0 ? code : received;
            code = code < 0 ? code : combine(&reduce, function, data, other);
        }
    }
    return pvm_result(code);
}
