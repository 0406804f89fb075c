#include "runtime/libc/common/replace.h"

/* The linker fixes the names. NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*) */
extern real_function_t __start_real_functions[] __attribute__((visibility("hidden")));
extern real_function_t __stop_real_functions[] __attribute__((visibility("hidden")));

/* Otherwise the first rank to call each would be charged for the search. */
__attribute__((constructor)) static void find_all(void)
{
    for (real_function_t *real = __start_real_functions; real < __stop_real_functions; real++) {
        *real->address = dlsym(RTLD_NEXT, real->name);
    }
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */
