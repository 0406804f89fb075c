/* A reduction goes in along the broadcast's tree (collectives.c): each cell combines what its
 * children send, and sends that to its parent.
 *
 *   to a root  L (M(n) + C), where C is a flop an element, or the time of the program's function
 *   to all     the same to the first cell, then a broadcast: L M(n) more
 *
 * The order of combining depends only on the grid and the root, and all get the same bits. */
#include "models/libraries/aplib/cell.h"
#include "models/libraries/aplib/collectives.h"

typedef struct reduction {
    size_t count, element_bytes;
    ap_function_t *function;
    ap_element_t element; /* these two are 0 if the function is the program's */
    ap_operator_t op;
} reduction_t;

static void combine(const reduction_t *reduction, void *result, const void *other)
{
    if (reduction->count == 0) {
        return;
    }
    if (reduction->op != 0) {
        reduction->function(result, other, reduction->count);
        cpu_charge((double)reduction->count, 0);
        return;
    }
    cpu_resume(true);
    reduction->function(result, other, reduction->count);
    cpu_pause();
}

/* Leaves in `total` the cell's own data combined with all below it. The first child's goes straight
 * there if it can, so nothing is copied. */
static void combine_children(const tree_t *tree, const reduction_t *reduction, const void *data,
                             void *total)
{
    int child = tree->count - 1;
    if (total != data) {
        message_receive(&tree->signature, tree->children[child--], total);
        combine(reduction, total, data);
    }
    g_autofree char *other = child >= 0 ? cell_scratch(tree->signature.bytes) : NULL;
    for (; child >= 0; child--) {
        message_receive(&tree->signature, tree->children[child], other);
        combine(reduction, total, other);
    }
}

static void reduce(ap_scope_t scope, int root, const void *data, void *result,
                   const reduction_t *reduction)
{
    size_t bytes = cell_bytes("count", reduction->count, reduction->element_bytes);
    tree_t tree = tree_of(scope, root == AP_ALL ? 0 : root, bytes);
    tree.signature.root = root;
    tree.signature.element = reduction->element;
    tree.signature.op = reduction->op;
    bool is_top = tree.parent == TREE_NO_PARENT;
    bool gets_result = is_top || root == AP_ALL;
    cell_check_buffer("data", data, bytes);
    cell_check_buffer("result", result, gets_result ? bytes : 0);

    g_autofree char *scratch = !gets_result && tree.count > 0 ? cell_scratch(bytes) : NULL;
    void *total = gets_result ? result : scratch;
    if (tree.count > 0) {
        combine_children(&tree, reduction, data, total);
    } else if (is_top && result != data) {
        memory_copy(result, data, bytes);
    }
    if (!is_top) {
        message_send(&tree.signature, tree.parent, tree.count > 0 ? total : data, bytes);
    }
    if (root == AP_ALL) {
        tree_broadcast(&tree, result);
    }
}

#define DEFINE_OPERATOR(name, type, expression)                                                    \
    static void name(void *result, const void *other, size_t count)                                \
    {                                                                                              \
        for (size_t i = 0; i < count; i++) {                                                       \
            type a = ((type *)result)[i];                                                          \
            type b = ((const type *)other)[i];                                                     \
            ((type *)result)[i] = (type)(expression);                                              \
        }                                                                                          \
    }

/* Integers are added as unsigned, so that an overflow wraps round. */
#define DEFINE_OPERATORS(type, sum_type)                                                           \
    DEFINE_OPERATOR(sum_##type, type, (sum_type)a + (sum_type)b)                                   \
    DEFINE_OPERATOR(max_##type, type, MAX(a, b))                                                   \
    DEFINE_OPERATOR(min_##type, type, MIN(a, b))

DEFINE_OPERATORS(int, unsigned)
DEFINE_OPERATORS(long, unsigned long)
DEFINE_OPERATORS(float, float)
DEFINE_OPERATORS(double, double)

static reduction_t built_in(size_t count, ap_element_t element, ap_operator_t op)
{
    /* In the order of the constants. */
    static const struct {
        size_t bytes;
        ap_function_t *functions[AP_MIN - AP_SUM + 1];
    } elements[] = {{sizeof(int), {sum_int, max_int, min_int}},
                    {sizeof(long), {sum_long, max_long, min_long}},
                    {sizeof(float), {sum_float, max_float, min_float}},
                    {sizeof(double), {sum_double, max_double, min_double}}};
    if (element < AP_INT || element > AP_DOUBLE) {
        cell_fail("element is %d; give AP_INT, AP_LONG, AP_FLOAT or AP_DOUBLE", (int)element);
    }
    if (op < AP_SUM || op > AP_MIN) {
        cell_fail("op is %d; give AP_SUM, AP_MAX or AP_MIN", (int)op);
    }
    return (reduction_t){count, elements[element - AP_INT].bytes,
                         elements[element - AP_INT].functions[op - AP_SUM], element, op};
}

void ap_reduce(ap_scope_t scope, int root, const void *data, void *result, size_t count,
               ap_element_t element, ap_operator_t op)
{
    CELL_ENTER();
    reduction_t reduction = built_in(count, element, op);
    reduce(scope, root, data, result, &reduction);
}

void ap_reduce_with(ap_scope_t scope, int root, const void *data, void *result, size_t count,
                    size_t element_bytes, ap_function_t *function)
{
    CELL_ENTER();
    if (function == NULL) {
        cell_fail("function is a null pointer");
    }
    reduce(scope, root, data, result,
           &(reduction_t){.count = count, .element_bytes = element_bytes, .function = function});
}

#define DEFINE_SCALAR(type, element)                                                               \
    type ap_reduce_##type(ap_scope_t scope, ap_operator_t op, type value)                          \
    {                                                                                              \
        CELL_ENTER();                                                                              \
        reduction_t reduction = built_in(1, element, op);                                          \
        reduce(scope, AP_ALL, &value, &value, &reduction);                                         \
        return value;                                                                              \
    }

DEFINE_SCALAR(int, AP_INT)
DEFINE_SCALAR(long, AP_LONG)
DEFINE_SCALAR(float, AP_FLOAT)
DEFINE_SCALAR(double, AP_DOUBLE)
