#include "config/catalog/stacks.h"

#include "support/list.h"

const stack_entry_t stack_table[] = {
#define STACK(name, interface, device, library, help) {name, INTERFACE_##interface, help, NULL},
#include "config/catalog/stacks.def"
#undef STACK
    {NULL, INTERFACE_MPI, NULL, NULL}};

GPtrArray *stack_names(void)
{
    GPtrArray *names = NAMES(STACK_NATIVE);
    for (const stack_entry_t *stack = stack_table; stack->name != NULL; stack++) {
        list_add(names, stack->name);
    }
    return names;
}

const stack_entry_t *stack_find(const char *name, place_t place, GError **error)
{
    for (const stack_entry_t *stack = stack_table; stack->name != NULL; stack++) {
        if (g_ascii_strcasecmp(stack->name, name) == 0) {
            return stack;
        }
    }
    return FAIL_NULL(error, place, "unknown stack '%s'; %s (or give the path of your own device)",
                     name, names_suggest(stack_names(), name));
}

const stack_entry_t *stack_offering(interface_t interface)
{
    const stack_entry_t *last = NULL;
    for (const stack_entry_t *stack = stack_table; stack->name != NULL; stack++) {
        last = stack->interface == interface ? stack : last;
    }
    return last;
}

bool stack_is_smpi(const stack_entry_t *stack)
{
    return stack->interface == INTERFACE_SMPI;
}

bool stack_has_threads(const stack_entry_t *stack)
{
    return !stack_is_smpi(stack) && stack->interface != INTERFACE_OPENMP;
}

const char *interface_title(interface_t interface)
{
    static const char *const titles[] = {
        [INTERFACE_MPI] = "MPI", [INTERFACE_SMPI] = "MPI",    [INTERFACE_SHMEM] = "SHMEM",
        [INTERFACE_PVM] = "PVM", [INTERFACE_APLIB] = "APlib", [INTERFACE_OPENMP] = "OpenMP"};
    return titles[interface];
}
