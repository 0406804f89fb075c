#include "models/libraries/adlib/numbers.h"

#include <math.h>

static const char *const operator_names[] = {"ADLIB_SUM",    "ADLIB_PRODUCT", "ADLIB_MAXVAL",
                                             "ADLIB_MINVAL", "ADLIB_ANY",     "ADLIB_ALL",
                                             "ADLIB_COUNT",  "ADLIB_MAXLOC",  "ADLIB_MINLOC"};

const char *element_name(adlib_type_t type)
{
    static const char *const names[] = {"ADLIB_BOOL", "ADLIB_BYTE",  "ADLIB_SHORT", "ADLIB_INT",
                                        "ADLIB_LONG", "ADLIB_FLOAT", "ADLIB_DOUBLE"};
    if (type < 0) {
        return names[type - ADLIB_BOOL];
    }
    g_autofree char *name = g_strdup_printf("a type of %ld bytes", type);
    return g_intern_string(name);
}

number_t number_load(adlib_type_t type, const void *element)
{
    switch (type) {
    case ADLIB_DOUBLE:
        return (number_t){.real = *(const double *)element};
    case ADLIB_FLOAT:
        return (number_t){.real = *(const float *)element};
    case ADLIB_LONG:
        return (number_t){*(const long *)element};
    case ADLIB_INT:
        return (number_t){*(const int *)element};
    case ADLIB_SHORT:
        return (number_t){*(const short *)element};
    case ADLIB_BYTE:
        return (number_t){(long)*(const signed char *)element};
    default:
        return (number_t){*(const char *)element != 0};
    }
}

void number_store(adlib_type_t type, void *element, number_t number)
{
    switch (type) {
    case ADLIB_DOUBLE:
        *(double *)element = number.real;
        break;
    case ADLIB_FLOAT:
        *(float *)element = (float)number.real;
        break;
    case ADLIB_LONG:
        *(long *)element = number.integer;
        break;
    case ADLIB_INT:
        *(int *)element = (int)number.integer;
        break;
    case ADLIB_SHORT:
        *(short *)element = (short)number.integer;
        break;
    default:
        *(signed char *)element = (signed char)number.integer;
    }
}

double number_as_real(adlib_type_t type, number_t number)
{
    return element_is_real(type) ? number.real : (double)number.integer;
}

void operator_check(adlib_operator_t op, adlib_operator_t first, adlib_operator_t last,
                    const adlib_array_t *array, const char *name)
{
    bool is_operator = op >= ADLIB_SUM && op <= ADLIB_MINLOC;
    DEMAND(op >= first && op <= last, "op is %s; give one from %s to %s",
           is_operator ? operator_names[op - ADLIB_SUM] : "no operator",
           operator_names[first - ADLIB_SUM], operator_names[last - ADLIB_SUM]);
    bool is_logical = op == ADLIB_ANY || op == ADLIB_ALL || op == ADLIB_COUNT;
    DEMAND(array->type < 0 && is_logical == (array->type == ADLIB_BOOL),
           "%s is of %s, but %s needs %s", name, element_name(array->type),
           operator_names[op - ADLIB_SUM], is_logical ? "ADLIB_BOOL" : "a type of number");
}

static bool seeks_greatest(adlib_operator_t op)
{
    return op == ADLIB_MAXVAL || op == ADLIB_MAXLOC;
}

static bool seeks_extreme(adlib_operator_t op)
{
    return seeks_greatest(op) || op == ADLIB_MINVAL || op == ADLIB_MINLOC;
}

number_t number_identity(adlib_operator_t op, adlib_type_t type)
{
    if (!seeks_extreme(op)) {
        long neutral = op == ADLIB_PRODUCT || op == ADLIB_ALL;
        return element_is_real(type) ? (number_t){.real = (double)neutral} : (number_t){neutral};
    }
    if (element_is_real(type)) {
        return (number_t){.real = seeks_greatest(op) ? -INFINITY : INFINITY};
    }
    long greatest = LONG_MAX >> CHAR_BIT * (sizeof(long) - element_size(type));
    return (number_t){seeks_greatest(op) ? -greatest - 1 : greatest};
}

bool number_beats(adlib_operator_t op, adlib_type_t type, number_t a, number_t b)
{
    if (!element_is_real(type)) {
        return seeks_greatest(op) ? a.integer > b.integer : a.integer < b.integer;
    }
    return !isnan(b.real) && !(seeks_greatest(op) ? a.real <= b.real : a.real >= b.real);
}

number_t number_combine(adlib_operator_t op, adlib_type_t type, number_t a, number_t b)
{
    if (seeks_extreme(op)) {
        return number_beats(op, type, b, a) ? b : a;
    }
    bool multiplies = op == ADLIB_PRODUCT || op == ADLIB_ALL;
    if (element_is_real(type)) {
        return (number_t){.real = multiplies ? a.real * b.real : a.real + b.real};
    }
    unsigned long x = (unsigned long)a.integer;
    unsigned long y = (unsigned long)b.integer;
    return (number_t){(long)(multiplies ? x * y : op == ADLIB_ANY ? x | y : x + y)};
}
