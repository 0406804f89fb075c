/* Thread-local variables and thread keys for copies. The C library has no module ID for a copy, and
 * only 1,024 keys, of which each OpenMP runtime takes two. */
#ifndef ORRERY_LOADER_TLS_H
#define ORRERY_LOADER_TLS_H

#include "runtime/loader/loader.h"
#include "runtime/x86_64/abi.h"

/* Gives each module of each copy an ID, and static TLS if its variables need that. */
bool tls_reserve(loader_t *loader, const char *folder, GError **error);

/* Fills in a relocated copy's static TLS, for this thread and for those that start later. */
void tls_start(const loader_t *loader, int copy);

/* From the thread pointer. */
ptrdiff_t tls_static_offset(const loader_t *loader, int copy, const module_t *module);

/* In place of __tls_get_addr(). */
void *tls_find(tls_index_t *index);

extern const replacement_t tls_replacements[];

#endif
