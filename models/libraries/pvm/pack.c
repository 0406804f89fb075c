/* Packing into the active send buffer, and unpacking from the active receive buffer. Each array or
 * string costs pvm.pack_time, and then what encoding.c says. */
#include "models/libraries/pvm/pack.h"

#include <string.h>

static int pack(pvm_items_t items, bool may_not_last)
{
    if (pvm_self()->send_buffer == NULL) {
        return PvmNoBuf;
    }
    pvm_buffer_charge_call(pvm_self()->send_buffer, true);
    return pvm_buffer_pack(pvm_self()->send_buffer, items, may_not_last);
}

static int unpack(pvm_items_t items)
{
    if (pvm_self()->receive_buffer == NULL) {
        return PvmNoBuf;
    }
    pvm_buffer_charge_call(pvm_self()->receive_buffer, false);
    return pvm_buffer_unpack(pvm_self()->receive_buffer, items);
}

#define DEFINE_PACKING(name, item_t, type)                                                         \
    int pvm_pk##name(const item_t *items, int count, int stride)                                   \
    {                                                                                              \
        PVM_ENTER();                                                                               \
        return pvm_result(pack((pvm_items_t){(void *)items, count, stride, type}, false));         \
    }                                                                                              \
    int pvm_upk##name(item_t *items, int count, int stride)                                        \
    {                                                                                              \
        PVM_ENTER();                                                                               \
        return pvm_result(unpack((pvm_items_t){items, count, stride, type}));                      \
    }

DEFINE_PACKING(byte, char, PVM_BYTE)
DEFINE_PACKING(short, short, PVM_SHORT)
DEFINE_PACKING(ushort, unsigned short, PVM_USHORT)
DEFINE_PACKING(int, int, PVM_INT)
DEFINE_PACKING(uint, unsigned, PVM_UINT)
DEFINE_PACKING(long, long, PVM_LONG)
DEFINE_PACKING(ulong, unsigned long, PVM_ULONG)
DEFINE_PACKING(float, float, PVM_FLOAT)
DEFINE_PACKING(double, double, PVM_DOUBLE)
DEFINE_PACKING(cplx, float, PVM_CPLX)
DEFINE_PACKING(dcplx, double, PVM_DCPLX)

/* A string is its length, counting the final zero, and then that many bytes. */
static int pack_string(const char *text)
{
    if (text == NULL) {
        return PvmBadParam;
    }
    int length = (int)strnlen(text, INT_MAX - 1) + 1;
    int result = pack(pvm_array(&length, 1, PVM_INT), true);
    return result < 0
               ? result
               : pvm_buffer_pack(pvm_self()->send_buffer, pvm_array(text, length, PVM_STR), true);
}

static int unpack_string(char *text)
{
    int length = 0;
    int result = text != NULL ? unpack(pvm_array(&length, 1, PVM_INT)) : PvmBadParam;
    if (result < 0) {
        return result;
    }
    pvm_buffer_t *buffer = pvm_self()->receive_buffer;
    if (length < 1 || (size_t)length > buffer->body->len - buffer->unpacked) {
        return length < 1 ? PvmBadMsg : PvmNoData; /* something else was packed here */
    }
    return pvm_buffer_unpack(buffer, pvm_array(text, length, PVM_STR));
}

int pvm_pkstr(const char *text)
{
    PVM_ENTER();
    return pvm_result(pack_string(text));
}

int pvm_upkstr(char *text)
{
    PVM_ENTER();
    return pvm_result(unpack_string(text));
}

int pvm_pack_items(pvm_items_t items, bool may_not_last)
{
    return items.type == PVM_STR ? pack_string(items.address) : pack(items, may_not_last);
}

int pvm_unpack_items(pvm_items_t items)
{
    return items.type == PVM_STR ? unpack_string(items.address) : unpack(items);
}
