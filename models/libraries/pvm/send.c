/* The calls that send. A multicast is one send after another, in order of tid; pvm_psend is an
 * in-place send that needs no packing call. wire.c has the costs. */
#include "models/libraries/pvm/send.h"

#include "models/libraries/pvm/wire.h"

#include <stdlib.h>

int pvm_send(int tid, int tag)
{
    PVM_ENTER();
    if (tid <= 0 || tag < 0) {
        return pvm_result(PvmBadParam);
    }
    if (pvm_self()->send_buffer == NULL) {
        return pvm_result(PvmNoBuf);
    }
    pvm_wire_send(pvm_self()->send_buffer, &tid, 1, tag);
    return PvmOk;
}

int pvm_psend(int tid, int tag, const void *items, int count, int type)
{
    PVM_ENTER();
    g_autoptr(pvm_buffer_t) buffer = pvm_buffer_new(PvmDataInPlace, pvm_self()->tid);
    int result = tid > 0 && tag >= 0 ? pvm_buffer_pack(buffer, pvm_array(items, count, type), false)
                                     : PvmBadParam;
    if (result == PvmOk) {
        pvm_wire_send(buffer, &tid, 1, tag);
    }
    return pvm_result(result);
}

static int compare_tids(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

int pvm_multicast(const int *tids, int count, int tag)
{
    if (tag < 0) {
        return PvmBadParam;
    }
    if (pvm_self()->send_buffer == NULL) {
        return PvmNoBuf;
    }
    if (count == 0) {
        return PvmOk;
    }
    g_autofree int *targets = g_memdup2(tids, (size_t)count * sizeof *tids);
    qsort(targets, (size_t)count, sizeof *targets, compare_tids);
    int kept = 0;
    for (int i = 0, previous = 0; i < count; previous = targets[i++]) {
        if (targets[i] != previous && targets[i] != pvm_self()->tid) {
            targets[kept++] = targets[i];
        }
    }
    pvm_wire_send(pvm_self()->send_buffer, targets, kept, tag);
    return PvmOk;
}

int pvm_mcast(const int *tids, int count, int tag)
{
    PVM_ENTER();
    bool is_valid = count == 0 || (count > 0 && tids != NULL);
    for (int i = 0; is_valid && i < count; i++) {
        is_valid = tids[i] > 0;
    }
    return pvm_result(is_valid ? pvm_multicast(tids, count, tag) : PvmBadParam);
}
