/* Which MPI a binary was built for. liborrery has MPICH's ABI, and stands in for its libraries. */
#pragma once

#include "support/elf_image.h"

#include <glib.h>

/* The SONAMEs of MPICH's libraries, up to a NULL. */
extern const char *const mpich_libraries[];

/* Whether that name or path is of one of them, with or without the version. */
bool mpi_abi_is_mpich(const char *library);

/* Whether the file itself needs liborrery, or a library that it stands in for. */
bool mpi_abi_is_needed_by(const elf_image_t *image);

/* Whether only an MPI library would define that symbol. */
bool mpi_abi_has_name(const char *symbol);
