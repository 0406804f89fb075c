/* What a user's program needs to be loaded, judged from its file and its libraries' files. */
#pragma once

#include "support/elf_image.h"

#include <glib.h>

typedef struct needs {
    const char *obstacle;   /* a message with the cause and the remedy; NULL if it can be loaded */
    bool links_mpi;         /* Orrery's library or MPICH's, itself or through another */
    bool links_interpreter; /* such as libpython, which opens further libraries */
    size_t tls_bytes;       /* of its thread-local variables and its libraries' */
    size_t room_bytes, room_alignment; /* of an executable's own; see TLS_ROOM_LIBRARY */
} needs_t;

needs_t libraries_inspect(const char *path, const elf_image_t *image);

/* A program's or a device's own file, and then the libraries on which its results may depend. */
const GPtrArray *libraries_list_code(const char *path);
