/* Makes private copies of a program and its libraries in one process.
 *
 * The dynamic linker loads them once, without their constructors, and so resolves every symbol. The
 * result is the template. Each copy maps the template's code, and gets its data with the addresses
 * moved. Copy 0 then takes the place of what was linked, since shared libraries may have bound to
 * that. A library that the program opens later can get a loader of its own, with as many copies.
 * A loader that has been linked lasts as long as the process. */
#pragma once

#include "support/elf_image.h"

#include <glib.h>

/* A program prefers its own symbols to SimGrid's, but AddressSanitizer refuses deep binding. */
#ifdef __SANITIZE_ADDRESS__
#define LOADER_BINDING RTLD_NOW
#else
#define LOADER_BINDING (RTLD_NOW | RTLD_DEEPBIND)
#endif

#define LOADER_ERROR g_quark_from_static_string("loader")
enum {
    LOADER_ERROR_PROGRAM, /* it must be built in another way */
    LOADER_ERROR_LINKING,
    LOADER_ERROR_MAPPING /* the host has too little address space or too few memory maps */
};

/* The program, or one of the libraries that are copied with it. */
typedef struct module {
    struct module *next;
    struct loader *loader;
    GPtrArray *names;    /* by which it is needed */
    char *path, *origin; /* the second is what $ORIGIN means in it */
    char *linked_path;   /* by which the dynamic linker knows copy 0 */
    elf_image_t image;
    const Elf64_Phdr *segments;
    size_t segment_count;
    bool has_text_relocations;
    char *linked;         /* its base in copy 0 */
    size_t offset, bytes; /* in the template, and in each later copy */
    size_t call_stub;     /* the offset of a function through which this module can be the caller */
    struct {
        const Elf64_Phdr *segment;  /* NULL if it has no thread-local variables */
        size_t linked_id, first_id; /* the dynamic linker's module ID, and copy 0's */
        bool is_static; /* some code reaches it at a fixed offset, as initial-exec does */
        size_t offset;  /* within a copy's static TLS */
    } tls;
} module_t;

/* What copies call in place of a function of a shared library. A NULL symbol ends a table. */
typedef struct replacement {
    const char *symbol;
    void (*function)(void);
} replacement_t;

#define REPLACEMENT(symbol, function)                                                              \
    {                                                                                              \
        symbol, (void (*)(void))(function)                                                         \
    }

/* The variables that lie at a fixed offset from the thread pointer. */
typedef struct static_tls {
    char *image; /* from which each new thread starts */
    ptrdiff_t offset;
    size_t copy_bytes; /* from one copy's to the next; 0 if each has a thread pointer of its own */
} static_tls_t;

typedef struct loader {
    struct loader *next;    /* of all that have been linked */
    struct loader *program; /* itself, or the loader of the program that opened this library */
    module_t *modules;      /* in the dynamic linker's order */
    GPtrArray *scope;       /* the names of all libraries in which symbols are sought, in order */
    GPtrArray *used;        /* the other loaders whose modules these need */
    void *handle;           /* through which dlsym() searches that scope */
    GPtrArray *constructors, *destructors; /* in copy 0, and the destructors run from the last */
    GArray *fixups, *ifuncs;
    GPtrArray *copied_variables, *visiting_variables; /* of copy relocations */
    char *template, *later_copies;
    size_t copy_bytes;
    int copies;
    bool *is_relocated; /* by copy */
    static_tls_t static_tls;
    char **thread_pointers; /* by copy; NULL if all use their host thread's */

    /* These may be set before linking. */
    const replacement_t *replacements;
    const char *before_libc; /* a library whose functions take the place of the C library's */
    bool is_global;          /* so libraries that the program opens later see its symbols */
} loader_t;

/* Those that have been linked, the oldest first. */
extern loader_t *loaders;

typedef struct location {
    int copy;
    const module_t *module; /* NULL if the address is in no copy */
    size_t offset;
} location_t;

#define FOR_EACH_LOADER(loader)                                                                    \
    for (loader_t *loader = loaders; (loader) != NULL; (loader) = (loader)->next)
#define FOR_EACH_MODULE(module, loader)                                                            \
    for (module_t *module = (loader)->modules; (module) != NULL; (module) = (module)->next)
#define FOR_EACH_SEGMENT(segment, module, type)                                                    \
    for (const Elf64_Phdr *segment = (module)->segments;                                           \
         (segment) < (module)->segments + (module)->segment_count; (segment)++)                    \
        if ((segment)->p_type == (type))

/* Finds and reads the files, and runs none of their code. */
loader_t *loader_read(const char *program, GError **error);

/* The same for what that module asks of dlopen(). The loader has no modules if ranks share the
 * library, or if the program has it already, in which case `*known` is set. */
loader_t *loader_read_library(const module_t *caller, const char *name, const char *folder,
                              module_t **known, GError **error);

/* The module of that name or path, among the loader's and its program's; or else NULL. */
module_t *loader_find(const loader_t *loader, const char *name);

/* For one that has not been linked. */
void loader_free(loader_t *loader);

/* Links the template and maps the copies. Files pass through `folder`. */
bool loader_link(loader_t *loader, int copies, const char *folder, GError **error);

/* Gives a copy its data, and its first thread, or else the calling one, that copy's static TLS. */
void loader_relocate(const loader_t *loader, int copy);

/* Runs its IFUNC resolvers and its constructors. */
void loader_construct(const loader_t *loader, int copy, char **argv);
void loader_destruct(const loader_t *loader, int copy);

/* An executable keeps its own copy of each variable that it takes from a library, such as stdout.
 * Between these calls, those of shared libraries live in that copy of the program. */
void loader_enter(const loader_t *loader, int copy);
void loader_leave(const loader_t *loader, int copy);

char *loader_base(const module_t *module, int copy);
location_t loader_locate(const void *address);

/* The same place in that copy. An address that is in no copy is returned as it is. */
void *loader_translate(int copy, const void *address);

/* Turns what dlsym() found for `symbol` into what that copy means by it. */
void *loader_translate_symbol(const loader_t *loader, int copy, const char *symbol, void *found);

/* Calls dlopen(), dlsym() or dlvsym() as that module would, which decides where they search. */
void *loader_call_from(const module_t *module, void (*function)(void), const void *first,
                       const void *second, const void *third);

/* The text with $ORIGIN replaced, for the caller to free. */
char *loader_expand_origin(const module_t *module, const char *text);
