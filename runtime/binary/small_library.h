/* Shared libraries that are written at run time, to obtain something from the dynamic linker. */
#pragma once

#include <glib.h>

/* All zero, it describes a library that has nothing. */
typedef struct small_library {
    const char *soname, *rpath;
    const GPtrArray *needed;         /* the names of other libraries */
    size_t tls_bytes, tls_alignment; /* of static TLS, which starts as zeros */
    /* The names of its functions, each of which calls the handler with its name. A library has
     * either these or TLS. */
    const GPtrArray *functions;
    void (*handler)(const char *function);
} small_library_t;

/* The file's content. */
GBytes *small_library_make(const small_library_t *library);

gboolean small_library_write(const small_library_t *library, const char *path, GError **error);

/* Loads it by way of a file at that path. On NULL, dlerror() has the cause. */
void *small_library_open(const small_library_t *library, const char *path, int flags);

/* Where a loaded one has its static TLS, from the thread pointer. */
ptrdiff_t small_library_tls_offset(void *handle);

/* Of any library that dlopen() has loaded. */
char *library_base(void *handle);

/* An executable has its thread-local variables right below the thread pointer, and the launcher has
 * none. A preloaded library of this name takes that place, and so keeps it free for a program. */
#define TLS_ROOM_LIBRARY "liborrery-tls.so"
