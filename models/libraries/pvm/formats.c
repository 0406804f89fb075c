/* pvm_packf and pvm_unpackf. A field is %[count][.stride][h|l|u]...{c|d|f|x|s}, where a count or a
 * stride may be a * for the next argument. Text between fields is ignored. */
#include "models/libraries/pvm/pack.h"

#include <stdlib.h>
#include <string.h>

typedef struct field {
    pvm_items_t items;
    bool is_array; /* has a count or a stride, so its argument is an address */
} field_t;

typedef union value {
    char as_char;
    short as_short;
    int as_int;
    long as_long;
    float as_float;
    double as_double;
} value_t;

/* Leaves `number` alone if the format has none here. */
static bool read_number(const char **format, va_list *args, int *number)
{
    if (**format == '*') {
        ++*format;
        *number = va_arg(*args, int);
        return true;
    }
    if (!g_ascii_isdigit(**format)) {
        return false;
    }
    long written = strtol(*format, (char **)format, 10);
    *number = (int)MIN(written, INT_MAX);
    return true;
}

/* Negative if the format names none. */
static int read_type(const char **format)
{
    size_t length = strspn(*format, "hlu");
    bool is_short = memchr(*format, 'h', length) != NULL;
    bool is_long = memchr(*format, 'l', length) != NULL;
    bool is_unsigned = memchr(*format, 'u', length) != NULL;
    *format += length;
    switch (*(*format)++) {
    case 'c':
        return PVM_BYTE;
    case 'd':
        if (is_unsigned) {
            return is_long ? PVM_ULONG : is_short ? PVM_USHORT : PVM_UINT;
        }
        return is_long ? PVM_LONG : is_short ? PVM_SHORT : PVM_INT;
    case 'f':
        return is_long ? PVM_DOUBLE : PVM_FLOAT;
    case 'x':
        return is_long ? PVM_DCPLX : PVM_CPLX;
    case 's':
        return PVM_STR;
    default:
        return -1;
    }
}

/* From its percent sign. */
static bool read_field(const char **format, va_list *args, field_t *field)
{
    ++*format;
    *field = (field_t){.items = {.count = 1, .stride = 1}};
    field->is_array = read_number(format, args, &field->items.count);
    if (**format == '.') {
        ++*format;
        field->is_array |= read_number(format, args, &field->items.stride);
    }
    field->items.type = read_type(format);
    return field->items.type >= 0;
}

static value_t take_value(int type, va_list *args)
{
    switch (type) {
    case PVM_BYTE:
        return (value_t){.as_char = (char)va_arg(*args, int)};
    case PVM_SHORT:
    case PVM_USHORT:
        return (value_t){.as_short = (short)va_arg(*args, int)};
    case PVM_LONG:
    case PVM_ULONG:
        return (value_t){.as_long = va_arg(*args, long)};
    case PVM_FLOAT:
        return (value_t){.as_float = (float)va_arg(*args, double)};
    case PVM_DOUBLE:
        return (value_t){.as_double = va_arg(*args, double)};
    default:
        return (value_t){.as_int = va_arg(*args, int)};
    }
}

/* A single real number comes by value; arrays, strings and complex numbers come by address. */
static int pack_field(field_t field, va_list *args)
{
    int type = field.items.type;
    if (field.is_array || type == PVM_STR || type == PVM_CPLX || type == PVM_DCPLX) {
        field.items.address = va_arg(*args, void *);
        return pvm_pack_items(field.items, false);
    }
    value_t value = take_value(type, args);
    return pvm_pack_items(pvm_array(&value, 1, type), true);
}

static int unpack_field(field_t field, va_list *args)
{
    field.items.address = va_arg(*args, void *);
    return pvm_unpack_items(field.items);
}

static int for_each_field(const char *format, va_list *args, int (*handle)(field_t, va_list *))
{
    int result = format != NULL ? PvmOk : PvmBadParam;
    while (result >= 0 && (format = strchr(format, '%')) != NULL) {
        field_t field;
        result = read_field(&format, args, &field) ? handle(field, args) : PvmBadParam;
    }
    return result;
}

int pvm_packf(const char *format, ...)
{
    PVM_ENTER();
    va_list args;
    va_start(args, format);
    int result = PvmOk;
    if (format != NULL && g_str_has_prefix(format, "%+")) {
        result = pvm_buffer_start_send(va_arg(args, int));
        format += strlen("%+");
    }
    result = result < 0 ? result : for_each_field(format, &args, pack_field);
    va_end(args);
    return pvm_result(result);
}

int pvm_unpackf(const char *format, ...)
{
    PVM_ENTER();
    va_list args;
    va_start(args, format);
    int result = for_each_field(format, &args, unpack_field);
    va_end(args);
    return pvm_result(result);
}
