#include "runner/job/stacks.h"

#include "support/arena.h"
#include "support/list.h"

#include <string.h>

const stack_entry_t stack_table[] = {
#define STACK(name, device, help) {name, help},
#include "runner/job/stacks.def"
#undef STACK
    {NULL, NULL}};

const stack_entry_t *stack_find(const char *name, place_t place, GError **error)
{
    for (const stack_entry_t *stack = stack_table; stack->name != NULL; stack++) {
        if (g_ascii_strcasecmp(stack->name, name) == 0) {
            return stack;
        }
    }
    GPtrArray *names = names_from((const char *const[]){STACK_NATIVE, NULL});
    for (const stack_entry_t *stack = stack_table; stack->name != NULL; stack++) {
        list_add(names, stack->name);
    }
    error_set(error, place, "unknown stack '%s'; %s", name, names_suggest(names, name));
    return NULL;
}

bool stack_is_smpi(const stack_entry_t *stack)
{
    return strcmp(stack->name, "smpi") == 0;
}

bool stack_is_shmem(const stack_entry_t *stack)
{
    return strcmp(stack->name, STACK_SHMEM) == 0;
}
