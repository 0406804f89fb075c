/* The predefined functions of pvm_reduce. Each item costs one operation. */
#include "models/libraries/pvm/task.h"

#include <complex.h>

typedef enum operator_kind {
    SUM,
    PRODUCT,
    MAXIMUM,
    MINIMUM
} operator_kind_t;

/* `arithmetic_t` lets integers wrap round, and `order` is what the extremes compare. */
#define DEFINE_COMBINER(name, item_t, arithmetic_t, order)                                         \
    static void combine_##name(operator_kind_t kind, void *into, const void *from, int count)      \
    {                                                                                              \
        item_t *x = into;                                                                          \
        const item_t *y = from;                                                                    \
        for (int i = 0; i < count; i++) {                                                          \
            if (kind == SUM) {                                                                     \
                x[i] = (item_t)((arithmetic_t)x[i] + (arithmetic_t)y[i]);                          \
            } else if (kind == PRODUCT) {                                                          \
                x[i] = (item_t)((arithmetic_t)x[i] * (arithmetic_t)y[i]);                          \
            } else if (kind == MAXIMUM ? order(y[i]) > order(x[i]) : order(y[i]) < order(x[i])) {  \
                x[i] = y[i];                                                                       \
            }                                                                                      \
        }                                                                                          \
    }

#define VALUE(item) (item)

DEFINE_COMBINER(byte, char, unsigned, VALUE)
DEFINE_COMBINER(short, short, unsigned, VALUE)
DEFINE_COMBINER(ushort, unsigned short, unsigned, VALUE)
DEFINE_COMBINER(int, int, unsigned, VALUE)
DEFINE_COMBINER(uint, unsigned, unsigned, VALUE)
DEFINE_COMBINER(long, long, unsigned long, VALUE)
DEFINE_COMBINER(ulong, unsigned long, unsigned long, VALUE)
DEFINE_COMBINER(float, float, float, VALUE)
DEFINE_COMBINER(double, double, double, VALUE)
DEFINE_COMBINER(cplx, float complex, float complex, cabsf)
DEFINE_COMBINER(dcplx, double complex, double complex, cabs)

static int apply(operator_kind_t kind, int type, void *x, const void *y, int count)
{
    static void (*const combiners[])(operator_kind_t, void *, const void *, int) = {
        [PVM_BYTE] = combine_byte,     [PVM_SHORT] = combine_short, [PVM_USHORT] = combine_ushort,
        [PVM_INT] = combine_int,       [PVM_UINT] = combine_uint,   [PVM_LONG] = combine_long,
        [PVM_ULONG] = combine_ulong,   [PVM_FLOAT] = combine_float, [PVM_CPLX] = combine_cplx,
        [PVM_DOUBLE] = combine_double, [PVM_DCPLX] = combine_dcplx};
    if (type < PVM_BYTE || type >= (int)G_N_ELEMENTS(combiners) ||
        (type == PVM_BYTE && (kind == SUM || kind == PRODUCT))) {
        return PvmBadParam;
    }
    combiners[type](kind, x, y, count);
    cpu_charge(count, 0);
    return PvmOk;
}

#define DEFINE_OPERATOR(name, kind)                                                                \
    void name(int *type, void *x, void *y, int *count, int *info)                                  \
    {                                                                                              \
        PVM_ENTER();                                                                               \
        pvm_give(info, apply(kind, *type, x, y, *count));                                          \
    }

DEFINE_OPERATOR(PvmSum, SUM)
DEFINE_OPERATOR(PvmProduct, PRODUCT)
DEFINE_OPERATOR(PvmMax, MAXIMUM)
DEFINE_OPERATOR(PvmMin, MINIMUM)
