/* What the runs' computation waited for. */
#include "reports/account/account.h"
#include "study/section.h"
#include "support/arena.h"
#include "support/list.h"

const char *const account_compute_names[] = {"core",        "cache", "memory", "others' traffic",
                                             "shared core", NULL};

const char account_compute_method[] =
    "Core is the time that it would take if every access hit the first cache. Cache and memory are "
    "the further waits of a rank that has the memory to itself. Others' traffic is the wait behind "
    "the bytes of other ranks and of the NIC, and shared core the turns of other ranks on its "
    "core.";

size_t account_compute_parts_shown(const account_t *account)
{
    if (account->compute == NULL) {
        return 0;
    }
    return ACCOUNT_COMPUTE_PARTS - (account->compute->at[ACCOUNT_COMPUTE_PARTS - 1] == 0);
}

grid_t *account_tabulate_compute(const study_t *study, const GPtrArray *results,
                                 const GPtrArray *keys)
{
    size_t parts = 0;
    LIST_FOR_EACH (const result_t, result, results) {
        parts = MAX(parts, account_compute_parts_shown(result->account));
    }
    if (parts == 0) {
        return NULL;
    }
    grid_t *grid = grid_new();
    GPtrArray *header = grid_add_row(grid, "run", NULL);
    list_extend(header, keys);
    list_add(header, "compute");
    for (size_t part = 0; part < parts; part++) {
        list_add(header, account_compute_names[part]);
    }
    LIST_FOR_EACH (const result_t, result, results) {
        const account_t *account = result->account;
        if (account->compute == NULL) {
            continue;
        }
        double whole = account->parts->at[0];
        GPtrArray *row = grid_add_row(grid, arena_printf("%d", result->id), NULL);
        study_add_cells(row, study, result, keys);
        list_add(row, units_format_time(whole));
        for (size_t part = 0; part < parts; part++) {
            list_add(row, arena_printf("%.1f%%", 100 * account->compute->at[part] / whole));
        }
    }
    return grid;
}
