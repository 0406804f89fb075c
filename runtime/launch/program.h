/* Runs a program as each rank. Its nth rank has copy n of it; see runtime/loader/loader.h. */
#pragma once

#include "models/libraries/shmem/shmem_layer.h"
#include "runtime/loader/loader.h"

/* Takes the launcher's arguments. Without a scratch folder, all ranks share the program, which
 * must have no mutable globals. */
void program_prepare(char **words, const char *scratch_folder);

const char *program_scratch_folder(void);

/* Whether a program, or a library of which each rank has a copy, calls that function. */
bool program_imports(const char *symbol);

__attribute__((noreturn)) void program_run(void);

/* Around a change of the running rank. Each program has its environment, and each copy has its
 * share of the C library's variables. */
void program_leave(void);
void program_enter(int rank);

/* Whether programs differ in their environments. */
bool program_has_own_variables(void);

/* The running rank's copy of its program, or else rank 0's. */
location_t program_running(void);

/* Links a program, or a library that it opens. */
bool program_link(loader_t *loader, int copies, GError **error);
G_NORETURN void program_fail_to_load(const char *path, const GError *error);

/* Relocates and constructs the running rank's copy, and those that it uses, unless that is done. */
void program_start_copy(const loader_t *loader);

/* The memory of every rank's copy. There is none to list if they run several programs. */
void program_list_segments(segment_sink_t add);

/* As in "solver+0x1234 in step", which addr2line can follow. It is valid until the next call. */
const char *program_describe(const void *address);
