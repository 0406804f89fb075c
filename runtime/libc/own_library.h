/* Each rank of a user's program has a copy of the C library. These fit it to the emulator. */
#pragma once

#include "runtime/loader/loader.h"

/* What a rank's copies use in place of the C library's and the dynamic linker's symbols. */
const replacement_t *own_library_replacements(void);

/* Looks up what RANKS_OWN() may ask of a program that has been linked. */
void own_library_add_program(const loader_t *program);
void *own_library_find(const char *symbol);

/* The running rank's, before its constructors run. */
void own_library_start(char *output_buffer);

/* Writes out what each rank's streams still hold, without running any of its code. */
void own_library_flush_all(void);

/* linker.c: the calls that ask the dynamic linker, and the same for the C library's own use. */
extern const replacement_t linker_replacements[];
extern void (*const linker_hooks[])(void);
