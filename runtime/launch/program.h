/* Runs the program as each rank. Rank n has copy n of it; see runtime/loader/loader.h. */
#pragma once

#include "models/libraries/shmem/shmem_layer.h"
#include "runtime/loader/loader.h"

/* NULL until the copies exist, and for a built-in program. */
extern const loader_t *program_loader;

/* Which rank's copy the address is in, if any. */
location_t program_locate(const void *address);

/* Without a scratch folder, all ranks share the program, which must have no mutable globals. */
void program_prepare(const char *path, const char *scratch_folder);

/* Whether the program, or a library of which each rank has a copy, calls that function. */
bool program_imports(const char *symbol);

__attribute__((noreturn)) void program_run(char **argv);

/* The memory of every rank's copy. */
void program_list_segments(segment_sink_t add);

/* As in "solver+0x1234 in step", which addr2line can follow. It is valid until the next call. */
const char *program_describe(const void *address);
