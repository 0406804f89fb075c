/* The raw and in-place encodings keep items as they are in memory. The default one is XDR (RFC
 * 4506): each number takes four bytes, or eight if it is a double, with the high byte first, and a
 * run of bytes is padded to a multiple of four.
 *
 * Encoding or decoding n bytes of a message costs n / node.copy_bandwidth, and for XDR numbers
 * n / pvm.xdr_bandwidth more. */
#include "models/libraries/pvm/encoding.h"

#include "models/hardware/node/blank.h"
#include "models/libraries/pvm/task.h"

#include <string.h>

enum {
    XDR_UNIT = 4
};

typedef struct layout {
    size_t scalars; /* two in a complex number */
    size_t scalar_bytes, xdr_bytes;
    bool is_signed;
} layout_t;

static const layout_t layouts[] = {[PVM_STR] = {1, 1, 1, false},
                                   [PVM_BYTE] = {1, 1, 1, false},
                                   [PVM_SHORT] = {1, sizeof(short), 4, true},
                                   [PVM_INT] = {1, sizeof(int), 4, true},
                                   [PVM_FLOAT] = {1, sizeof(float), 4, false},
                                   [PVM_CPLX] = {2, sizeof(float), 4, false},
                                   [PVM_DOUBLE] = {1, sizeof(double), 8, false},
                                   [PVM_DCPLX] = {2, sizeof(double), 8, false},
                                   [PVM_LONG] = {1, sizeof(long), 4, true},
                                   [PVM_USHORT] = {1, sizeof(short), 4, false},
                                   [PVM_UINT] = {1, sizeof(int), 4, false},
                                   [PVM_ULONG] = {1, sizeof(long), 4, false}};

bool pvm_items_are_valid(pvm_items_t items)
{
    return items.type >= 0 && items.type < (int)G_N_ELEMENTS(layouts) && items.count >= 0 &&
           (items.address != NULL || items.count == 0);
}

size_t pvm_type_bytes(int type)
{
    return layouts[type].scalars * layouts[type].scalar_bytes;
}

static bool is_converted(int encoding, int type)
{
    return encoding == PvmDataDefault && pvm_type_bytes(type) > 1;
}

static size_t encoded_item_bytes(int encoding, int type)
{
    return is_converted(encoding, type) ? layouts[type].scalars * layouts[type].xdr_bytes
                                        : pvm_type_bytes(type);
}

size_t pvm_encoded_bytes(int encoding, pvm_items_t items)
{
    size_t bytes = (size_t)items.count * encoded_item_bytes(encoding, items.type);
    return encoding == PvmDataDefault ? (bytes + XDR_UNIT - 1) / XDR_UNIT * XDR_UNIT : bytes;
}

int pvm_encoded_count(int encoding, int type, size_t bytes)
{
    return (int)(bytes / encoded_item_bytes(encoding, type));
}

static unsigned char *item_at(pvm_items_t items, int index)
{
    return (unsigned char *)items.address +
           (ptrdiff_t)index * items.stride * (ptrdiff_t)pvm_type_bytes(items.type);
}

/* The number that the low `bytes` bytes of `bits` stand for. */
static uint64_t extend(uint64_t bits, size_t bytes, bool is_signed)
{
    uint64_t mask = bytes < sizeof bits ? ((uint64_t)1 << CHAR_BIT * bytes) - 1 : UINT64_MAX;
    bool is_negative = is_signed && (bits & mask) > mask / 2;
    return is_negative ? bits | ~mask : bits & mask;
}

_Static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN, "a scalar must be the low bytes of a uint64_t");

static bool encode_item(const layout_t *layout, const unsigned char *item, unsigned char *xdr)
{
    bool fits = true;
    for (size_t i = 0; i < layout->scalars; i++) {
        uint64_t number = 0;
        memcpy(&number, item + i * layout->scalar_bytes, layout->scalar_bytes);
        number = extend(number, layout->scalar_bytes, layout->is_signed);
        fits = fits && extend(number, layout->xdr_bytes, layout->is_signed) == number;
        for (size_t left = layout->xdr_bytes; left > 0; left--) {
            *xdr++ = (unsigned char)(number >> CHAR_BIT * (left - 1));
        }
    }
    return fits;
}

static void decode_item(const layout_t *layout, const unsigned char *xdr, unsigned char *item)
{
    for (size_t i = 0; i < layout->scalars; i++) {
        uint64_t number = 0;
        for (size_t left = layout->xdr_bytes; left > 0; left--) {
            number = number << CHAR_BIT | *xdr++;
        }
        number = extend(number, layout->xdr_bytes, layout->is_signed);
        memcpy(item + i * layout->scalar_bytes, &number, layout->scalar_bytes);
    }
}

bool pvm_encode(int encoding, pvm_items_t items, unsigned char *bytes)
{
    size_t step = encoded_item_bytes(encoding, items.type);
    size_t used = (size_t)items.count * step;
    bool converts = is_converted(encoding, items.type);
    memset(bytes + used, 0, pvm_encoded_bytes(encoding, items) - used);
    if (blank_contains(items.address) || (!converts && items.stride == 1)) {
        payload_move(bytes, items.address, used);
        return true;
    }
    for (int i = 0; i < items.count; i++, bytes += step) {
        if (!converts) {
            memcpy(bytes, item_at(items, i), step);
        } else if (!encode_item(&layouts[items.type], item_at(items, i), bytes)) {
            return false;
        }
    }
    return true;
}

void pvm_decode(int encoding, const unsigned char *bytes, pvm_items_t items)
{
    size_t step = encoded_item_bytes(encoding, items.type);
    bool converts = is_converted(encoding, items.type);
    if (blank_contains(items.address) || (!converts && items.stride == 1)) {
        payload_move(items.address, bytes, (size_t)items.count * step);
        return;
    }
    for (int i = 0; i < items.count; i++, bytes += step) {
        if (converts) {
            decode_item(&layouts[items.type], bytes, item_at(items, i));
        } else {
            memcpy(item_at(items, i), bytes, step);
        }
    }
}

double pvm_coding_time(int encoding, pvm_items_t items)
{
    double bytes = (double)pvm_encoded_bytes(encoding, items);
    double seconds = bytes / pvm_param(PARAM_NODE_COPY_BANDWIDTH);
    if (is_converted(encoding, items.type)) {
        seconds += bytes / pvm_param(PARAM_PVM_XDR_BANDWIDTH);
    }
    return seconds;
}
