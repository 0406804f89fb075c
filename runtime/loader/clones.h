/* Copies of a program and its libraries that the dynamic linker never sees. It takes longer for
 * each copy than for the last, and gives each five memory maps; a clone takes two, and shares its
 * code. */
#ifndef ORRERY_LOADER_CLONES_H
#define ORRERY_LOADER_CLONES_H

#include "support/elf_image.h"

#include <link.h>

/* One module, as the linker has loaded it twice. */
typedef struct original {
    const elf_image_t *image;
    struct dl_phdr_info model; /* none of whose code has run */
    const char *code;          /* the base of a copy that has, and may have been patched */
    /* Taken out of the image before the model was loaded. */
    elf_hooks_t hooks;
} original_t;

/* Whether nothing in the module depends on the linker's knowing of it. */
bool clones_can_copy(const elf_image_t *image, const char *name);

/* Maps that many clones of all the modules, which are in the order of their constructors. Returns
 * the number mapped, which is less if the kernel refuses; errno then says why. */
int clones_map(const original_t *originals, size_t module_count, int count);

/* Fills in a clone's data, and runs its constructors. */
void clone_start(int clone, char **argv);

/* An address in a model, as that clone has it. */
void *clone_address(int clone, const void *in_model);

/* The reverse. NULL if the address is in no clone. */
void *clones_find_model(const void *address);

#endif
