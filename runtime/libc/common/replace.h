/* For a library that comes before the C library, and replaces some of its functions. */
#pragma once

#include <dlfcn.h>
#include <stddef.h>

#define EXPORT __attribute__((visibility("default")))

typedef struct real_function {
    const char *name;
    void **address;
} real_function_t;

/* Declares `real`, the C library's function of that name. */
#define FIND_REAL(name)                                                                            \
    static __typeof__(name) *real;                                                                 \
    __attribute__((section("real_functions"), used)) static real_function_t listed = {             \
        #name, (void **)&real};                                                                    \
    if (real == NULL) {                                                                            \
        *(void **)&real = dlsym(RTLD_NEXT, #name);                                                 \
    }                                                                                              \
    (void)real
