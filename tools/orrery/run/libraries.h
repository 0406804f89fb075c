/* What a user's program needs to be loaded, judged from its file and its libraries' files. */
#pragma once

#include "support/elf_image.h"

#include <glib.h>

/* For each rank, in the static TLS that all ranks' copies share. */
#define STATIC_TLS_BYTES_PER_RANK 256

typedef struct needs {
    const char *obstacle;   /* a message with the cause and the remedy; NULL if it can be loaded */
    bool links_mpi;         /* Orrery's library or MPICH's, itself or through another */
    bool links_interpreter; /* such as libpython, which opens further libraries */
    /* The room that all its thread-local variables take, and whether each rank needs such a room of
     * its own; see TLS_ROOM_LIBRARY. */
    size_t tls_bytes, tls_alignment;
    bool needs_tls_room;
} needs_t;

needs_t libraries_inspect(const char *path, const elf_image_t *image);

/* A program's or a device's own file, and then the libraries on which its results may depend. */
const GPtrArray *libraries_list_code(const char *path);
