/* What keeps a program or a library from running on Orrery's MPI. */
#pragma once

#include "support/elf_image.h"

/* The cause and the remedy, as words that follow the file's name; NULL if there is none. */
const char *obstacle_find(const elf_image_t *image);
