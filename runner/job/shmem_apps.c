#include "runner/job/shmem_apps.h"

#include "support/arena.h"
#include "support/list.h"

#include <string.h>

typedef struct shmem_app {
    const char *name;
    bool lacks_mpi;
    const char *operations; /* NULL for all */
} shmem_app_t;

static const shmem_app_t shmem_apps[] = {
#include "smpi_apps/shmem/twins.def"
};

static const shmem_app_t *find(const app_t *app)
{
    for (size_t i = 0; i < G_N_ELEMENTS(shmem_apps); i++) {
        if (strcmp(shmem_apps[i].name, app->name) == 0) {
            return &shmem_apps[i];
        }
    }
    return NULL;
}

bool app_is_only_for_shmem(const app_t *app)
{
    return find(app) != NULL && find(app)->lacks_mpi;
}

bool app_check_stack(const app_t *app, const stack_entry_t *stack, place_t place, GError **error)
{
    if (!stack_is_shmem(stack)) {
        return !app_is_only_for_shmem(app) ||
               FAIL_AT(error, place, "%s is a SHMEM program; run it on the shmem stack, not on %s",
                       app->name, stack->name);
    }
    if (find(app) != NULL) {
        return true;
    }
    GPtrArray *names = arena_list();
    for (size_t i = 0; i < G_N_ELEMENTS(shmem_apps); i++) {
        list_add(names, shmem_apps[i].name);
    }
    return FAIL_AT(error, place,
                   "%s needs MPI, which the shmem stack lacks; run it on mpi-shmem, or choose one "
                   "of %s",
                   app->name, names_join(names, ", "));
}

bool app_check_setting(const app_t *app, const stack_entry_t *stack, const char *name,
                       const char *value, place_t place, GError **error)
{
    if (!stack_is_shmem(stack) || strcmp(name, "op") != 0 || find(app)->operations == NULL) {
        return true;
    }
    g_auto(GStrv) words = g_strsplit(find(app)->operations, "|", -1);
    GPtrArray *operations = names_from((const char *const *)words);
    return names_contain(operations, value) ||
           FAIL_AT(error, place,
                   "op: the shmem stack has no %s; run it on mpi-shmem, or choose one of %s", value,
                   names_join(operations, ", "));
}
