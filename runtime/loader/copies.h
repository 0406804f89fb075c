/* Within the loader: the steps that follow the dynamic linker's work. */
#ifndef ORRERY_LOADER_COPIES_H
#define ORRERY_LOADER_COPIES_H

#include "runtime/loader/loader.h"

#define ROUND_UP(bytes, unit) (((bytes) + (unit)-1) / (unit) * (unit))

/* Sets the error, and is false. */
#define LOADER_FAIL(error, code, ...) (g_set_error(error, LOADER_ERROR, code, __VA_ARGS__), false)

/* Lists the words in which copies differ. Call it while the linked modules are still in place. */
bool fixups_list(loader_t *loader, GError **error);
void fixups_apply(const loader_t *loader, int copy);
void fixups_resolve_ifuncs(const loader_t *loader, int copy);

bool copies_map(loader_t *loader, GError **error);

/* Lists the first copies where a debugger looks for libraries. */
void debugger_announce(const loader_t *loader, const char *folder);

#endif
